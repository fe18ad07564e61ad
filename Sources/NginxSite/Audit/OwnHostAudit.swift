import Posix
import Settings

/// Finds other content on the first origin's host, while that host must be Latchkey's alone.
struct OwnHostAudit {
    let site: NginxSite
    let configuration: Configuration

    private var host: String { site.settings.origins[0].host }

    var faults: [LayoutFault] {
        guard site.hasHostOfItsOwn else { return [] }
        let servers = configuration.servers
        let named = servers.filter { $0.serverNames.contains { $0 == host || $0 == Listening.serverNames([host]) } }
        // With no block of that name, the host goes to a wildcard or to the default block.
        let serving = named.isEmpty ? servers.filter(\.servesLatchkey) : named
        var content = serving.filter { !$0.isLatchkeys && $0.servesContent }.map(\.description)
        if serving.contains(where: \.isLatchkeys) { content += site.contentWithNoHost }
        return content.isEmpty ? [] : [site.fault(forSharingHostWith: content)]
    }
}

extension NginxSite {
    /// The operator's files and locations, if the whole site has no host left to serve them on.
    package var contentWithNoHost: [String] { sharedHosts.isEmpty ? operatorsContent : [] }

    /// The well-known files do not count, since the pattern passes over names that begin with a dot.
    package var operatorsContent: [String] {
        let locations = Files.matching(additions + "/*.conf").filter {
            (try? ConfigurationFile(at: $0))?.directives.isEmpty == false
        }
        return locations + Files.matching(settings.site.root + "/*").prefix(3)
    }

    package func fault(forSharingHostWith content: [String]) -> LayoutFault {
        let origins = settings.webOrigins.joined(separator: ",")
        return LayoutFault(
            "\(settings.origins[0].host) serves more than Latchkey: \(content.joined(separator: ", ")). Administration "
                + "in a browser, OpenID Connect and gated hosts need a host of their own, because any program there "
                + "could act as its visitors.",
            fix:
                "Move Latchkey. 1. Choose a new host, such as login.\(settings.rpID), and give it DNS and a certificate. "
                + "2. Put it first: \(Key.origins.name)=https://login.\(settings.rpID),\(origins) "
                + "3. Run latchkey nginx --install --part site, restart the pool and reload nginx. Passkeys stay, and "
                + "the OpenID issuer changes. Or move the other content to a gated host.")
    }
}

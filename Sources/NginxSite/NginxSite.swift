import Addresses
import Pages
import Settings

/// nginx's configuration for one set of settings.
package struct NginxSite {
    package enum Part: String, CaseIterable, Sendable {
        case site
        case http
        case server
        case gateServer = "gate-server"
        case gate
        case optional
        case `public`
    }

    /// Replaces the ports of the origins, and with them the redirect from port 80.
    package var listen: [ListenAddress] = []
    package var usesTLS: Bool
    /// Nil is no log.
    package var accessLog: String? = "/var/log/nginx/latchkey.access.log"
    /// The folder of the operator's own locations.
    package var additions: String = "/etc/nginx/latchkey.d"
    /// Whether the registry has a gated app. Nil if the database could not be asked.
    package var hasGatedApp: Bool?
    /// Lets the operator's content share the first origin's host with everything else, as `latchkey dev` does.
    package var isTrial: Bool = false
    /// Hosts that the whole site leaves to server blocks of the operator's.
    var hostsOfOperator: Set<String> = []
    /// False where an `expires` in a part would clash with the operator's, or cancel it.
    var partsSetExpires: Bool = true
    let settings: Settings

    package init(settings: Settings) {
        self.settings = settings
        usesTLS = settings.origins[0].isSecure && !settings.site.leavesTLSToProxy
    }

    package func text(of part: Part) -> String {
        let text =
            switch part {
            case .site: site
            case .http: http
            case .server: serverPart(setsExpires: partsSetExpires)
            case .gateServer: GateText(settings).gateServer(setsExpires: partsSetExpires)
            case .gate: Snippets.gate
            case .optional: Snippets.optional
            case .public: Snippets.public
            }
        return text + "\n"
    }

    /// The paths outside the base path that go to the pool and not to the operator's site.
    package var dialectPaths: [String] { Routes.dialectPaths(for: settings) }

    /// A whole nginx.conf around the site, with every path relative to nginx's prefix.
    package func standalone(user: String?, descriptors: Int) -> String {
        var values = ["site": site, "descriptors": String(descriptors)]
        values["user"] = user
        return Template.fill("local", with: values) + "\n"
    }

    /// Whether the first origin's host must serve nothing but Latchkey.
    package var hasHostOfItsOwn: Bool { !isTrial && (settings.needsHostOfItsOwn || hasGatedApp == true) }

    /// The hosts of the whole site that serve the operator's files and locations too.
    var sharedHosts: [String] {
        guard hasHostOfItsOwn else { return hosts }
        let first = settings.origins[0].host
        let others = hosts.filter { $0 != first }
        return servedOrigins.contains { others.contains($0.host) } ? others : []
    }

    var certificate: CertificateFiles? {
        usesTLS ? CertificateFiles(chain: settings.site.certificate, key: settings.site.certificateKey) : nil
    }

    /// What every server block that Latchkey writes has in common.
    var blockValues: [String: String] {
        [
            "root": Template.word(settings.site.root), "cacheHeaders": Snippets.cacheHeaders,
            "accessLog": accessLog.map { Template.word($0) + " latchkey" } ?? "off",
        ]
    }

    private var servedOrigins: [WebOrigin] { settings.origins.filter { $0.isSecure == settings.origins[0].isSecure } }

    /// Every host that the site serves, each once.
    private var hosts: [String] {
        let hosts = servedOrigins.map(\.host) + (servesWellKnownFiles ? [settings.rpID] : [])
        return hosts.reduce([]) { $0.contains($1) || hostsOfOperator.contains($1) ? $0 : $0 + [$1] }
    }

    /// Apple, Google, browsers and password managers fetch those from the RP ID's host, wherever the pages are.
    private var servesWellKnownFiles: Bool {
        let hasApps = !settings.appleApps.isEmpty || !settings.androidApps.isEmpty
        let hasRelatedOrigins = servedOrigins.contains { !$0.isWithin(settings.rpID) }
        return hasApps || hasRelatedOrigins || settings.site.passkeyEndpoints
    }

    private var site: String {
        let listening = Listening(
            origins: servedOrigins, addresses: listen, certificate: certificate, settings: settings)
        var values = listening.values(for: hosts, addedTo: blockValues)
        values["additions"] = Template.word(additions + "/*.conf")
        func block(for hosts: [String], isOwn: Bool, answersProxies: Bool) -> String? {
            var values = values
            values["serverNames"] = Listening.serverNames(hosts)
            values["server"] = serverPart(
                setsExpires: !isOwn && partsSetExpires, isOwn: isOwn, answersProxies: answersProxies)
            if answersProxies { values["allHeaders"] = Template.fill("all-headers", with: [:]) }
            return hosts.isEmpty ? nil : Template.fill(isOwn ? "own-site" : "shared-site", with: values)
        }
        // nginx makes the first block the default one, which the block that answers other proxies must not be.
        let first =
            block(for: sharedHosts, isOwn: false, answersProxies: isTrial)
            ?? block(for: ["latchkey.invalid"], isOwn: true, answersProxies: false)
        let own = block(for: hosts.filter { !sharedHosts.contains($0) }, isOwn: true, answersProxies: true)
        values["firstBlock"] = first
        values["ownBlock"] = own
        values["http"] = http
        return Template.fill("site", with: values)
    }

    private var http: String {
        let pools = settings.site.pools.map { "server \($0.nginxWord) max_conns=1024 max_fails=2 fail_timeout=1s;" }
        var values = shared
        values["pools"] = pools.joined(separator: "\n")
        values["routes"] = Routes.patterns(for: settings).map { "\"~^\($0)$\" $uri;" }.joined(separator: "\n")
        values["originPattern"] = settings.webOrigins.map(Template.pattern).joined(separator: "|")
        values["rateLimits"] = RateLimits(settings)?.zones
        values["errorPages"] = ErrorPages(pages: StandalonePages(settings)).text
        if hasHostOfItsOwn { values["ownHostPattern"] = Template.pattern(settings.origins[0].host) }
        values["caching"] = Snippets.caching
        values["cookieMaps"] = Snippets.cookieMaps
        if let proxies = Template.lines(settings.site.trustedProxies.map { "\($0) 1;" }) {
            values["plainClients"] = Template.fill("plain-clients", with: ["proxies": proxies])
        }
        if let address = settings.site.metricsListen {
            values["metricsListen"] = address.nginxWord
            // Counters are one pool's own, so they are not spread over the upstream.
            values["localPool"] = (settings.site.pools.count == 1 ? settings.site.pools[0] : settings.listen).nginxWord
            values["metrics"] = Template.fill("metrics", with: values)
        }
        return Template.fill("http", with: values)
    }

    private func serverPart(setsExpires: Bool, isOwn: Bool = false, answersProxies: Bool = false) -> String {
        var values = shared
        values["gateSupport"] = GateText(settings).forLocations(
            setsExpires: setsExpires, answersProxies: answersProxies)
        if let limits = RateLimits(settings) {
            values["burst"] = String(limits.burst)
            values["lightBurst"] = String(limits.lightBurst)
        }
        let wellKnownFiles = Routes.wellKnownFiles + (settings.site.passkeyEndpoints ? ["passkey-endpoints"] : [])
        values["wellKnown"] = wellKnownFiles.map { Template.fill("well-known", with: ["name": $0]) }
            .joined(separator: "\n")
        if !isOwn {
            values["cookies"] = Template.fill("cookies", with: [:])
            // The content page can be a file of the operator's own.
            if settings.dialects.contains(.hanko) { values["contentPage"] = Template.fill("content-page", with: [:]) }
        }
        if settings.basePath != "/" { values["bareBasePath"] = String(settings.basePath.dropLast()) }
        return Template.fill("server", with: values)
    }

    private var shared: [String: String] {
        ["basePath": settings.basePath, "fastcgi": Template.fill("fastcgi", with: [:])]
    }
}

extension NginxSite.Part {
    /// Where the part is first installed, relative to nginx.conf.
    package var usualPath: String {
        self == .site || self == .http ? "conf.d/latchkey.conf" : "snippets/latchkey-\(rawValue).conf"
    }

    /// Whether the part is one of the files that locations include, which no setting changes.
    package var isSnippet: Bool { self == .gate || self == .optional || self == .public }
}

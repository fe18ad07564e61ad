import FastCGI
import Settings

/// Where the complete site listens, under which names, and who may reach it without TLS.
extension NginxSite {
    /// nginx's table of server names has no room for a longer one, unless nginx.conf enlarges it.
    private static let longestExactName: Int = 46

    /// The values for those places of the template `site`.
    var listeningValues: [String: String] {
        var values = ["listen": listenLines]
        if usesTLS || isBehindProxy { values["hstsSeconds"] = "31536000" }
        if usesTLS {
            let files = ["certificate": settings.site.certificate, "certificateKey": settings.site.certificateKey]
            values["tls"] = Template.fill("tls", with: files.mapValues(Template.word))
        }
        if isBehindProxy {
            let proxies = settings.site.trustedProxies.map { "\($0) 1;" }.joined(separator: "\n")
            // With no TLS here, a redirect would send a proxy that is missing from the list round in a loop.
            let refusal = #"403 "Plain HTTP is only for the addresses in \#(Key.trustedProxies.name).\n""#
            values["plainClients"] = Template.fill("plain-clients", with: ["proxies": proxies])
            values["behindProxy"] = Template.fill(
                "behind-proxy", with: ["plainAnswer": usesTLS ? "301 https://$host$request_uri" : refusal])
        }
        return values
    }

    /// Whether port 80 gets a server block of its own, which only redirects to HTTPS.
    var redirectsPort80: Bool { usesTLS && !isBehindProxy && listen.isEmpty && ports.contains(443) }

    private var isBehindProxy: Bool { settings.origins[0].isSecure && !settings.site.trustedProxies.isEmpty }

    private var servedOrigins: [WebOrigin] { settings.origins.filter { $0.isSecure == settings.origins[0].isSecure } }

    private var ports: [Int] { Set(servedOrigins.map(\.port)).sorted() }

    /// Every host that the site serves, each once.
    var hosts: [String] {
        let hosts = servedOrigins.map(\.host) + (servesWellKnownFiles && mayTakeRPHost ? [settings.rpID] : [])
        return hosts.reduce([]) { $0.contains($1) ? $0 : $0 + [$1] }
    }

    static func serverNames(_ hosts: [String]) -> String {
        hosts.map { $0.utf8.count > Self.longestExactName ? "~^\(Template.pattern($0))$" : $0 }.joined(separator: " ")
    }

    /// Apple, Google, browsers and password managers fetch those from the RP ID's host, wherever the pages are.
    private var servesWellKnownFiles: Bool {
        let hasApps = !settings.appleApps.isEmpty || !settings.androidApps.isEmpty
        let hasRelatedOrigins = servedOrigins.contains { !$0.isWithin(settings.rpID) }
        return hasApps || hasRelatedOrigins || settings.site.passkeyEndpoints
    }

    private var listenLines: String {
        let everywhere: (Int) -> [String] = { ["\($0)", "[::]:\($0)"] }
        let chosen = listen.map(\.nginxWord)
        var plain = chosen.isEmpty && isBehindProxy ? everywhere(80) : []
        guard usesTLS else {
            if plain.isEmpty { plain = chosen.isEmpty ? ports.map { "127.0.0.1:\($0)" } : chosen }
            return plain.map { "listen \($0);" }.joined(separator: "\n")
        }
        let secure = (chosen.isEmpty ? ports.flatMap(everywhere) : chosen).map {
            $0 + (NginxVersion.hasHTTP2Directive ? " ssl" : " ssl http2")
        }
        let lines = (secure + plain).map { "listen \($0);" } + (NginxVersion.hasHTTP2Directive ? ["http2 on;"] : [])
        return lines.joined(separator: "\n")
    }
}

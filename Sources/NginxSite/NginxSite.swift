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
    /// The operator's own locations.
    package var additions: String = "/etc/nginx/latchkey.d/*.conf"
    /// False where the RP ID's host is the operator's, so the site does not serve it for its well-known files.
    var mayTakeRPHost: Bool = true
    let settings: Settings

    package init(settings: Settings) {
        self.settings = settings
        usesTLS = settings.origins[0].isSecure && !settings.site.leavesTLSToProxy
    }

    package func text(of part: Part) -> String {
        switch part {
        case .site: site + "\n"
        case .http: http + "\n"
        case .server: server + "\n"
        case .gateServer: gateServer + "\n"
        case .gate, .optional, .public: Template.text(at: "nginx/" + part.usualPath)
        }
    }

    /// The paths outside the base path that go to the pool and not to the operator's site.
    package var dialectPaths: [String] { Routes.dialectPaths(for: settings) }

    /// A whole nginx.conf around the site, with every path relative to nginx's prefix.
    package func standalone(user: String?, descriptors: Int) -> String {
        var values = ["site": site, "descriptors": String(descriptors)]
        values["user"] = user
        return Template.fill("local", with: values) + "\n"
    }

    private var site: String {
        var values = listeningValues
        values["http"] = http
        values["root"] = Template.word(settings.site.root)
        values["additions"] = Template.word(additions)
        values["accessLog"] = accessLog.map { Template.word($0) + " latchkey" } ?? "off"
        func block(_ template: String, for hosts: [String], server part: String? = nil) -> String? {
            var values = values
            values["serverNames"] = Self.serverNames(hosts)
            values["server"] = part
            return hosts.isEmpty ? nil : Template.fill(template, with: values)
        }
        let adminHosts = hosts.filter { $0 == settings.adminOrigin?.host }
        let redirect = redirectsPort80 ? block("redirect", for: hosts) : nil
        let main = block("main-site", for: hosts.filter { !adminHosts.contains($0) }, server: server)
        let admin = block("admin-site", for: adminHosts, server: serverPart(withContentPage: false))
        values["redirect"] = redirect
        values["mainSite"] = main
        values["adminSite"] = admin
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
        values["caching"] = Template.fill("caching", with: [:])
        if let address = settings.site.metricsListen {
            values["metricsListen"] = address.nginxWord
            // Counters are one pool's own, so they are not spread over the upstream.
            values["localPool"] = (settings.site.pools.count == 1 ? settings.site.pools[0] : settings.listen).nginxWord
            values["metrics"] = Template.fill("metrics", with: values)
        }
        return Template.fill("http", with: values)
    }

    private var server: String { serverPart(withContentPage: settings.dialects.contains(.hanko)) }

    /// The content page can be a file of the operator's own.
    private func serverPart(withContentPage: Bool) -> String {
        var values = shared
        values["gateServer"] = gateServer
        if let limits = RateLimits(settings) {
            values["burst"] = String(limits.burst)
            values["lightBurst"] = String(limits.lightBurst)
        }
        let wellKnownFiles = Routes.wellKnownFiles + (settings.site.passkeyEndpoints ? ["passkey-endpoints"] : [])
        values["wellKnown"] = wellKnownFiles.map { Template.fill("well-known", with: ["name": $0]) }
            .joined(separator: "\n")
        if withContentPage { values["contentPage"] = Template.fill("content-page", with: [:]) }
        if settings.basePath != "/" { values["bareBasePath"] = String(settings.basePath.dropLast()) }
        return Template.fill("server", with: values)
    }

    private var gateServer: String {
        var values = shared
        values["check"] = Template.fill("check", with: values)
        values["refusalHeaders"] = Template.fill("refusal-headers", with: [:])
        if let sources = Template.lines(settings.site.trustedProxies.map { "set_real_ip_from \($0);" }) {
            values["trustedProxies"] = Template.fill("trusted-proxies", with: ["realIPSources": sources])
        }
        return Template.fill("gate-server", with: values)
    }

    private var shared: [String: String] {
        ["basePath": settings.basePath, "fastcgi": Template.fill("fastcgi", with: [:])]
    }
}

extension ListenAddress {
    var nginxWord: String {
        if case .unix(let path) = self { Template.word("unix:" + path) } else { description }
    }
}

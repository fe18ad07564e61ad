import Addresses
import LatchkeyWire
import Posix
import Settings

/// Where a gated app listens.
package struct Upstream: Sendable, CustomStringConvertible {
    package let description: String

    package init(_ text: String) throws(InvalidValue) {
        let parts = text.trimmed.split(separator: "://", maxSplits: 1)
        guard parts.count == 2, ["http", "https"].contains(parts[0].lowercased()),
            let address = HostAndPort(parts[1].dropLast(parts[1].hasSuffix("/") ? 1 : 0))
        else { throw InvalidValue("Give the app's address with no path, as in http://127.0.0.1:3000.") }
        description = "\(parts[0].lowercased())://\(address.text)"
    }

    var usesTLS: Bool { description.hasPrefix("https:") }
}

/// A server block that passes a gated host to its app.
package struct AppBlock: Sendable {
    package let origin: WebOrigin
    package let upstream: Upstream
    /// If empty, those of the site, or else the origin's port.
    package var listen: [ListenAddress] = []
    /// Nil to do as the site does: use its certificate, or leave TLS to a proxy.
    package var certificate: CertificateFiles?

    package init(origin: WebOrigin, upstream: Upstream) {
        self.origin = origin
        self.upstream = upstream
    }

    /// Relative to nginx.conf. It sorts after latchkey.conf, which must come first for its log format.
    var usualPath: String { "conf.d/latchkey_\(origin.host).conf" }
}

extension NginxSite {
    /// certbot's files for the host, unless it has none and the operator has chosen another way for the site.
    package func usualCertificate(for origin: WebOrigin) -> CertificateFiles? {
        let folder = "/etc/letsencrypt/live/\(origin.host)"
        let files = CertificateFiles(chain: folder + "/fullchain.pem", key: folder + "/privkey.pem")
        let followsSite = settings.site.namesCertificate || settings.site.leavesTLSToProxy
        return origin.isSecure && (Files.exists(files.chain) || !followsSite) ? files : nil
    }

    package func text(of app: AppBlock) -> String {
        let listening = Listening(
            origins: [app.origin], addresses: app.listen.isEmpty ? listen : app.listen,
            certificate: app.origin.isSecure ? app.certificate ?? certificate : nil, settings: settings)
        var values = listening.values(for: [app.origin.host], addedTo: blockValues)
        values["additions"] = Template.word("\(additions)/\(app.origin.host)/*.conf")
        values["scheme"] = app.origin.isSecure ? "https" : "http"
        values["upstream"] = app.upstream.description
        if app.upstream.usesTLS { values["upstreamTLS"] = Template.fill("upstream-tls", with: [:]) }
        return Template.fill("app", with: values) + "\n"
    }
}

import Addresses
import Glibc
import LatchkeyWire

/// What only nginx's configuration needs.
package struct SiteSettings: Sendable {
    /// Requests a second from one address; 0 is no limit.
    package let rateLimit: Int
    package let rateLimitExempt: [AddressRange]
    /// Whose `X-Forwarded-For` is believed, and who may speak plain HTTP to the site.
    package let trustedProxies: [AddressRange]
    /// Whether to serve `/.well-known/passkey-endpoints`.
    package let passkeyEndpoints: Bool
    package let certificate: String
    package let certificateKey: String
    package let pools: [ListenAddress]
    /// The folder of the operator's own files.
    package let root: String
    package let metricsListen: ListenAddress?
    package let namesCertificate: Bool

    /// Whether TLS ends in a trusted proxy alone: no certificate is named, and certbot is known to have none.
    package var leavesTLSToProxy: Bool {
        !trustedProxies.isEmpty && !namesCertificate && access(certificate, F_OK) != 0 && errno == ENOENT
    }

    init(_ values: SettingValues, host: String, listen: ListenAddress) throws(SettingsError) {
        rateLimit = try values.number(.rateLimit, in: 0...1_000_000) ?? 50
        rateLimitExempt = try values.list(.rateLimitExempt, AddressRange.init)
        trustedProxies = try values.list(.trustedProxies, AddressRange.init)
        passkeyEndpoints = try values.flag(.passkeyEndpoints) ?? false
        namesCertificate = try values.text(.tlsCertificate) != nil
        certificate = try values.value(.tlsCertificate, Self.path) ?? "/etc/letsencrypt/live/\(host)/fullchain.pem"
        certificateKey = try values.value(.tlsKey, Self.path) ?? "/etc/letsencrypt/live/\(host)/privkey.pem"
        let listed = try values.list(.pools, ListenAddress.init)
        pools = listed.isEmpty ? [listen] : listed
        root = try values.value(.siteRoot, Self.path) ?? "/var/www/latchkey"
        metricsListen = try values.value(.metricsListen) { text in
            let address = try ListenAddress(text)
            if case .tcp(let host, _) = address, !HostAndPort.loopbackNames.contains(host) {
                throw InvalidValue("Metrics have no sign-in, so give 127.0.0.1:PORT, [::1]:PORT or a socket's path.")
            }
            return address
        }
    }

    private static func path(_ text: String) throws(InvalidValue) -> String {
        guard text.hasPrefix("/"), !text.unicodeScalars.contains("$") else {
            throw InvalidValue("Give an absolute path without a $, which nginx would take for a variable.")
        }
        return text
    }
}

import Addresses
import FastCGI
import Posix
import Settings

/// A full chain and its key.
package struct CertificateFiles: Sendable {
    package let chain: String
    package let key: String

    package init(chain: String, key: String) {
        self.chain = chain
        self.key = key
    }
}

/// Where a server block listens, under which names, and who may reach it without TLS.
struct Listening {
    /// nginx's table of server names has no room for a longer one, unless nginx.conf enlarges it.
    private static let longestExactName: Int = 46

    /// They all have one scheme.
    let origins: [WebOrigin]
    /// Replaces the ports of the origins, and with them the redirect from port 80.
    let addresses: [ListenAddress]
    /// Nil if the block speaks no TLS.
    let certificate: CertificateFiles?
    let settings: Settings

    static func serverNames(_ hosts: [String]) -> String {
        hosts.map { $0.utf8.count > longestExactName ? "~^\(Template.pattern($0))$" : $0 }.joined(separator: " ")
    }

    /// The values for those places of a server block's template. `values` has the root and the log.
    func values(for hosts: [String], addedTo values: [String: String]) -> [String: String] {
        var values = values
        values["serverNames"] = Self.serverNames(hosts)
        values["listen"] = listenLines
        if certificate != nil || isBehindProxy { values["hstsSeconds"] = "31536000" }
        if let certificate {
            let files = ["certificate": certificate.chain, "certificateKey": certificate.key]
            values["tls"] = Template.fill("tls", with: files.mapValues(Template.word))
        }
        if isBehindProxy {
            // With no TLS here, a redirect would send a proxy that is missing from the list round in a loop.
            let refusal = #"403 "Plain HTTP is only for the addresses in \#(Key.trustedProxies.name).\n""#
            let answer = certificate == nil ? refusal : "301 https://$host$request_uri"
            values["behindProxy"] = Template.fill("behind-proxy", with: ["plainAnswer": answer])
        }
        if redirectsPort80 { values["redirect"] = Template.fill("redirect", with: values) }
        return values
    }

    /// Whether port 80 gets a server block of its own, which only redirects to HTTPS.
    private var redirectsPort80: Bool {
        certificate != nil && !isBehindProxy && addresses.isEmpty && ports.contains(443)
    }

    private var isBehindProxy: Bool { origins[0].isSecure && !settings.site.trustedProxies.isEmpty }

    private var ports: [Int] { Set(origins.map(\.port)).sorted() }

    private var listenLines: String {
        let everywhere: (Int) -> [String] = { ["\($0)", "[::]:\($0)"] }
        let chosen = addresses.map(\.nginxWord)
        var plain = chosen.isEmpty && isBehindProxy ? everywhere(80) : []
        guard certificate != nil else {
            if plain.isEmpty { plain = chosen.isEmpty ? ports.flatMap(Self.loopback) : chosen }
            return plain.map { "listen \($0);" }.joined(separator: "\n")
        }
        let secure = (chosen.isEmpty ? ports.flatMap(everywhere) : chosen).map {
            $0 + (NginxVersion.hasHTTP2Directive ? " ssl" : " ssl http2")
        }
        let lines = (secure + plain).map { "listen \($0);" } + (NginxVersion.hasHTTP2Directive ? ["http2 on;"] : [])
        return lines.joined(separator: "\n")
    }

    /// A browser may take `localhost` and its subdomains for either address.
    private static func loopback(port: Int) -> [String] {
        let hasIPv6 = (try? StreamSocket.checkFree(host: "::1", port: 0)) != nil
        return ["127.0.0.1:\(port)"] + (hasIPv6 ? ["[::1]:\(port)"] : [])
    }
}

extension ListenAddress {
    var nginxWord: String {
        if case .unix(let path) = self { Template.word("unix:" + path) } else { description }
    }
}

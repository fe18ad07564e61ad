import LatchkeyWire

/// An address to which a browser may be sent with a code. It keeps its exact spelling, because that is what is matched.
package struct RedirectURI: Sendable, Equatable, CustomStringConvertible {
    package static let sizeLimit: Int = 500

    /// What a browser runs, reads or hands to a program that is no app of the operator's.
    private static let browserSchemes: Set<String> = [
        "javascript", "vbscript", "livescript", "mocha", "data", "blob", "file", "filesystem", "about", "view-source",
        "jar", "mhtml", "res", "resource", "content", "intent", "ftp", "ftps", "ws", "wss", "gopher", "mailto", "sms",
        "tel", "urn", "chrome", "chrome-extension", "moz-extension", "safari-web-extension", "devtools", "edge",
    ]

    private enum Kind: Equatable {
        case https(HostAndPort)
        /// Plain HTTP that never leaves the device (RFC 8252 §7.3).
        case loopback(HostAndPort)
        /// A native app's own scheme (RFC 8252 §7.1).
        case privateScheme
    }

    package let description: String
    package let scheme: String
    private let kind: Kind
    /// The path and the query.
    private let rest: Substring

    package init(_ text: String) throws(InvalidValue) {
        guard text.utf8.count <= Self.sizeLimit else { throw InvalidValue("It is over \(Self.sizeLimit) bytes.") }
        guard text.utf8.allSatisfy({ (0x21...0x7e).contains($0) && !#"\"<>"#.utf8.contains($0) }) else {
            throw InvalidValue(#"Percent-encode spaces, \ " < > and anything that is not ASCII."#)
        }
        guard !text.contains("#") else { throw InvalidValue("It cannot have a fragment (#).") }
        guard !text.contains("*") else { throw InvalidValue("There are no wildcards. Give each address in full.") }
        description = text
        scheme = String(text.prefix { $0.isLowercase || $0.isNumber || "+-.".contains($0) })
        let afterScheme = text.dropFirst(scheme.count)
        guard scheme == "https" || scheme == "http" else {
            try Self.checkPrivateScheme(scheme, followedBy: afterScheme)
            kind = .privateScheme
            rest = afterScheme.dropFirst()
            return
        }
        let authority = afterScheme.dropFirst(3).prefix { $0 != "/" && $0 != "?" }
        guard afterScheme.hasPrefix("://"), let address = HostAndPort(authority) else {
            throw InvalidValue("After \(scheme):// give a host and any port, with no user name.")
        }
        guard scheme == "https" || Self.isLoopback(address.host) else {
            throw InvalidValue("Plain http:// is only for localhost, 127.0.0.1 and [::1]. Use https://.")
        }
        kind = scheme == "https" ? .https(address) : .loopback(address)
        rest = text[authority.endIndex...]
    }

    package var isHTTPS: Bool { if case .https = kind { true } else { false } }

    /// Such as `https://example.com`. Nil for a native app's scheme.
    package var origin: String? {
        switch kind {
        case .https(let address), .loopback(let address): "\(scheme)://\(address.text)"
        case .privateScheme: nil
        }
    }

    package var queryNames: [String] {
        let query = Array(rest.drop { $0 != "?" }.dropFirst().utf8)
        return PercentEncoding.fields(query, plus: .space)?.map(\.name) ?? []
    }

    /// Whether a request may name `requested` when this one is registered. A native app listens on whichever port is
    /// free, so `anyLoopbackPort` lets the port of a loopback address differ.
    package func matches(_ requested: RedirectURI, anyLoopbackPort: Bool) -> Bool {
        if description == requested.description { return true }
        return anyLoopbackPort && loopbackWithoutPort != nil && loopbackWithoutPort == requested.loopbackWithoutPort
    }

    /// The address with `parameters` after any query of its own, which RFC 6749 §3.1.2 says must be kept.
    package func adding(_ parameters: Parameters) -> String {
        let query = parameters.encoded
        return query.isEmpty ? description : description + (rest.contains("?") ? "&" : "?") + query
    }

    private var loopbackWithoutPort: String? {
        guard case .loopback(let address) = kind else { return nil }
        let portLength = address.port.map { ":\($0)".count } ?? 0
        return String(description.dropLast(rest.count + portLength)) + rest
    }

    private static func checkPrivateScheme(_ scheme: String, followedBy rest: Substring) throws(InvalidValue) {
        // A digit after the colon makes it a host and a port whose https:// was forgotten.
        guard scheme.first?.isLetter == true, rest.hasPrefix(":"), rest.dropFirst().first?.isNumber == false else {
            throw InvalidValue(
                "Begin it with https://, or with a native app's scheme, as in com.example.app:/callback.")
        }
        // Any website can register to handle a scheme that begins with web+.
        guard !browserSchemes.contains(scheme), !scheme.hasPrefix("web+") else {
            throw InvalidValue("Browsers act on \(scheme): themselves, so it cannot be an app's scheme.")
        }
    }

    private static func isLoopback(_ host: String) -> Bool {
        let labels = host.split(separator: ".", omittingEmptySubsequences: false)
        let isIPv4 = labels.count == 4 && labels[0] == "127" && labels.allSatisfy { UInt8($0) != nil }
        return isIPv4 || host == "::1" || labels.last == "localhost"
    }
}

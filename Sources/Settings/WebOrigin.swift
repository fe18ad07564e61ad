import LatchkeyWire

/// A web origin, spelled as browsers spell it: lower case, no default port, no path.
package struct WebOrigin: Sendable, Equatable, CustomStringConvertible {
    package let isSecure: Bool
    package let host: String
    package private(set) var port: Int

    package init(_ text: String) throws(InvalidValue) {
        isSecure = text.lowercased().hasPrefix("https://")
        guard isSecure || text.lowercased().hasPrefix("http://") else {
            throw InvalidValue("An origin starts with https://, as in https://example.com.")
        }
        let authority = text.dropFirst(isSecure ? 8 : 7).dropLast(text.hasSuffix("/") ? 1 : 0)
        guard let address = HostAndPort(authority) else {
            throw InvalidValue(
                "An origin is exactly https://host or https://host:port: no path, no wildcard, and xn-- for a host "
                    + "that is not ASCII. Separate origins with commas.")
        }
        host = try DomainName.normalized(address.host)
        port = address.port ?? (isSecure ? 443 : 80)
        guard isSecure || isWithin("localhost") else {
            throw InvalidValue("Browsers offer passkeys over http:// only on localhost. Use https://.")
        }
    }

    package func withPort(_ port: Int) -> WebOrigin {
        var origin = self
        origin.port = port
        return origin
    }

    /// Whether the host is `domain` or one of its subdomains.
    package func isWithin(_ domain: String) -> Bool {
        host == domain || host.hasSuffix("." + domain)
    }

    package var description: String {
        (isSecure ? "https://" : "http://") + host + (port == (isSecure ? 443 : 80) ? "" : ":\(port)")
    }
}

enum DomainName {
    static func normalized(_ text: String) throws(InvalidValue) -> String {
        let labels = text.split(separator: ".", omittingEmptySubsequences: false)
        guard let address = HostAndPort(text[...]), address.port == nil, !text.hasPrefix("["), text.count <= 253,
            labels.allSatisfy({ (1...63).contains($0.count) })
        else {
            throw InvalidValue(
                "Give a bare domain such as example.com: no scheme, port or path, and xn-- for one that is not ASCII.")
        }
        guard labels.last?.allSatisfy(\.isNumber) == false, !text.contains(":") else {
            throw InvalidValue("Passkeys do not work on an IP address. Use a domain, or localhost.")
        }
        return address.host
    }
}

/// `host`, `host:port` or `[IPv6]:port`, as in the authority of a URL.
package struct HostAndPort: Sendable, Equatable {
    package static let loopbackNames: [String] = ["localhost", "127.0.0.1", "::1"]

    /// In lower case, and without brackets.
    package let host: String
    package let port: Int?

    package init(host: String, port: Int?) {
        self.host = host
        self.port = port
    }

    package init?(_ text: Substring) {
        let isBracketed = text.hasPrefix("[")
        let body = isBracketed ? text.dropFirst() : text
        let name = body.prefix { $0 != (isBracketed ? "]" : ":") }
        let alphabet = isBracketed ? "0123456789abcdef:." : "0123456789abcdefghijklmnopqrstuvwxyz.-_"
        var rest = body[name.endIndex...]
        guard !name.isEmpty, name.allSatisfy(\.isASCII), name.lowercased().allSatisfy(alphabet.contains),
            !isBracketed || rest.popFirst() == "]"
        else { return nil }
        host = name.lowercased()
        port = UInt16(rest.dropFirst()).map(Int.init)
        guard rest.isEmpty || rest == ":\(port ?? 0)" && port != 0 else { return nil }
    }

    package var text: String {
        (host.contains(":") ? "[\(host)]" : host) + (port.map { ":\($0)" } ?? "")
    }
}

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
        var rest = ArraySlice(text.utf8)
        let isBracketed = rest.first == UInt8(ascii: "[")
        if isBracketed { rest.removeFirst() }
        let name = rest.prefix { byte in
            switch Unicode.Scalar(byte) {
            case "0"..."9", "a"..."f", "A"..."F", ".": true
            case "g"..."z", "G"..."Z", "-", "_": !isBracketed
            case ":": isBracketed
            default: false
            }
        }
        rest.removeFirst(name.count)
        guard !name.isEmpty, !isBracketed || rest.popFirst() == UInt8(ascii: "]") else { return nil }
        host = String(decoding: name, as: UTF8.self).asciiLowercased
        port = UInt16(String(decoding: rest.dropFirst(), as: UTF8.self)).map(Int.init)
        guard rest.isEmpty || rest.elementsEqual(":\(port ?? 0)".utf8) && port != 0 else { return nil }
    }

    package var text: String {
        (host.contains(":") ? "[\(host)]" : host) + (port.map { ":\($0)" } ?? "")
    }
}

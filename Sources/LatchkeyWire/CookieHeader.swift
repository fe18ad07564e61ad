/// The `Cookie` request header of RFC 6265.
package enum CookieHeader {
    /// Every `name=value` pair, in order. Other applications share the header, so what is malformed is skipped.
    package static func parse(_ header: String) -> [(name: String, value: String)] {
        Array(header.utf8).split(separator: UInt8(ascii: ";")).compactMap { pair in
            guard let equals = pair.firstIndex(of: UInt8(ascii: "=")) else { return nil }
            let (name, value) = (text(pair[..<equals]), text(pair[equals...].dropFirst()))
            return name.hasTooManyMarks || value.hasTooManyMarks ? nil : (name, value)
        }
    }

    /// Trims ASCII blanks only: a name behind a Unicode space is another cookie, free of the `__Host-` rules.
    private static func text(_ bytes: ArraySlice<UInt8>) -> String {
        let isBlank: (UInt8?) -> Bool = { $0 == UInt8(ascii: " ") || $0 == UInt8(ascii: "\t") }
        var bytes = bytes.drop(while: isBlank)
        while isBlank(bytes.last) { bytes.removeLast() }
        return String(decoding: bytes, as: UTF8.self)
    }

    /// The value of a `Set-Cookie` header, for a cookie that only its own host receives and that no script can read.
    package static func setting(_ name: String, to value: String, for seconds: Int, secure: Bool) -> String {
        "\(name)=\(value); Path=/; Max-Age=\(seconds); HttpOnly; SameSite=Lax" + (secure ? "; Secure" : "")
    }
}

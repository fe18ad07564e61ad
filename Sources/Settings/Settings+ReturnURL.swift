import LatchkeyWire

extension Settings {
    /// The absolute address, if it is on one of our origins or on another that `isAllowed`.
    ///
    /// A `\`, an `@` or a tab can change which host a browser finds in a URL. So the origin is parsed strictly and
    /// written again, and what follows it always starts with a slash.
    package func returnURL(_ text: String, or isAllowed: (WebOrigin) throws -> Bool) rethrows -> String? {
        guard !text.unicodeScalars.contains(where: \.steersDisplay) else { return nil }
        let bytes = Array(text.utf8)
        let isDelimiter: (UInt8) -> Bool = { "/?#".utf8.contains($0) }
        if bytes.first == UInt8(ascii: "/") {
            let namesHost = bytes.dropFirst().first.map("/\\".utf8.contains) ?? false
            return namesHost ? nil : origins[0].description + text
        }
        let end = bytes.dropFirst("https://".utf8.count).firstIndex(where: isDelimiter) ?? bytes.endIndex
        guard let origin = try? WebOrigin(String(decoding: bytes[..<end], as: UTF8.self)),
            try origins.contains(origin) || isAllowed(origin)
        else { return nil }
        let rest = String(decoding: bytes[end...], as: UTF8.self)
        return origin.description + (bytes[end...].first == UInt8(ascii: "/") ? "" : "/") + rest
    }
}

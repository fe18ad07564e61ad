extension String {
    /// Nil unless the bytes are well-formed UTF-8.
    package init?(validatingUTF8Bytes bytes: ArraySlice<UInt8>) {
        guard let text = bytes.withUnsafeBufferPointer({ String(validating: $0, as: UTF8.self) }) else { return nil }
        self = text
    }

    /// Whether the bytes are the same. `==` is looser: it takes the Kelvin sign for a `K`.
    package func isIdentical(toText other: String) -> Bool {
        utf8.elementsEqual(other.utf8)
    }

    /// The text with A to Z in lower case, and nothing else changed.
    package var asciiLowercased: String {
        String(decoding: utf8.map { (0x41...0x5a).contains($0) ? $0 | 0x20 : $0 }, as: UTF8.self)
    }

    /// The text without white space at either end.
    package var trimmed: String {
        var scalars = unicodeScalars.drop(while: \.properties.isWhitespace)
        while scalars.last?.properties.isWhitespace == true { scalars.removeLast() }
        return String(scalars)
    }

    /// At most `limit` Unicode scalars, which is how MariaDB counts characters.
    package func clipped(to limit: Int) -> String {
        utf8.count <= limit ? self : String(unicodeScalars.prefix(limit))
    }

    /// The text as it is safe to show on a terminal: characters that would steer it are spelled out.
    package var printable: String {
        guard unicodeScalars.contains(where: \.steersDisplay) else { return self }
        return unicodeScalars.map { $0.steersDisplay ? "\\u{\(String($0.value, radix: 16))}" : String($0) }.joined()
    }

    /// The text as it is safe in an HTML element or quoted attribute.
    package var htmlEscaped: String {
        unicodeScalars.map { "&<>\"'".unicodeScalars.contains($0) ? "&#\($0.value);" : String($0) }.joined()
    }
}

extension Unicode.Scalar {
    /// Control characters, line separators and bidirectional overrides.
    package var steersDisplay: Bool {
        switch value {
        case ..<0x20, 0x7f...0x9f, 0x2028...0x202e, 0x2066...0x2069: true
        default: false
        }
    }
}

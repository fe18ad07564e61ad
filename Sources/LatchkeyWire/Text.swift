#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

extension String.Encoding {
    /// UTF-8, unless the file begins with the byte order mark that Windows PowerShell writes. UTF-8 has no such byte.
    package init(ofFile bytes: [UInt8]) { self = bytes.first ?? 0 >= 0xfe ? .utf16 : .utf8 }
}

extension String {
    /// Nil unless the bytes are well-formed UTF-8.
    package init?(validatingUTF8Bytes bytes: ArraySlice<UInt8>) {
        #if os(Linux)
            guard let span = try? UTF8Span(validating: bytes.span) else { return nil }
            self.init(copying: span)
        #else
            // UTF8Span needs macOS 26. Decoding replaces what is ill-formed, which changes the bytes.
            self.init(decoding: bytes, as: UTF8.self)
            guard utf8.elementsEqual(bytes) else { return nil }
        #endif
    }

    /// Whether the bytes are the same. `==` is looser: it takes the Kelvin sign for a `K`.
    package func isIdentical(toText other: String) -> Bool {
        utf8.elementsEqual(other.utf8)
    }

    /// The text with A to Z in lower case, and nothing else changed.
    package var asciiLowercased: String {
        String(decoding: utf8.map { (0x41...0x5a).contains($0) ? $0 | 0x20 : $0 }, as: UTF8.self)
    }

    /// The most combining marks that may follow one another. No language needs half as many (UAX #15 §13).
    package static let maximumMarks: Int = 64

    /// Whether more marks than that follow one another. Comparing or hashing a string sorts each such run, in a time
    /// that grows with its square, so parsers refuse this text before anything looks at it.
    package var hasTooManyMarks: Bool {
        guard utf8.count > Self.maximumMarks else { return false }
        #if os(Linux)
            if utf8Span.isKnownASCII { return false }
        #endif
        var run = 0
        return unicodeScalars.contains { scalar in
            run = scalar.isCombiningMark ? run + 1 : 0
            return run > Self.maximumMarks
        }
    }

    /// Nil for the empty string, which is how a form sends a field that was left out.
    package var nonEmpty: String? { isEmpty ? nil : self }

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
    /// By category, because some marks have no combining class until they are decomposed.
    fileprivate var isCombiningMark: Bool {
        guard !isASCII else { return false }
        let category = properties.generalCategory
        return category == .nonspacingMark || category == .spacingMark
    }

    /// Control characters, line separators and bidirectional overrides.
    package var steersDisplay: Bool {
        switch value {
        case ..<0x20, 0x7f...0x9f, 0x2028...0x202e, 0x2066...0x2069: true
        default: false
        }
    }
}

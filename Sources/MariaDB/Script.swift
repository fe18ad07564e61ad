import LatchkeyWire

/// The statements of an SQL file, for sending one at a time.
package struct Script {
    /// Each is without its comments, and ends in a semicolon.
    package private(set) var statements: [String] = []

    /// A semicolon ends a statement unless it is in a comment or in quotes. The last statement needs none.
    package init(_ bytes: [UInt8]) {
        var rest = bytes[...]
        var current: [UInt8] = []
        while let first = rest.first {
            if let length = Self.lengthOfComment(atStartOf: rest) {
                rest.removeFirst(length)
                current.append(UInt8(ascii: " "))
            } else if first == UInt8(ascii: ";") {
                rest.removeFirst()
                add(exchange(&current, with: []))
            } else {
                let length = Self.lengthOfToken(atStartOf: rest)
                current += rest.prefix(length)
                rest.removeFirst(length)
            }
        }
        add(current)
    }

    private mutating func add(_ bytes: [UInt8]) {
        let text = String(decoding: bytes, as: UTF8.self).trimmed
        if !text.isEmpty { statements.append(text + ";") }
    }

    private static func lengthOfComment(atStartOf text: ArraySlice<UInt8>) -> Int? {
        // Two hyphens start a comment only before white space: 1--1 is a subtraction.
        let hasHyphens = text.starts(with: "--".utf8) && text.dropFirst(2).first ?? 0 <= UInt8(ascii: " ")
        if hasHyphens || text.first == UInt8(ascii: "#") { return text.prefix { $0 != UInt8(ascii: "\n") }.count }
        // The server runs what is inside /*! and /*M!.
        guard text.starts(with: "/*".utf8), !text.starts(with: "/*!".utf8), !text.starts(with: "/*M!".utf8) else {
            return nil
        }
        return (text.dropFirst(2).firstRange(of: "*/".utf8)?.upperBound ?? text.endIndex) - text.startIndex
    }

    /// The length of a quoted string or name, or else 1. A doubled quote reads as two strings, which does no harm.
    private static func lengthOfToken(atStartOf text: ArraySlice<UInt8>) -> Int {
        guard let quote = text.first, "'\"`".utf8.contains(quote) else { return 1 }
        var rest = text.dropFirst()
        while let byte = rest.popFirst(), byte != quote {
            if byte == UInt8(ascii: "\\"), quote != UInt8(ascii: "`") { _ = rest.popFirst() }
        }
        return text.count - rest.count
    }
}

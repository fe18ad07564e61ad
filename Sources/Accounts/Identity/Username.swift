import LatchkeyWire

/// A name that a new account may have.
package struct Username: Sendable, Equatable {
    package let text: String

    package init(_ typed: String) throws(Refusal) {
        guard !typed.unicodeScalars.contains(where: \.isInvisible) else {
            throw .invalidUsername("A username cannot hold control or invisible characters.")
        }
        text = typed.trimmed
        guard (1...Limits.usernameLength).contains(text.unicodeScalars.count) else {
            throw .invalidUsername("A username has 1 to \(Limits.usernameLength) characters.")
        }
    }

    /// A name from before these rules, less what they forbid. Its key stays the same. Nil if nothing is left.
    package init?(tidying stored: String) {
        let kept = stored.unicodeScalars.compactMap { !$0.isInvisible ? $0 : $0.properties.isWhitespace ? " " : nil }
        try? self.init(String(String.UnicodeScalarView(kept)))
    }

    package var key: String { Self.key(of: text) }

    /// What two spellings of one name have in common. Like RFC 8265 it disregards case, width and how accents are
    /// composed; also spacing, and the curly apostrophe that phones type. Accents and emoji themselves count.
    ///
    /// Keys are stored, so a change here needs a migration.
    package static func key(of name: String) -> String {
        let plain = plainSpelling(of: name)
        if plain.utf8.allSatisfy({ $0 < 0x80 }) { return plain.asciiLowercased }
        // Going through upper case folds what lower-casing alone leaves apart, such as ß and ss.
        return plain.lowercased().uppercased().lowercased().composed
    }

    /// The name with all that a key disregards made alike, apart from case.
    static func plainSpelling(of name: String) -> String {
        // Most names are one word of ASCII, for which the Unicode tables would cost a fifth of an import.
        if name.utf8.allSatisfy({ $0 > 0x20 && $0 < 0x7f }) { return name }
        let words = name.unicodeScalars.split(whereSeparator: \.properties.isWhitespace)
        let plain = words.map { String(String.UnicodeScalarView($0.filter { !$0.isInvisible }.map(\.plainForm))) }
        return plain.filter { !$0.isEmpty }.joined(separator: " ").composed
    }
}

extension String {
    /// Unicode Normalization Form C, from the tables that the standard library compares strings with.
    fileprivate var composed: String {
        var bytes: [UInt8] = []
        _withNFCCodeUnits { bytes.append($0) }
        return String(decoding: bytes, as: UTF8.self)
    }
}

extension Unicode.Scalar {
    var isInvisible: Bool {
        guard !isASCII else { return self < " " || self == "\u{7f}" }
        let blankBraille: Unicode.Scalar = "\u{2800}"
        return [.control, .format, .lineSeparator, .paragraphSeparator].contains(properties.generalCategory)
            || properties.isDefaultIgnorableCodePoint || properties.isNoncharacterCodePoint || self == blankBraille
    }

    fileprivate var plainForm: Unicode.Scalar {
        switch self {
        case "\u{ff01}"..."\u{ff5e}": Unicode.Scalar(UInt8(value - 0xfee0))
        case "\u{2018}", "\u{2019}": "'"
        default: self
        }
    }
}

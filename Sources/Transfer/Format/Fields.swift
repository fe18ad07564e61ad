import FoundationEssentials
import LatchkeyWire

/// The types of member that an import file has.
extension Fields {
    func text(_ name: String, limit: Int = .max) throws(InvalidValue) -> String? {
        let text = try value(name, "a string", \.string)
        guard text?.unicodeScalars.count ?? 0 <= limit else {
            throw problem(name, "is longer than \(limit) characters.")
        }
        return text
    }

    /// An id may be a number in the table that it comes from.
    func identifier(_ name: String) throws(InvalidValue) -> String? {
        try value(name, "a string of 1 to 255 bytes") { member in
            (member.string ?? member.integer.map(String.init)).flatMap { (1...255).contains($0.utf8.count) ? $0 : nil }
        }
    }

    /// SQL's JSON functions write 0 and 1.
    func flag(_ name: String) throws(InvalidValue) -> Bool? {
        try value(name, "true or false") { $0.bool ?? $0.integer.flatMap { [0: false, 1: true][$0] } }
    }

    func number(_ name: String, upTo limit: Int) throws(InvalidValue) -> Int? {
        try value(name, "a whole number from 0 to \(limit)") { member in
            member.wholeNumber.flatMap { (0...limit).contains($0) ? $0 : nil }
        }
    }

    func bytes(_ name: String, count: ClosedRange<Int>) throws(InvalidValue) -> [UInt8]? {
        try value(name, "base64 of \(count.lowerBound) to \(count.upperBound) bytes") { member in
            member.string.flatMap(Base64.decodeWrapped).flatMap { count.contains($0.count) ? $0 : nil }
        }
    }

    func time(_ name: String) throws(InvalidValue) -> Date? {
        try value(name, "a time such as 2025-01-31T09:30:00Z", \.time)
    }

    func list<Item>(_ name: String, of expected: String, limit: Int, _ convert: (JSON) -> Item?) throws(InvalidValue)
        -> [Item]?
    {
        let items = try value(name, "an array of \(expected)") { member -> [Item]? in
            let items = member.array?.compactMap(convert)
            return items?.count == member.array?.count ? items : nil
        }
        guard items?.count ?? 0 <= limit else { throw problem(name, "has more than \(limit) entries.") }
        return items
    }

    func hashes(_ name: String, limit: Int) throws(InvalidValue) -> Set<[UInt8]> {
        let hashes = try list(name, of: "SHA-256 hashes in hexadecimal", limit: limit) { member in
            member.string.flatMap(Hex.decode).flatMap { $0.count == 32 ? $0 : nil }
        }
        return Set(hashes ?? [])
    }
}

extension JSON {
    /// `7`, or as other tools write it, `"7"` or `7.0`.
    var wholeNumber: Int? {
        let digits = string ?? text
        return Int(digits.hasSuffix(".0") ? digits.dropLast(2) : digits[...])
    }
}

extension Base64 {
    /// Some encoders, Android's among them, break lines and end with a line break.
    package static func decodeWrapped(_ text: String) -> [UInt8]? {
        decode(text) ?? decode(text.trimmed.filter { !$0.isNewline })
    }
}

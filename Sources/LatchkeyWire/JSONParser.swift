/// Why some bytes are not JSON. It never quotes them, since they may hold a secret.
package struct JSONError: Error, Equatable, CustomStringConvertible {
    package let reason: String
    package let offset: Int

    package var description: String { "\(reason) at byte \(offset)" }
}

extension JSON {
    package static let maximumDepth: Int = 32

    /// What to do with an escape such as `\ud800`, which is valid JSON but no character.
    package enum LoneSurrogates: Sendable {
        case refuse
        case replace
    }

    /// Reads RFC 8259 JSON. A repeated member name is refused, because two readers could disagree on its value.
    /// A value takes many times its text in memory, so input from strangers needs a `valueLimit`.
    package init(
        parsing bytes: [UInt8], loneSurrogates: LoneSurrogates = .refuse, valueLimit: Int = .max
    ) throws(JSONError) {
        var parser = JSONParser(bytes: bytes, loneSurrogates: loneSurrogates, valueLimit: valueLimit)
        self = try parser.document()
    }
}

private struct JSONParser {
    let bytes: [UInt8]
    let loneSurrogates: JSON.LoneSurrogates
    let valueLimit: Int
    var offset: Int = 0
    var valueCount: Int = 0

    mutating func document() throws(JSONError) -> JSON {
        if bytes.starts(with: "\u{feff}".utf8) { offset = 3 }
        let value = try value(depth: 0)
        skipSpace()
        guard next == nil else { throw failure("unexpected text after the value") }
        return value
    }

    private var next: Unicode.Scalar? { offset < bytes.count ? Unicode.Scalar(bytes[offset]) : nil }

    private func failure(_ reason: String) -> JSONError {
        JSONError(reason: next == nil ? "the text ends too early" : reason, offset: offset)
    }

    private mutating func skip(_ character: Unicode.Scalar) -> Bool {
        guard next == character else { return false }
        offset += 1
        return true
    }

    private mutating func skip(word: String) -> Bool {
        guard bytes[offset...].starts(with: word.utf8) else { return false }
        offset += word.utf8.count
        return true
    }

    private mutating func skipSpace() {
        while skip(" ") || skip("\n") || skip("\r") || skip("\t") {}
    }

    private mutating func skip(punctuation: Unicode.Scalar) -> Bool {
        skipSpace()
        return skip(punctuation)
    }

    private mutating func value(depth: Int) throws(JSONError) -> JSON {
        skipSpace()
        valueCount += 1
        guard valueCount <= valueLimit else { throw failure("more than \(valueLimit) values") }
        if skip("\"") { return .string(try string()) }
        if next == "{" || next == "[", depth == JSON.maximumDepth {
            throw failure("nesting deeper than \(JSON.maximumDepth) levels")
        }
        if skip("{") { return try object(depth: depth + 1) }
        if skip("[") { return try array(depth: depth + 1) }
        if skip(word: "true") { return .bool(true) }
        if skip(word: "false") { return .bool(false) }
        if skip(word: "null") { return .null }
        return try number()
    }

    private mutating func object(depth: Int) throws(JSONError) -> JSON {
        var members: [JSON.Member] = []
        if skip(punctuation: "}") { return .object(members) }
        members.reserveCapacity(depth <= 2 ? 8 : 1)
        repeat {
            guard skip(punctuation: "\"") else { throw failure("expected a member name in double quotes") }
            let name = try string()
            guard skip(punctuation: ":") else { throw failure("expected a colon") }
            members.append(JSON.Member(name, try value(depth: depth)))
        } while skip(punctuation: ",")
        guard skip("}") else { throw failure("expected a comma or a closing brace") }
        guard !Self.repeatsName(members) else { throw JSONError(reason: "a member name is repeated", offset: offset) }
        return .object(members)
    }

    /// Comparing pairs is faster than hashing for the small objects that are usual.
    private static func repeatsName(_ members: [JSON.Member]) -> Bool {
        guard members.count <= 16 else { return Set(members.map(\.name)).count < members.count }
        return members.indices.contains { index in (0..<index).contains { members[$0].name == members[index].name } }
    }

    private mutating func array(depth: Int) throws(JSONError) -> JSON {
        var items: [JSON] = []
        if skip(punctuation: "]") { return .array(items) }
        repeat { items.append(try value(depth: depth)) } while skip(punctuation: ",")
        guard skip("]") else { throw failure("expected a comma or a closing bracket") }
        return .array(items)
    }

    private mutating func number() throws(JSONError) -> JSON {
        let start = offset
        _ = skip("-")
        guard skip("0") || skipDigits() else { throw failure("expected a value") }
        if skip("."), !skipDigits() { throw failure("expected a digit") }
        if skip("e") || skip("E") {
            _ = skip("+") || skip("-")
            guard skipDigits() else { throw failure("expected a digit") }
        }
        return .number(String(decoding: bytes[start..<offset], as: UTF8.self))
    }

    private mutating func skipDigits() -> Bool {
        let start = offset
        while let next, ("0"..."9").contains(next) { offset += 1 }
        return offset > start
    }

    private mutating func string() throws(JSONError) -> String {
        var text = try unescapedRun()
        while skip("\\") {
            text.unicodeScalars.append(try escape())
            text += try unescapedRun()
        }
        guard !text.hasTooManyMarks else { throw failure("more than \(String.maximumMarks) combining marks in a row") }
        guard skip("\"") else { throw failure("a control character in a string") }
        return text
    }

    private mutating func unescapedRun() throws(JSONError) -> String {
        let start = offset
        offset =
            bytes[start...].firstIndex { $0 < 0x20 || $0 == UInt8(ascii: "\"") || $0 == UInt8(ascii: "\\") }
            ?? bytes.count
        guard let text = String(validatingUTF8Bytes: bytes[start..<offset]) else {
            throw JSONError(reason: "invalid UTF-8", offset: start)
        }
        return text
    }

    private mutating func escape() throws(JSONError) -> Unicode.Scalar {
        let escapes: KeyValuePairs<Unicode.Scalar, Unicode.Scalar> = [
            "/": "/", "\"": "\"", "\\": "\\", "n": "\n", "r": "\r", "t": "\t", "b": "\u{8}", "f": "\u{c}",
        ]
        for (letter, meaning) in escapes where skip(letter) { return meaning }
        guard skip("u") else { throw failure("an unknown escape") }
        var value = try codeUnit()
        let afterFirstUnit = offset
        if (0xd800..<0xdc00).contains(value), skip(word: "\\u") {
            let low = try codeUnit()
            if (0xdc00..<0xe000).contains(low) {
                value = 0x10000 + (value - 0xd800) << 10 + (low - 0xdc00)
            } else {
                offset = afterFirstUnit
            }
        }
        if let scalar = Unicode.Scalar(value) { return scalar }
        guard loneSurrogates == .replace else { throw failure("half of a surrogate pair") }
        return "\u{fffd}"
    }

    private mutating func codeUnit() throws(JSONError) -> UInt32 {
        var value: UInt32 = 0
        for _ in 0..<4 {
            guard offset < bytes.count, let digit = Hex.value(of: bytes[offset]) else {
                throw failure("expected four hexadecimal digits")
            }
            value = value << 4 | UInt32(digit)
            offset += 1
        }
        return value
    }
}

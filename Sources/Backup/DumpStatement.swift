/// Lets through only statements that can do no more than make or fill a table of the database they run in. They run
/// with an administrator's rights, and anybody may have written the file.
struct DumpStatement {
    private enum Kind { case name, text, word, symbol, end, refused }

    /// In none of these can a quote or a backslash be part of another character, so the server finds the same quotes.
    private static let characterSets: [String] = ["utf8mb4", "utf8mb3", "utf8", "latin1", "binary"]
    /// The only comments that the server prints in a definition. Any other could hide a quote, or hold code.
    private static let columnRemarks: [String] = ["/*M!100301 COMPRESSED*/", "/* mariadb-5.3 */"]
    private static let keptOptions: [String] = ["AUTO_INCREMENT", "CHARSET", "COLLATE"]

    private let bytes: [UInt8]
    private var token: Range<Int> = 0..<0
    private var kind: Kind = .end

    /// What to run for a statement of a dump, or nil if `mariadb-dump` writes nothing like it.
    static func confined(_ bytes: [UInt8]) -> [UInt8]? {
        for name in characterSets where bytes.starts(with: "/*!40101 SET NAMES \(name) */;".utf8) {
            return Array("SET NAMES \(name)".utf8)
        }
        var statement = DumpStatement(bytes: bytes)
        statement.advance()
        if statement.isAt("CREATE") { return statement.tableDefinition() }
        return statement.insertsOnlyLiterals() ? bytes : nil
    }

    private mutating func insertsOnlyLiterals() -> Bool {
        while ["INSERT", "REPLACE", "IGNORE", "INTO"].contains(where: { isAt($0) }) { advance() }
        while kind == .name || isAt(oneOf: "(,)") { advance() }
        guard isAt("VALUES") else { return false }
        repeat { advance() } while kind == .text || isAt(oneOf: "(,).+-") || isAtLiteralWord
        guard isAt(";") else { return false }
        advance()
        return kind == .end
    }

    /// The table is made in InnoDB, and whatever follows its columns is left out, but for `keptOptions`.
    private mutating func tableDefinition() -> [UInt8]? {
        while ["CREATE", "TABLE", "IF", "NOT", "EXISTS"].contains(where: { isAt($0) }) { advance() }
        guard kind == .name else { return nil }
        var result: [UInt8] = Array("CREATE TABLE ".utf8) + bytes[token]
        advance()
        guard isAt("(") else { return nil }
        advance()
        // LIKE or SELECT could stand here.
        guard kind == .name else { return nil }
        var parts: [ArraySlice<UInt8>] = []
        while true {
            let (start, isConstraint) = (token.lowerBound, isAt("CONSTRAINT"))
            // A foreign key to another database is of no use here.
            guard let isLocal = skipColumnOrKey(), isLocal || isConstraint else { return nil }
            if isLocal { parts.append(bytes[start..<token.lowerBound]) }
            if isAt(")") { break }
            advance()
        }
        result += Array(" (".utf8) + Array(parts.joined(separator: ",".utf8))
        result += ") ENGINE=InnoDB".utf8
        while kind != .end {
            let option = Self.keptOptions.first { isAt($0) }
            advance()
            guard let option, isAt("=") else { continue }
            advance()
            if kind == .word { result += Array(" \(option)=".utf8) + bytes[token] }
        }
        return result
    }

    /// Stops at the comma or parenthesis that ends it. Tells whether it names nothing in another database.
    private mutating func skipColumnOrKey() -> Bool? {
        var (depth, isLocal, followsDigits) = (0, true, false)
        while depth > 0 || !isAt(oneOf: ",)") {
            guard kind != .end, kind != .refused, !isAt("SELECT") else { return nil }
            if isAt("(") { depth += 1 }
            if isAt(")") { depth -= 1 }
            if isAt("."), !followsDigits { isLocal = false }
            followsDigits = kind == .word && bytes[token].allSatisfy(Self.isDigit)
            advance()
        }
        return isLocal
    }

    // MARK: Tokens

    private func isAt(_ text: String) -> Bool { bytes[token].elementsEqual(text.utf8) }

    private func isAt(oneOf symbols: String) -> Bool {
        kind == .symbol && symbols.utf8.contains(bytes[token.lowerBound])
    }

    private var isAtLiteralWord: Bool {
        guard kind == .word else { return false }
        let word = bytes[token]
        if word.starts(with: "0x".utf8) { return word.dropFirst(2).allSatisfy(Self.isHexDigit) }
        if Self.isDigit(bytes[token.lowerBound]) { return word.allSatisfy { Self.isDigit($0) || $0 == 0x65 } }
        return isAt("NULL") || isAt("_binary") || isAt("b")
    }

    private mutating func advance() {
        var start = token.upperBound
        while start < bytes.count, bytes[start] == 0x20 || (9...13).contains(bytes[start]) { start += 1 }
        let (kind, end) = start < bytes.count ? scan(from: start) : (.end, start)
        (self.kind, token) = (kind, start..<end)
    }

    private func scan(from start: Int) -> (Kind, end: Int) {
        let first = bytes[start]
        var end = start + 1
        switch first {
        case UInt8(ascii: "'"), UInt8(ascii: "`"):
            let isText = first == UInt8(ascii: "'")
            while end < bytes.count, bytes[end] != first { end += isText && bytes[end] == UInt8(ascii: "\\") ? 2 : 1 }
            return end < bytes.count ? (isText ? .text : .name, end + 1) : (.refused, bytes.count)
        case _ where Self.isInWord(first):
            while end < bytes.count, Self.isInWord(bytes[end]) { end += 1 }
            return (.word, end)
        case UInt8(ascii: "/") where bytes[start...].starts(with: "/*".utf8):
            let remark = Self.columnRemarks.first { bytes[start...].starts(with: $0.utf8) }
            return remark.map { (.word, start + $0.utf8.count) } ?? (.refused, end)
        case UInt8(ascii: "-") where bytes[start...].starts(with: "--".utf8):
            return (.refused, end)
        default:
            return ("(),.;+-*/%=<>!&|^~".utf8.contains(first) ? .symbol : .refused, end)
        }
    }

    private static func isDigit(_ byte: UInt8) -> Bool { byte >= 0x30 && byte <= 0x39 }
    private static func isHexDigit(_ byte: UInt8) -> Bool { isDigit(byte) || (byte >= 0x41 && byte <= 0x46) }

    private static func isInWord(_ byte: UInt8) -> Bool {
        isDigit(byte) || (byte | 0x20 >= 0x61 && byte | 0x20 <= 0x7a) || byte == UInt8(ascii: "_")
    }
}

import LatchkeyWire

extension InputFile {
    /// Gives each entry. How the file is laid out is told from its beginning, and any format but JSON is refused whole.
    func forEachEntry(of entries: DocumentSplitter.Entries, _ emit: (RawEntry) throws -> Void) throws {
        var splitter: (any EntrySplitter)?
        try forEachPiece { piece in
            if splitter == nil { splitter = try self.splitter(forBeginning: piece, entries) }
            try splitter?.take(piece[...], emit)
        }
        try splitter?.finish(emit)
    }

    private func splitter(forBeginning bytes: [UInt8], _ entries: DocumentSplitter.Entries) throws(InvalidValue)
        -> any EntrySplitter
    {
        let text = String(decoding: bytes, as: UTF8.self)
        let lines = text.split { $0.isNewline }.map { String($0.drop { $0 == "\u{feff}" }).trimmed }.filter {
            !$0.isEmpty
        }
        guard let first = lines.first else { return LineSplitter() }
        if let problem = Self.otherFormat(bytes, lines: lines) { throw InvalidValue("\(name) \(problem)") }
        guard case .topLevel = entries else { return DocumentSplitter(entries) }
        // In JSON Lines a damaged line spoils no other, so lines are preferred wherever they fit.
        let isIndented = lines.prefix(2).contains { $0 == "{" || $0.hasPrefix("\"") }
        return first.hasPrefix("[") || isIndented ? DocumentSplitter(entries) : LineSplitter()
    }

    /// What the file is and the way to import it, unless it is JSON.
    private static func otherFormat(_ bytes: [UInt8], lines: [String]) -> String? {
        let convert = "Import reads JSON: write each account as the manual's page on the export format shows."
        if bytes.starts(with: [0x50, 0x4b, 3, 4]) {
            return "is a ZIP archive. Unpack it first. For Pocket ID's export: "
                + "unzip -p FILE database.json | latchkey import --from pocket-id -"
        }
        if bytes.starts(with: [0x1f, 0x8b]) { return "is compressed with gzip. Use: zcat FILE | latchkey import -" }
        if bytes.starts(with: "SQLite format".utf8) { return "is an SQLite database. \(convert)" }
        let first = lines[0]
        guard !first.hasPrefix("["), !first.hasPrefix("{"), !lines.contains(where: { $0.hasPrefix("{\"") }) else {
            return nil
        }
        let line = lines.first { !$0.hasPrefix("#") } ?? first
        let isYAML = line == "---" || line.hasPrefix("- ") || line.prefix { $0 != " " }.hasSuffix(":")
        if isYAML { return "looks like YAML. \(convert) A tool such as yq can convert it." }
        if ["-- ", "/*", "INSERT ", "CREATE "].contains(where: line.hasPrefix) {
            return "looks like SQL. Load it into a database, and adapt the query on the manual's page about moving in."
        }
        if line.hasPrefix("<") { return "looks like XML or HTML. \(convert)" }
        return line.contains(where: ",;\t".contains) ? "looks like CSV. \(convert)" : "is not JSON. \(convert)"
    }
}

extension RawEntry {
    func json() throws(InvalidValue) -> JSON {
        let subject = position == nil ? "line" : "entry"
        guard let bytes else { throw InvalidValue("The \(subject) is longer than \(Self.sizeLimit) bytes.") }
        guard bytes.first != UInt8(ascii: "[") else {
            throw InvalidValue("It is a JSON array where an account should be. Give one array, or one account a line.")
        }
        do {
            return try JSON(parsing: bytes, valueLimit: 20_000)
        } catch {
            throw InvalidValue("It is not JSON: \(error). Each account must be whole in its \(subject).")
        }
    }
}

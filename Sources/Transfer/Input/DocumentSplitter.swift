import LatchkeyWire

/// Gives the entries of JSON documents of any size and layout. It follows only brackets, strings and member names.
struct DocumentSplitter: EntrySplitter {
    enum Entries {
        /// The items of arrays at the top level, and objects at the top level.
        case topLevel
        /// The items of the arrays that have these member names, in an object under `tables`.
        case tables(Set<String>)
    }

    /// An array or object that is open around the entries.
    private struct Container {
        let name: String
        let holdsEntries: Bool
        var count: Int = 0
    }

    private static let nameLimit: Int = 100

    private let entries: Entries
    private var open: [Container] = []
    private var entry: RawEntry?
    /// How many brackets are open inside the entry.
    private var depth: Int = 0
    private var isInString: Bool = false
    private var isEscaped: Bool = false
    /// The last string outside any entry. Just before a bracket, that is the member's name.
    private var name: [UInt8] = []
    private var line: Int = 1

    init(_ entries: Entries) { self.entries = entries }

    mutating func take(_ piece: ArraySlice<UInt8>, _ emit: (RawEntry) throws -> Void) throws {
        for byte in piece {
            if byte == UInt8(ascii: "\n") {
                line += 1
                // No string holds a line break, so a lost quote spoils only its own entry.
                isInString = false
            }
            if isInString {
                takeInString(byte)
            } else {
                try take(Unicode.Scalar(byte), emit)
            }
        }
    }

    func finish(_ emit: (RawEntry) throws -> Void) throws {
        guard entry == nil, open.isEmpty else {
            throw InvalidValue("The JSON stops at line \(line) with a bracket still open. Was the file cut short?")
        }
    }

    private mutating func takeInString(_ byte: UInt8) {
        isInString = isEscaped || byte != UInt8(ascii: "\"")
        isEscaped = !isEscaped && byte == UInt8(ascii: "\\")
        if entry != nil {
            entry?.append(CollectionOfOne(byte))
        } else if isInString, name.count < Self.nameLimit {
            name.append(byte)
        }
    }

    private mutating func take(_ character: Unicode.Scalar, _ emit: (RawEntry) throws -> Void) throws {
        let endsItem = character == "," || character == "]"
        // An item that is no object or array ends only at what follows it.
        if depth == 0, endsItem, let finished = entry.take() { try emit(finished) }
        if entry == nil, !endsItem, character > " " { beginEntry(at: character) }
        if character == "\"" { (isInString, isEscaped, name) = (true, false, []) }
        guard entry != nil else { return try takeOutsideEntries(character) }

        entry?.append(CollectionOfOne(UInt8(character.value)))
        if character == "{" || character == "[" { depth += 1 }
        guard depth > 0, character == "}" || character == "]" else { return }
        depth -= 1
        if depth == 0, let finished = entry.take() { try emit(finished) }
    }

    private mutating func beginEntry(at character: Unicode.Scalar) {
        if let list = open.last, list.holdsEntries {
            open[open.count - 1].count += 1
            entry = RawEntry(line: line)
            entry?.position = list.count + 1
            entry?.list = list.name
        } else if case .topLevel = entries, character == "{" {
            entry = RawEntry(line: line)
        }
    }

    private mutating func takeOutsideEntries(_ character: Unicode.Scalar) throws(InvalidValue) {
        switch character {
        case "[", "{":
            guard open.count < JSON.maximumDepth else { throw InvalidValue("Line \(line) is nested too deeply.") }
            let name = String(decoding: name, as: UTF8.self)
            open.append(Container(name: name, holdsEntries: character == "[" && holdsEntries(name)))
        case "]", "}":
            guard open.popLast() != nil else { throw InvalidValue("Line \(line) closes a bracket that is not open.") }
        case "!"..."~" where open.isEmpty && character != ",":
            throw InvalidValue("Line \(line) has text outside the JSON.")
        default: break
        }
    }

    private func holdsEntries(_ name: String) -> Bool {
        switch entries {
        case .topLevel: open.isEmpty
        case .tables(let names): open.count == 2 && open[1].name == "tables" && names.contains(name)
        }
    }
}

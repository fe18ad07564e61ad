import LatchkeyWire

/// Gives the entries of JSON documents of any size and layout. It follows only brackets and strings.
struct DocumentSplitter: EntrySplitter {
    private static let nameLimit: Int = 100

    /// How many brackets are open around an entry. With 1, an object outside any array is an entry too.
    private let entryDepth: Int
    private var depth: Int = 0
    private var line: Int = 1
    private var isInString: Bool = false
    private var isEscaped: Bool = false
    /// The last string outside any entry, which is the name of the member that holds the entries.
    private var name: [UInt8] = []
    private var count: Int = 0
    private var entry: RawEntry?
    private var depthAroundEntry: Int = 0

    init(entryDepth: Int) { self.entryDepth = entryDepth }

    mutating func take(_ piece: ArraySlice<UInt8>, _ emit: (RawEntry) throws -> Void) throws {
        for byte in piece {
            // No string holds a line break, so a lost quote spoils only its own entry.
            if byte == UInt8(ascii: "\n") { (line, isInString) = (line + 1, false) }
            if isInString { takeInString(byte) } else { try take(Unicode.Scalar(byte), emit) }
        }
    }

    func finish(_ emit: (RawEntry) throws -> Void) throws {
        guard depth == 0 else {
            throw InvalidValue("The JSON stops at line \(line) with a bracket still open. Was the file cut short?")
        }
    }

    private mutating func takeInString(_ byte: UInt8) {
        isInString = isEscaped || byte != UInt8(ascii: "\"")
        isEscaped = !isEscaped && byte == UInt8(ascii: "\\")
        entry?.append(CollectionOfOne(byte))
        if entry == nil, isInString, name.count < Self.nameLimit { name.append(byte) }
    }

    private mutating func take(_ character: Unicode.Scalar, _ emit: (RawEntry) throws -> Void) throws {
        let (opens, closes) = (character == "{" || character == "[", character == "}" || character == "]")
        if closes || character == "," {
            // An item that is no object or array ends only at what follows it.
            if depth == depthAroundEntry, let finished = entry.take() { try emit(finished) }
        } else if entry == nil, character > " " {
            try begin(at: character, opens: opens)
        }
        if character == "\"" { (isInString, isEscaped) = (true, false) }
        entry?.append(CollectionOfOne(UInt8(character.value)))
        depth += opens ? 1 : closes ? -1 : 0
        guard depth >= 0 else { throw InvalidValue("Line \(line) closes a bracket that is not open.") }
        if closes, depth == depthAroundEntry, let finished = entry.take() { try emit(finished) }
    }

    private mutating func begin(at character: Unicode.Scalar, opens: Bool) throws(InvalidValue) {
        if depth == entryDepth || (entryDepth == 1 && character == "{") {
            (count, depthAroundEntry) = (count + 1, depth)
            entry = RawEntry(
                line: line, position: depth == 0 ? nil : count, list: String(decoding: name, as: UTF8.self))
        } else if opens {
            count = 0
        } else if depth == 0, character.isASCII {
            throw InvalidValue("Line \(line) has text outside the JSON.")
        } else if character == "\"" {
            name = []
        }
    }
}

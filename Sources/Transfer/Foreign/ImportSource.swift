import LatchkeyWire

/// Whose JSON a file holds. The raw values are those of `--from`.
package enum ImportSource: String, CaseIterable, Sendable {
    case latchkey, hanko
    case pocketID = "pocket-id"
}

extension Importer {
    /// Reads a whole file. What makes the rest of it unreadable is thrown as an `InvalidValue`.
    package mutating func add(_ file: InputFile, from source: ImportSource, afterEach: (Tally) -> Void) throws {
        guard source != .pocketID else { return try add(pocketID: file, afterEach: afterEach) }
        try file.forEachEntry(atDepth: 1) { entry in
            if tally.entries == 0 { try Self.check(first: entry, isFrom: source) }
            try add(at: entry.place) { remarks throws(InvalidValue) in
                source == .hanko ? try Hanko.account(try entry.json(), remarks: &remarks) : try entry.json()
            }
            afterEach(tally)
        }
    }

    /// The wrong `--from` gets one message, instead of one for each account.
    private static func check(first entry: RawEntry, isFrom source: ImportSource) throws(InvalidValue) {
        let marks: KeyValuePairs<String, ImportSource> = [
            "passkeys": .latchkey, "tables": .pocketID, "emails": .hanko, "webauthn_credentials": .hanko,
        ]
        let json = try? entry.json()
        guard let likely = marks.first(where: { json?[$0.key] != nil })?.value, likely != source else { return }
        throw InvalidValue("This does not look like \(source.rawValue)'s JSON. Give --from \(likely.rawValue).")
    }
}

import LatchkeyWire

/// Whose JSON a file holds. The raw values are those of `--from`.
package enum ImportSource: String, CaseIterable, Sendable {
    case latchkey, hanko
    case pocketID = "pocket-id"

    /// The source that an entry seems to come from.
    fileprivate init?(resembling entry: JSON) {
        if entry["passkeys"] != nil {
            self = .latchkey
        } else if entry["tables"] != nil {
            self = .pocketID
        } else if entry["emails"] != nil || entry["webauthn_credentials"] != nil {
            self = .hanko
        } else {
            return nil
        }
    }
}

extension Importer {
    /// Reads a whole file. What makes the rest of it unreadable is thrown as an `InvalidValue`.
    package mutating func add(_ file: InputFile, from source: ImportSource, afterEach: (Tally) -> Void) throws {
        guard source != .pocketID else { return try add(pocketID: file, afterEach: afterEach) }
        try file.forEachEntry(of: .topLevel) { entry in
            if tally.entries == 0 { try Self.check(first: entry, isFrom: source) }
            var remarks: [String] = []
            try add(at: entry.place) { () throws(InvalidValue) in
                source == .hanko ? try Hanko.account(try entry.json(), remarks: &remarks) : try entry.json()
            }
            for remark in remarks { tellOnce(remark, at: entry.place) }
            afterEach(tally)
        }
    }

    /// The wrong `--from` gets one message, instead of one for each account.
    private static func check(first entry: RawEntry, isFrom source: ImportSource) throws(InvalidValue) {
        guard let json = try? entry.json() else { return }
        guard let likely = ImportSource(resembling: json), likely != source else {
            return
        }
        throw InvalidValue("This does not look like \(source.rawValue)'s JSON. Give --from \(likely.rawValue).")
    }
}

import MariaDB

/// What the requests that one thread answers together have in common: their lookups, and their commit.
///
/// First each request announces the keys that it will look up. Then `fetch` reads them all, the handlers run, and
/// `commit` stores what they wrote. It is no cache: its queries begin after all its requests have arrived.
package final class Batch {
    let size: Int
    fileprivate let takesWrites: Bool
    private let database: Database
    private var queries: [any BatchQuery] = []

    package init(of size: Int, on database: Database, takingWrites takesWrites: Bool) {
        self.size = size
        self.database = database
        self.takesWrites = takesWrites
    }

    package func fetch() {
        for query in queries { query.run(on: database) }
    }

    /// Commits the writes that these requests hold, with one transaction for each kind. Gives each request's error, or
    /// nil if its write is durable or it had none. No request may be told of its success before this returns.
    package func commit(_ works: [Work?]) -> [(any Error)?] {
        let writes = works.map { $0?.heldWrite }
        var outcomes: [ObjectIdentifier: Result<Void, any Error>] = [:]
        return writes.map { write in
            guard let write else { return nil }
            let kind = ObjectIdentifier(type(of: write))
            let outcome = outcomes[kind] ?? Result { try commit(allLike: write, among: writes) }
            outcomes[kind] = outcome
            if case .failure(let error) = outcome { return error }
            return nil
        }
    }

    private func commit<Kind: SharedWrite>(allLike _: Kind, among writes: [(any SharedWrite)?]) throws {
        try Kind.commit(writes.compactMap { $0.flatMap { $0 as? Kind } }, to: database)
    }

    fileprivate func announced<Key>(to lookup: SharedLookup<Key>) -> Announced<Key>? {
        // A lookup has one type of key, so its query is of this type.
        queries.first { $0.lookupID == ObjectIdentifier(lookup) }.map { unsafeDowncast($0, to: Announced<Key>.self) }
    }

    fileprivate func announce<Key>(_ key: Key, to lookup: SharedLookup<Key>) {
        if announced(to: lookup) == nil { queries.append(Announced(to: lookup)) }
        announced(to: lookup)?.add(key)
    }
}

/// Services read and write through these, and so are the same in a batch as alone.
extension Work {
    /// Only a hint. A key that was not announced costs a query of its own.
    package func announce<Key>(_ key: Key, to lookup: SharedLookup<Key>) {
        batch?.announce(key, to: lookup)
    }

    package func rows<Key>(for key: Key, in lookup: SharedLookup<Key>) throws -> [Row] {
        try batch?.announced(to: lookup)?.rows(for: key) ?? database.rows(lookup.query([key]))
    }

    /// In a batch the write is only held, so nothing but making the answer may follow.
    package func commit<Kind: SharedWrite>(_ write: Kind) throws {
        guard let batch else { return try Kind.commit([write], to: database) }
        guard batch.takesWrites, heldWrite == nil else { throw MustRunAlone() }
        heldWrite = write
    }

    /// Leaves a batch, for a request that is costly to check or whose write would be refused there.
    package func requireAlone() throws {
        guard batch == nil else { throw MustRunAlone() }
    }
}

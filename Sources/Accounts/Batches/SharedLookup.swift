import MariaDB

/// A query by key that the requests of a batch can share.
package final class SharedLookup<Key: Equatable>: Sendable {
    let query: @Sendable ([Key]) -> SQL
    /// What the first column holds in the rows of a key. It must tell those rows from all others in the table.
    let firstColumn: @Sendable (Key) -> Value

    init(firstColumn: @escaping @Sendable (Key) -> Value, query: @escaping @Sendable ([Key]) -> SQL) {
        self.firstColumn = firstColumn
        self.query = query
    }

    /// The first column of `query` must be the key.
    package convenience init(query: @escaping @Sendable (_ keys: [Value]) -> SQL)
    where Key: SQLValue & SendableMetatype {
        self.init(firstColumn: { $0.sqlValue }) { keys in query(keys.map { $0.sqlValue }) }
    }
}

/// One batch's use of a lookup, whatever its type of key.
protocol BatchQuery: AnyObject {
    var lookupID: ObjectIdentifier { get }
    func run(on database: Database)
}

/// The keys that the requests of one batch announced to a lookup, and then their rows.
final class Announced<Key: Equatable>: BatchQuery {
    /// The most keys in one statement.
    private static var limit: Int { 16 }

    private let lookup: SharedLookup<Key>
    private var keys: [Key] = []
    private var found: Result<[Row], any Error>?

    init(to lookup: SharedLookup<Key>) { self.lookup = lookup }

    var lookupID: ObjectIdentifier { ObjectIdentifier(lookup) }

    func add(_ key: Key) {
        if found == nil, !keys.contains(key) { keys.append(key) }
    }

    func run(on database: Database) {
        found = Result {
            try stride(from: 0, to: keys.count, by: Self.limit).flatMap { start in
                try database.rows(lookup.query(Array(keys[start...].prefix(Self.limit))))
            }
        }
    }

    /// Nil if the key was not announced. If the query failed, this throws its error.
    func rows(for key: Key) throws -> [Row]? {
        guard let found, keys.contains(key) else { return nil }
        let wanted = lookup.firstColumn(key)
        return try found.get().filter { $0.values[0] == wanted }
    }
}

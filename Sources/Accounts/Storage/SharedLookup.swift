import MariaDB
import Posix

/// A query by key that threads share: those who ask while it is running are answered together by its next run.
///
/// It is no cache. Every answer comes from a query that began after the question was asked.
final class SharedLookup<Key: SQLValue>: Sendable {
    private let query: @Sendable ([Value]) -> SQL
    private let batcher: Batcher<Value, [Row]>

    /// The first column of `query` must be the key.
    init(_ cluster: Cluster, query: @escaping @Sendable (_ keys: [Value]) -> SQL) {
        let database = Locked(Database(cluster, patience: .request))
        self.query = query
        batcher = Batcher { keys in try database.withLock { try $0.rows(query(keys)) } }
    }

    /// The rows for one key, each ready to be read from its second column.
    ///
    /// During an outage the caller asks alone, to be refused at once instead of queueing behind an attempt to connect.
    func rows(for key: Key, orAloneOn database: Database) throws -> [Row] {
        let wanted = key.sqlValue
        let rows = database.cluster.isUp ? try batcher.submit(wanted) : try database.rows(query([wanted]))
        return try rows.compactMap { row in
            var row = row
            return try row.next(Value.self) == wanted ? row : nil
        }
    }
}

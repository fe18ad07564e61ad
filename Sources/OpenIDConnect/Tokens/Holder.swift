import Accounts
import LatchkeyCrypto
import MariaDB

/// One account at one app. Its codes, sign-ins and access tokens are counted together, across all its sessions, and
/// beyond their limits the oldest stop working. It is a hash, since those rows can outlive the account.
struct Holder {
    private let bytes: [UInt8]

    init(_ account: UserID, at appID: String) {
        bytes = Array(SHA256.hash(Array("\(appID) \(account)".utf8)).prefix(16))
    }

    var value: Value { .bytes(bytes) }

    /// Makes room in `table` for one more row of each of `holders`. Of a holder's rows that meet the condition, it deletes
    /// a few of those that would come after the first `limit` in that order.
    ///
    /// Call it before writing those rows. Counting reads only the index, unless the transaction has changed its page.
    static func makeRoom(
        for holders: [Holder], in table: String, where condition: SQL, by order: SQL, limit: Int, of database: Database
    ) throws {
        let values = holders.map(\.value)
        let rows: SQL = "FROM \(identifier: table) FORCE INDEX (holder) WHERE \(condition)"
        let nearlyFull: [Value] = try database.column(
            "SELECT holder \(rows) AND holder IN (\(set: values)) GROUP BY holder HAVING COUNT(*) > \(limit - values.count)"
        )
        for holder in nearlyFull {
            let added = values.count { $0 == holder }
            let surplus: [[UInt8]] = try database.column(
                "SELECT id \(rows) AND holder = \(holder) ORDER BY \(order) LIMIT \(added + 16) OFFSET \(limit - added)"
            )
            guard !surplus.isEmpty else { continue }
            try database.execute(
                "DELETE t FROM \(identifier: table) t FORCE INDEX (PRIMARY) WHERE id IN (\(set: surplus))")
        }
    }
}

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

    /// For each holder, deletes its rows in `table` that meet the condition, beyond the first `kept` in that order. It
    /// takes only a few more than have just been added, one for each of `holders`.
    static func trim(
        _ holders: [Holder], in table: String, where condition: SQL, by order: SQL, keeping kept: Int,
        of database: Database
    ) throws {
        let rows: SQL = "FROM \(identifier: table) FORCE INDEX (holder) WHERE \(condition)"
        let full: [Value] = try database.column(
            "SELECT holder \(rows) AND holder IN (\(set: holders.map(\.value))) GROUP BY holder HAVING COUNT(*) > \(kept)"
        )
        for holder in full {
            let surplus: [[UInt8]] = try database.column(
                "SELECT id \(rows) AND holder = \(holder) ORDER BY \(order) LIMIT \(holders.count + 16) OFFSET \(kept)")
            guard !surplus.isEmpty else { continue }
            try database.execute(
                "DELETE t FROM \(identifier: table) t FORCE INDEX (PRIMARY) WHERE id IN (\(set: surplus))")
        }
    }
}

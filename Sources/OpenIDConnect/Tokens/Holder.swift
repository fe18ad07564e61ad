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

    /// Deletes a few of its rows in `table` that meet the condition, beyond the first `kept` in that order.
    func trim(_ table: String, where condition: SQL, by order: SQL, keeping kept: Int, in database: Database) throws {
        let surplus: [[UInt8]] = try database.column(
            """
            SELECT id FROM \(identifier: table) FORCE INDEX (holder) WHERE holder = \(value) AND \(condition)
            ORDER BY \(order) LIMIT 16 OFFSET \(kept)
            """)
        // One at a time, since a list of each length would be a prepared statement of its own.
        for id in surplus { try database.execute("DELETE FROM \(identifier: table) WHERE id = \(id)") }
    }
}

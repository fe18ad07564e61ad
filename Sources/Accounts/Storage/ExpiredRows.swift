import FoundationEssentials
import MariaDB

/// Rows of one table that the sweeper is to delete.
struct ExpiredRows {
    /// To have another table swept, add its line. An index must serve the condition.
    static func all(at now: Date, lifetimes: Policy.Lifetimes) -> [ExpiredRows] {
        let sessions = SessionCutoff(lifetimes, at: now)
        let challengeKey = ["state", "expires_at", "id"]
        let spentUntil = now - Limits.spentMarkerMargin
        return [
            ExpiredRows("userchallenge", key: ["expires_at", "id"], where: "expires_at < \(now)"),
            ExpiredRows("userauthchallenge", key: challengeKey, where: "state = 'issued' AND expires_at < \(now)"),
            ExpiredRows(
                "userauthchallenge", key: challengeKey, where: "state = 'spent' AND expires_at < \(spentUntil)"),
            ExpiredRows("usersession", where: "id < \(sessions.createdAt.sortableBytes)"),
            ExpiredRows("usersession", where: "last_seen_at < \(sessions.lastSeenAt)"),
            ExpiredRows("usergrant", where: "expires_at < \(now)"),
            ExpiredRows("userticket", key: ["secret_hash"], where: "expires_at < \(now)"),
            ExpiredRows("appauthorization", where: "code_expires_at < \(now)"),
            ExpiredRows("appauthorization", where: "id < \(sessions.createdAt.sortableBytes)"),
            // A refresh can name a session to its app for as long as that session lasts.
            ExpiredRows(
                "appsession", key: ["session_id", "app_id"],
                where: "signed_in_at < \(sessions.createdAt - Limits.appSessionMemory)"),
            ExpiredRows("gatecode", key: ["code_hash"], where: "expires_at < \(now)"),
            ExpiredRows("apptoken", where: "expires_at < \(now)"),
            ExpiredRows("personaltoken", where: "expires_at < \(now)"),
            // An app that polls late is still told that its code has expired.
            ExpiredRows("devicecode", where: "expires_at < \(now - 600)"),
            ExpiredRows("deviceguess", key: ["user_id"], where: "expires_at < \(now)"),
            ExpiredRows("event", where: "at < \(now - lifetimes.event)"),
        ]
    }

    private static let batchSize: Int = 500

    let table: String
    private let key: [String]
    private let condition: SQL

    /// `key` names the columns of the table's primary key.
    init(_ table: String, key: [String] = ["id"], where condition: SQL) {
        self.table = table
        self.key = key
        self.condition = condition
    }

    /// Deletes in batches that are small enough not to hold up a request. Locked rows are left for the next sweep.
    func delete(from database: Database, until shouldStop: () -> Bool) throws {
        var lockedCount = 0
        while !shouldStop() {
            do {
                let result = try database.execute(
                    "DELETE FROM \(identifier: table) WHERE \(condition) LIMIT \(Self.batchSize)")
                if result.matchedRows < Self.batchSize { return }
            } catch let error as DatabaseError where error.kind == .conflict {
                // This fails only if the whole table is locked, and then no row is worth trying.
                try database.execute("DELETE FROM \(identifier: table) WHERE FALSE")
                let batch = try deleteOneByOne(skipping: lockedCount, from: database)
                if batch.tried < Self.batchSize { return }
                lockedCount += batch.locked
            }
        }
    }

    private func deleteOneByOne(skipping skipped: Int, from database: Database) throws -> (tried: Int, locked: Int) {
        let rows = try database.rows(
            """
            SELECT \(list: key.map { "\(identifier: $0)" as SQL }) FROM \(identifier: table) WHERE \(condition)
            LIMIT \(Self.batchSize) OFFSET \(skipped)
            """)
        var locked = 0
        for row in rows {
            let match = zip(key, row.values).reduce("(\(condition))" as SQL) {
                "\($0) AND \(identifier: $1.0) = \($1.1)"
            }
            do {
                try database.execute("DELETE FROM \(identifier: table) WHERE \(match)")
            } catch let error as DatabaseError where error.kind == .conflict {
                locked += 1
            }
        }
        return (rows.count, locked)
    }
}

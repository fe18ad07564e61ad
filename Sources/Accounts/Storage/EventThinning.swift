import FoundationEssentials
import MariaDB

/// Bounds the events that one account can cause, without refusing it anything.
///
/// Events are counted for each day, action, outcome and app apart, so a flood of one kind pushes out no other. Of each
/// kind the first and the last stay. So does all that an administrator did, and the record of how each passkey came and
/// went for as long as the account or `removedpasskey` holds it.
struct EventThinning {
    private static let pageSize: Int = 2000
    private static let batchSize: Int = 500
    private static let day: TimeInterval = 86_400

    /// Events up to this id have been counted.
    private var position: Int?

    /// Only an account with new events can have gone over the limit, so only new events are looked at.
    mutating func run(on database: Database, at now: Date, until shouldStop: () -> Bool) throws {
        let today = Date(timeIntervalSince1970: (now.timeIntervalSince1970 / Self.day).rounded(.down) * Self.day)
        let yesterday = today - Self.day
        let last: Int = try database.value("SELECT IFNULL(MAX(id), 0) FROM event") ?? 0
        var position = try min(position ?? Self.position(at: now - 3600, in: database) ?? last, last)
        defer { self.position = position }
        while position < last, !shouldStop() {
            let end: Int? = try database.value(
                "SELECT id FROM event WHERE id > \(position) ORDER BY id LIMIT 1 OFFSET \(Self.pageSize)")
            let page = (position + 1)...(end ?? last)
            for id in try Self.busyAccounts(among: page, since: yesterday, in: database) {
                let surplus = try Self.surplus(of: id, since: yesterday, in: database)
                for start in stride(from: 0, to: surplus.count, by: Self.batchSize) where !shouldStop() {
                    let batch = Array(surplus.dropFirst(start).prefix(Self.batchSize))
                    try database.execute("DELETE FROM event WHERE id IN (\(set: batch))")
                }
            }
            position = page.upperBound
        }
    }

    private static func position(at time: Date, in database: Database) throws -> Int? {
        try database.value("SELECT id - 1 FROM event WHERE at > \(time) ORDER BY at, id LIMIT 1")
    }

    /// Those with more events since `time`, of all kinds together, than are kept of one kind.
    private static func busyAccounts(among ids: ClosedRange<Int>, since time: Date, in database: Database) throws
        -> [UserID]
    {
        try database.column(
            """
            SELECT active.user_id FROM (
                SELECT DISTINCT user_id FROM event
                WHERE id BETWEEN \(ids.lowerBound) AND \(ids.upperBound) AND user_id IS NOT NULL
            ) active
            WHERE (SELECT earlier.at FROM event earlier WHERE earlier.id = (
                SELECT e.id FROM event e WHERE e.user_id = active.user_id AND e.anonymous = FALSE
                ORDER BY e.id DESC LIMIT 1 OFFSET \(Limits.likeEventsPerDay)
            )) >= \(time)
            """)
    }

    /// A backend is the actor of `enroll` and `redeem_ticket`, but its users decide how often those happen.
    private static func surplus(of id: UserID, since time: Date, in database: Database) throws -> [Int] {
        let kind: SQL = "DATE(at), action, refusal, IF(LEFT(action, 4) = 'app_' AND refusal IS NULL, detail, NULL)"
        let half = Limits.likeEventsPerDay / 2
        return try database.column(
            """
            SELECT id FROM (
                SELECT id, action, refusal, passkey_id, ROW_NUMBER() OVER (PARTITION BY \(kind) ORDER BY id) AS place,
                    COUNT(*) OVER (PARTITION BY \(kind)) AS total
                FROM event WHERE user_id = \(id) AND anonymous = FALSE AND at >= \(time)
                    AND (actor_kind IS NULL OR action IN ('enroll', 'redeem_ticket'))
            ) e
            WHERE place > \(half) AND place <= total - \(half)
                AND NOT (action IN ('add_passkey', 'delete_passkey') AND refusal IS NULL AND (
                    EXISTS (SELECT 1 FROM usercredential c WHERE c.id = e.passkey_id)
                    OR EXISTS (SELECT 1 FROM removedpasskey r WHERE r.user_id = \(id) AND r.passkey_id = e.passkey_id)))
            """)
    }
}

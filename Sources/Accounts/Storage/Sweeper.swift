import FoundationEssentials
import MariaDB

/// Deletes what has expired, trims sessions and events to their limits, and finishes erasures. Nothing relies on it for
/// refusing: every check looks at the time itself. Several servers may sweep one database at once.
package struct Sweeper {
    /// Something for the log.
    package struct Problem: Equatable {
        package let message: String
        package var cause: String?
    }

    private static let pageSize: Int = 500

    /// Nil until the first sweep has read where the last pool left off.
    private var clock: SweepClock?
    private var savedTime: Date?
    private var thinning: EventThinning = EventThinning()
    /// Sessions started before this have been counted against their account's limit.
    private var countedUntil: Date?

    package init() {}

    /// A step that fails is reported, and the others still run. Stops between batches when `shouldStop` says so.
    package mutating func sweep(_ work: Work, shouldStop: () -> Bool) throws -> [Problem] {
        let database = work.database
        let (now, warning) = try readClock(for: work)
        var problems = warning.map { [Problem(message: $0)] } ?? []
        func step(_ name: String, _ body: () throws -> Void) {
            do {
                try body()
            } catch {
                problems.append(Problem(message: "\(name) failed, and will be tried again.", cause: "\(error)"))
            }
        }

        step("Noting the time") { try saveClock(to: database) }
        for rows in ExpiredRows.all(at: now, lifetimes: work.site.policy.lifetimes) {
            step("Sweeping \(rows.table)") { try rows.delete(from: database, until: shouldStop) }
        }
        step("Trimming sessions") {
            try Self.trimSessions(
                since: min(countedUntil ?? work.now - 3600, work.now), in: database, until: shouldStop)
            // The overlap covers sign-ins that had taken their id but not yet committed.
            countedUntil = work.now - 5
        }
        step("Thinning events") { try thinning.run(on: database, at: work.now, until: shouldStop) }
        step("Finding unfinished erasures") {
            for id in try database.erasures.all() {
                step("Erasing a deleted account's events") { try work.erasure.finish(id, until: shouldStop) }
            }
        }
        return problems
    }

    private mutating func readClock(for work: Work) throws -> (time: Date, warning: String?) {
        var clock = try clock ?? SweepClock(from: work.database.sweepClock.memory())
        defer { self.clock = clock }
        let databaseTime: Date = try work.database.value("SELECT UTC_TIMESTAMP(3)") ?? work.now
        return clock.read(host: work.now, database: databaseTime)
    }

    /// Every two minutes, so that an idle pool seldom writes.
    private mutating func saveClock(to database: Database) throws {
        guard let memory = clock?.memory, abs(memory.time.timeIntervalSince(savedTime ?? .distantPast)) >= 120 else {
            return
        }
        try database.sweepClock.save(memory)
        savedTime = memory.time
    }

    /// Only an account that has just signed in can have gone over the limit, so only new sessions are looked at.
    private static func trimSessions(since time: Date, in database: Database, until shouldStop: () -> Bool) throws {
        var position = time.sortableBytes
        while !shouldStop() {
            let recent: SQL = "SELECT id, user_id FROM usersession WHERE id > \(position) ORDER BY id LIMIT \(pageSize)"
            let page = try database.first("SELECT MAX(id), COUNT(*) FROM (\(recent)) page") {
                (last: try $0.next([UInt8]?.self), count: try $0.next(Int.self))
            }
            let crowded: [UserID] = try database.column(
                """
                SELECT user_id FROM (SELECT DISTINCT user_id FROM (\(recent)) page) recent
                WHERE (SELECT COUNT(*) FROM usersession s WHERE s.user_id = recent.user_id) > \(Limits.sessionsPerAccount)
                """)
            for id in crowded {
                let newestSurplus: SessionID? = try database.value(
                    """
                    SELECT id FROM usersession FORCE INDEX (owner) WHERE user_id = \(id)
                    ORDER BY id DESC LIMIT 1 OFFSET \(Limits.sessionsPerAccount)
                    """)
                guard let cutoff = newestSurplus else { continue }
                try endSessions(of: id, upTo: cutoff, in: database, until: shouldStop)
            }
            guard let last = page?.last, page?.count == pageSize else { return }
            position = last
        }
    }

    /// These have not expired, so the apps that they signed in to are told. The rest can go in batches.
    private static func endSessions(
        of id: UserID, upTo cutoff: SessionID, in database: Database, until shouldStop: () -> Bool
    ) throws {
        let isSurplus: SQL = "user_id = \(id) AND id <= \(cutoff)"
        let hasApps: SQL = "EXISTS (SELECT 1 FROM appsession p WHERE p.session_id = usersession.id)"
        try ExpiredRows("usersession", where: "\(isSurplus) AND NOT \(hasApps)").delete(
            from: database, until: shouldStop)
        let known: [SessionID] = try database.column("SELECT id FROM usersession WHERE \(isSurplus) AND \(hasApps)")
        for session in known where !shouldStop() {
            do {
                try database.transaction {
                    try database.users.lock(id)
                    try database.sessions.delete(session, of: id)
                }
            } catch let error as DatabaseError where error.kind == .conflict {
                // The account is locked. Its next sign-in brings the sweeper back to it.
                return
            }
        }
    }
}

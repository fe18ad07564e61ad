import Accounts
import FoundationEssentials
import LatchkeyWire
import MariaDB

/// Reads the audit trail.
package struct EventDirectory: AdministrativeService {
    private static let chartDays: Int = 14
    private static let day: TimeInterval = 86_400

    let administrator: Administrator

    /// A page may be short, or even empty, before the end.
    package func newestFirst(_ filter: EventFilter, _ paging: Paging) throws -> Page<AuditEntry> {
        try searching(filter) { search in
            let highest = try paging.number().map { $0 - 1 } ?? .max
            let (found, stoppedAt) = try search.ids(from: 1, to: highest, descending: true, limit: paging.limit + 1)
            let page = Page(found, limit: paging.limit) { String($0) }
            return Page(items: try entries(page.items).reversed(), next: page.next ?? stoppedAt.map(String.init))
        }
    }

    /// For a reader that keeps passing `next`. `hasMore` is false once it has caught up.
    package func oldestFirst(_ filter: EventFilter, _ paging: Paging) throws -> (
        entries: [AuditEntry], next: String, hasMore: Bool
    ) {
        try searching(filter) { search in
            var follower = EventFollower(
                search: search, cursor: try EventCursor(paging.after), limit: paging.limit, now: now)
            let hasMore = try follower.advance()
            return (try entries(follower.found), follower.cursor.description, hasMore)
        }
    }

    /// The last two weeks, oldest first, in days that begin at midnight at the given offset from UTC.
    package func countByDay(utcOffsetMinutes: Int) throws -> [DayCount] {
        try administrator.require(.list)
        guard (-1440...1440).contains(utcOffsetMinutes) else {
            throw Refusal.invalidArgument("utcOffsetMinutes must be from -1440 to 1440.")
        }
        let offset = TimeInterval(utcOffsetMinutes * 60)
        let today = ((now.timeIntervalSince1970 + offset) / Self.day).rounded(.down)
        let firstDay = Date(timeIntervalSince1970: (today - Double(Self.chartDays - 1)) * Self.day)
        let signIn: SQL = "refusal IS NULL AND action = \(Event.Action.signIn)"
        let signIns = try countsByDay(where: signIn, since: firstDay - offset)
        let refusals = try countsByDay(where: "refusal IS NOT NULL", since: firstDay - offset)
        return (0..<Self.chartDays).map { number in
            DayCount(
                day: String((firstDay + Double(number) * Self.day).formatted(.iso8601).prefix(10)),
                signIns: signIns[number] ?? 0, refusals: refusals[number] ?? 0)
        }
    }

    private func countsByDay(where kind: SQL, since start: Date) throws -> [Int: Int] {
        let rows = try database.rows(
            """
            SELECT TIMESTAMPDIFF(DAY, \(start), at) day_number, COUNT(*) FROM event FORCE INDEX (outcome)
            WHERE \(kind) AND at >= \(start) GROUP BY day_number
            """
        ) { (try $0.next(Int.self), try $0.next(Int.self)) }
        return Dictionary(rows, uniquingKeysWith: +)
    }

    private func searching<Result>(_ filter: EventFilter, _ body: (EventSearch) throws -> Result) throws -> Result {
        try administrator.require(.read)
        // The answer hides which administrator acted, and a filter would give that away.
        guard administrator.role != .backend || [nil, administrator.identity.id].contains(filter.actorID) else {
            throw Refusal.forbidden("A backend key may give only its own id as actorId.")
        }
        let subject = try filter.account.map(condition)
        return try database.consistently {
            try body(try EventSearch(filter, about: subject, seenBy: administrator.backend, in: database))
        }
    }

    /// The id of a deleted account is accepted too, since events may have kept it.
    private func condition(for reference: AccountReference) throws -> SQL {
        if let account = try administrator.directory.find(reference).flatMap(database.users.account) {
            try administrator.requireSight(of: account)
            // With both values named, the key `subject` leads straight to a range of ids.
            return "e.user_id = \(account.id) AND e.anonymous IN (FALSE, TRUE)"
        }
        let id = UserID(stored: reference.text)
        guard [.id, .either].contains(reference.reading), try database.retired.contains(id) else {
            throw AdministrationError.notFound(reference)
        }
        return
            "(e.user_id = \(id) OR (e.user_id IS NULL AND e.former_user_id = \(id))) AND e.anonymous IN (FALSE, TRUE)"
    }

    private func entries(_ ids: [Int]) throws -> [AuditEntry] {
        let entries = try AuditEntry.read(ids, from: database)
        return administrator.role == .backend ? entries.map(\.hidingAdministrator) : entries
    }
}

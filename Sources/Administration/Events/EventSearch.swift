import Accounts
import FoundationEssentials
import MariaDB

/// Finds the ids of the events that pass a filter, through the index that suits the filter.
///
/// Make and use it within one `Database.consistently`. A deletion or a sweep moves events from one range to another,
/// and between two statements they could be in neither.
struct EventSearch {
    private static let unindexedReach: Int = 10_000

    /// How many ids one request may look through. It is limited while a backend's events may be among many that
    /// the sweeper has not yet marked.
    let reach: Int
    private let database: Database
    private let condition: SQL
    private let ranges: EventRanges

    init(_ filter: EventFilter, about id: UserID?, onlyManaged: Bool, in database: Database) throws {
        let narrowings: [SQL] = [
            filter.action.map { "e.action = \($0)" },
            filter.isRefused.map { $0 ? "e.refusal IS NOT NULL" : "e.refusal IS NULL" },
            filter.actorID.map { "e.actor_id = \($0)" },
        ].compactMap(\.self)
        let kind: SQL = narrowings.reduce("TRUE") { "\($0) AND \($1)" }
        let subject: SQL = id.map { "(e.user_id = \($0) OR e.former_user_id = \($0))" } ?? "TRUE"
        // The mark only says where to look. What a backend may see is decided by the account itself.
        condition = "\(kind) AND \(subject) AND \(onlyManaged ? EventStore.isOfManagedAccount : "TRUE")"
        self.database = database

        let picksManaged = onlyManaged && id == nil
        let keys: [EventKey]
        if let id {
            keys = [narrowings.isEmpty ? .subject(id) : .kinds(about: id), .kinds(aboutDeleted: id)]
        } else if let actor = filter.actorID {
            keys = [.kinds(byActor: actor)]
        } else if picksManaged {
            keys = [nil, true].map { .kinds(of: filter.action, managed: $0) }
        } else if !narrowings.isEmpty {
            keys = [.kinds(of: filter.action)]
        } else {
            (ranges, reach) = (EventRanges(ranges: [("PRIMARY", "TRUE")]), .max)
            return
        }
        let wanted: SQL = picksManaged ? "\(kind) AND e.of_managed_account IS NOT FALSE" : kind
        ranges = EventRanges(ranges: try keys.flatMap { try $0.ranges(where: wanted, in: database) })
        reach = try picksManaged && database.events.hasUnmarked() ? Self.unindexedReach : .max
    }

    func ids(in range: ClosedRange<Int>, descending: Bool = false, limit: Int) throws -> [Int] {
        try ranges.first(limit, in: range, descending: descending, where: condition, from: database)
    }

    /// The first events in the range, wanted or not, so that the caller sees which ids are missing.
    ///
    /// It stops at the first wanted event beyond `wanted` of them, because the next page would read the rest again.
    func scan(_ range: ClosedRange<Int>, wanted: Int, limit: Int) throws -> (
        events: [(id: Int, at: Date, isWanted: Bool)], isWhole: Bool
    ) {
        var end = range.upperBound
        if range.count > wanted {
            let reachable = range.lowerBound...range.lowerBound + min(range.count - 1, reach)
            end = try ids(in: reachable, limit: wanted + 1).dropFirst(wanted).first ?? end
        }
        let events: [(id: Int, at: Date, isWanted: Bool)] = try database.rows(
            """
            SELECT e.id, e.at, (\(condition)) IS TRUE FROM event e
            WHERE e.id BETWEEN \(range.lowerBound) AND \(end) ORDER BY e.id LIMIT \(limit)
            """
        ) { (id: try $0.next(), at: try $0.next(), isWanted: try $0.next()) }
        return (events, isWhole: end == range.upperBound && events.count < limit)
    }

    /// Zero if there is no event.
    func highestID() throws -> Int {
        try database.value("SELECT id FROM event ORDER BY id DESC LIMIT 1") ?? 0
    }

    /// The id of the latest event from before `time`, or zero.
    func latestID(before time: Date) throws -> Int {
        try database.value("SELECT id FROM event FORCE INDEX (at) WHERE at < \(time) ORDER BY at DESC LIMIT 1") ?? 0
    }
}

import Accounts
import FoundationEssentials
import MariaDB

/// Finds the ids of the events that pass a filter.
///
/// Not every filter has a key. So each query covers a limited range of ids, and a request stops asking after a time.
struct EventSearch {
    private static let idsPerQuery: Int = 50_000
    private static let longestSearch: Duration = .milliseconds(500)

    let highestID: Int
    private let lowestID: Int
    private let database: Database
    private let condition: SQL
    private let deadline: ContinuousClock.Instant = .now + longestSearch

    /// `subject` is a condition on the event `e`.
    init(_ filter: EventFilter, about subject: SQL?, seenBy backend: APIKey?, in database: Database) throws {
        let conditions: [SQL?] = [
            filter.action.map { "e.action = \($0)" },
            filter.isRefused.map { $0 ? "e.refusal IS NOT NULL" : "e.refusal IS NULL" },
            filter.actorID.map { "e.actor_id = \($0)" }, subject, backend.map(Self.isAboutAccount),
            filter.appID.map(Self.concerns), filter.since.map { "e.at >= \($0)" }, filter.until.map { "e.at < \($0)" },
        ]
        condition = conditions.compactMap(\.self).reduce("TRUE") { "\($0) AND \($1)" }
        lowestID = try database.value("SELECT MIN(id) FROM event") ?? 1
        highestID = try database.value("SELECT MAX(id) FROM event") ?? 0
        self.database = database
    }

    /// The events of a site's accounts concern that site too.
    private static func concerns(app id: String) -> SQL {
        """
        (e.app_id = \(id) OR e.former_site_id = \(id)
            OR (EXISTS (SELECT 1 FROM user u WHERE u.site_id = \(id))
                AND (SELECT u.site_id FROM user u WHERE u.id = e.user_id) = \(id)))
        """
    }

    private static func isAboutAccount(of key: APIKey) -> SQL {
        """
        ((e.former_external_id IS NOT NULL AND IFNULL(e.former_site_id, 'default') = \(key.appID))
            OR (SELECT u.site_id FROM user u WHERE u.id = e.user_id AND u.account_external_id IS NOT NULL) = \(key.site.column))
        """
    }

    /// The first matches from `low` to `high`. If time runs out, `stoppedAt` is the last id that was looked at.
    func ids(from low: Int, to high: Int, descending: Bool, limit: Int) throws -> (found: [Int], stoppedAt: Int?) {
        var (low, high, found) = (max(low, lowestID), min(high, highestID), [Int]())
        while low <= high, found.count < limit {
            let start = descending ? max(low, high - Self.idsPerQuery) : low
            let end = min(high, start + Self.idsPerQuery)
            found += try database.column(
                """
                SELECT e.id FROM event e WHERE e.id BETWEEN \(start) AND \(end) AND \(condition)
                ORDER BY e.id \(descending ? "DESC" as SQL : "ASC") LIMIT \(limit - found.count)
                """)
            if descending { high = start - 1 } else { low = end + 1 }
            if low <= high, found.count < limit, .now > deadline { return (found, descending ? start : end) }
        }
        return (found, nil)
    }

    /// The first events in the range, wanted or not, so that the caller sees which ids are missing.
    func scan(_ range: ClosedRange<Int>, limit: Int) throws -> [(id: Int, at: Date, isWanted: Bool)] {
        try database.rows(
            """
            SELECT e.id, e.at, (\(condition)) IS TRUE FROM event e
            WHERE e.id BETWEEN \(range.lowerBound) AND \(range.upperBound) ORDER BY e.id LIMIT \(limit)
            """
        ) { (id: try $0.next(), at: try $0.next(), isWanted: try $0.next()) }
    }

    /// The id of the latest event from before `time`, or zero.
    func latestID(before time: Date) throws -> Int {
        try database.value("SELECT id FROM event FORCE INDEX (at) WHERE at < \(time) ORDER BY at DESC LIMIT 1") ?? 0
    }
}

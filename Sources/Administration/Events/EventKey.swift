import Accounts
import MariaDB

/// Part of a key of `event`, under the name `e`: the entries that have `prefix`, in the order of the other `columns`.
struct EventKey {
    let name: SQL
    let prefix: SQL
    /// All that follow the prefix in the key. Among entries that agree in them, ids ascend.
    let columns: [SQL]

    static func subject(_ id: UserID) -> EventKey {
        EventKey(name: "subject", prefix: "e.user_id = \(id)", columns: ["e.anonymous"])
    }

    static func kinds(about id: UserID) -> EventKey {
        EventKey(name: "subject_kind", prefix: "e.user_id = \(id)", columns: ["e.refusal", "e.action", "e.actor_id"])
    }

    static func kinds(aboutDeleted id: UserID) -> EventKey {
        EventKey(
            name: "former_user_id", prefix: "e.former_user_id = \(id)",
            columns: ["e.refusal", "e.action", "e.actor_id"])
    }

    static func kinds(byActor id: String) -> EventKey {
        EventKey(
            name: "actor_id", prefix: "e.actor_id = \(id)", columns: ["e.refusal", "e.action", "e.of_managed_account"])
    }

    /// Of one action, or of all.
    static func kinds(of action: String?) -> EventKey {
        EventKey(name: "action", prefix: "TRUE", columns: ["e.action", "e.refusal"]).narrowed(to: action)
    }

    /// Nil stands for the events that the sweeper has not yet marked.
    static func kinds(of action: String?, managed: Bool?) -> EventKey {
        EventKey(name: "managed", prefix: "e.of_managed_account <=> \(managed)", columns: ["e.action", "e.refusal"])
            .narrowed(to: action)
    }

    private func narrowed(to value: String?) -> EventKey {
        guard let value else { return self }
        return EventKey(name: name, prefix: "\(prefix) AND \(columns[0]) = \(value)", columns: Array(columns[1...]))
    }

    /// A range for each mix of values that is stored and meets `condition`, which may name only the key's columns.
    /// It jumps through the key, and reads one row of each mix.
    ///
    /// `SELECT DISTINCT` can jump in the same way, but reads the whole key when MariaDB's statistics mislead it.
    func ranges(where condition: SQL, in database: Database) throws -> [EventRanges.IndexRange] {
        var ranges: [EventRanges.IndexRange] = []
        var rest: SQL = "TRUE"
        while var row = try database.rows(
            """
            SELECT (\(condition)) IS TRUE, \(list: columns) FROM event e FORCE INDEX (\(name))
            WHERE \(prefix) AND \(rest) ORDER BY \(list: columns) LIMIT 1
            """
        ).first {
            let isWanted: Bool = try row.next()
            var (same, later): (SQL, [SQL]) = ("TRUE", [])
            for column in columns {
                let value: Value = try row.next()
                // Null comes first in a key.
                later.append(value == .null ? "\(same) AND \(column) IS NOT NULL" : "\(same) AND \(column) > \(value)")
                same = "\(same) AND \(column) <=> \(value)"
            }
            if isWanted { ranges.append((name, "\(prefix) AND \(same)")) }
            rest = "\(anyOf: later)"
        }
        return ranges
    }
}

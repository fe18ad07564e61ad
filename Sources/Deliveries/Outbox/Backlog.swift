import FoundationEssentials
import LatchkeyWire
import MariaDB

/// What the outbox holds for one receiver.
package struct Backlog: Sendable, JSONConvertible {
    package var waiting: Int = 0
    /// Those of the waiting ones that have failed at least once.
    package var failing: Int = 0
    /// Given up in the last week.
    package var abandoned: Int = 0
    package var lastError: String?
    package var lastFailedAt: Date?

    package var isTroubled: Bool { failing + abandoned > 0 }

    /// Such as "3 waiting, 2 of them failing; 1 given up. Last error: It answered 500."
    package var summary: String {
        let counts = "\(waiting) waiting" + (failing > 0 ? ", \(failing) of them failing" : "")
        return counts + (abandoned > 0 ? "; \(abandoned) given up" : "")
            + (lastError.map { ". Last error: \($0)" } ?? "")
    }

    package var json: JSON {
        [
            "waiting": waiting, "failing": failing, "abandoned": abandoned, "lastError": lastError,
            "lastFailedAt": lastFailedAt,
        ]
    }
}

extension Database {
    package func backlog(of receiver: Receiver) throws -> Backlog {
        let condition = DeliveryStore.isFor(receiver)
        var backlog = try backlogs(where: condition)[receiver] ?? Backlog()
        let latest = try first(
            "SELECT error, failed_at FROM delivery WHERE \(condition) AND error IS NOT NULL ORDER BY failed_at DESC LIMIT 1"
        ) { (error: try $0.next(String.self), at: try $0.next(Date.self)) }
        backlog.lastError = latest?.error
        backlog.lastFailedAt = latest?.at
        return backlog
    }

    /// The counts alone.
    func backlogs(where condition: SQL = "TRUE") throws -> [Receiver: Backlog] {
        let counts = try rows(
            """
            SELECT kind, receiver_id, COUNT(IF(state <> 'abandoned', 1, NULL)),
                COUNT(IF(state <> 'abandoned', error, NULL)), COUNT(IF(state = 'abandoned', 1, NULL))
            FROM delivery WHERE \(condition) GROUP BY kind, receiver_id
            """
        ) { row in
            (
                Receiver(try row.next(), id: try row.next()),
                Backlog(waiting: try row.next(), failing: try row.next(), abandoned: try row.next())
            )
        }
        return Dictionary(uniqueKeysWithValues: counts)
    }
}

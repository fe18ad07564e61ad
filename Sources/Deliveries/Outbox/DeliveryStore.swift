import Accounts
import FoundationEssentials
import LatchkeyWire
import MariaDB

/// The sender's side of the `delivery` table. `OutboxWrites` in `Accounts` fills it.
struct DeliveryStore {
    let database: Database

    /// A first attempt is due at once, whatever the clock of the host that stored it said.
    func dueQueues(at now: Date) throws -> [DeliveryQueue] {
        try database.rows(
            "SELECT kind, receiver_id, state, MIN(due_at) FROM delivery GROUP BY kind, receiver_id, state"
        ) {
            row -> DeliveryQueue? in
            let receiver = Receiver(try row.next(), id: try row.next())
            guard let state = DeliveryQueue.State(rawValue: try row.next()) else { return nil }
            let earliest: Date = try row.next()
            return state == .new || earliest <= now ? DeliveryQueue(receiver: receiver, state: state) : nil
        }.compactMap(\.self)
    }

    /// Takes deliveries for one attempt. Each is made due again after that attempt's time limit, so if this pool dies,
    /// another repeats it. Call it inside a transaction.
    func claim(_ count: Int, from queue: DeliveryQueue, at now: Date) throws -> [Delivery] {
        let isDue: SQL = queue.state == .new ? "TRUE" : "due_at <= \(now)"
        // The newest sign-outs go first, since theirs are the sessions that are likely to be in use.
        let isUrgent = queue.receiver.kind == .logout && queue.state == .new
        let order: SQL = isUrgent ? "due_at DESC, event_id DESC, session_id DESC" : "due_at, event_id, session_id"
        let leaseEnd = now + TimeInterval(queue.seconds) + DeliveryLimits.leaseMargin
        let deliveries = try database.rows(
            """
            SELECT event_id, session_id, user_id, attempts + 1, gives_up_at FROM delivery FORCE INDEX (queue)
            WHERE \(Self.isFor(queue.receiver)) AND state = \(queue.state) AND \(isDue)
            ORDER BY \(order) LIMIT \(count) FOR UPDATE SKIP LOCKED
            """
        ) { row in
            Delivery(
                queue: queue, eventID: try row.next(), sessionID: try row.next(), userID: try row.next(),
                attempts: try row.next(), givesUpAt: try row.next(Date?.self) ?? now + DeliveryLimits.retryPeriod,
                leaseEnd: leaseEnd)
        }
        for delivery in deliveries {
            try database.execute(
                """
                UPDATE delivery SET state = 'tried', attempts = \(delivery.attempts), due_at = \(leaseEnd),
                    gives_up_at = \(delivery.givesUpAt)
                WHERE \(Self.isRow(of: delivery))
                """)
        }
        return deliveries
    }

    /// False if the delivery was stored again during the attempt, and so stays. The same goes for `abandon`.
    func delete(_ delivery: Delivery) throws -> Bool {
        try database.execute("DELETE FROM delivery WHERE \(Self.isClaimed(as: delivery))").matchedRows
            == 1
    }

    func postpone(_ delivery: Delivery, after error: String, at now: Date) throws {
        _ = try fail(delivery, with: error, at: now, setting: "due_at = \(now + delivery.pause)")
    }

    func abandon(_ delivery: Delivery, after error: String, at now: Date) throws -> Bool {
        try fail(delivery, with: error, at: now, setting: "state = 'abandoned', due_at = \(now), user_id = NULL")
    }

    /// Forgets what was given up long ago, and brings back retries that a clock which ran ahead put out of reach.
    func tidy(_ receiver: Receiver, at now: Date) throws {
        try database.execute(
            """
            DELETE FROM delivery WHERE \(Self.isFor(receiver)) AND state = 'abandoned'
                AND due_at < \(now - DeliveryLimits.abandonedLife)
            LIMIT 1000
            """)
        try database.execute(
            """
            UPDATE delivery SET due_at = \(now)
            WHERE \(Self.isFor(receiver)) AND state = 'tried' AND due_at > \(now + 10 * DeliveryLimits.longestPause)
            """)
    }

    /// Drops a webhook's oldest deliveries beyond `kept`, and returns how many. Those whose events are gone go first
    /// and do not count: only the latest anonymous refusals are kept, so a flood of them pushes out nothing else.
    func trim(_ receiver: Receiver, keeping kept: Int) throws -> Int {
        try database.execute(
            """
            DELETE FROM delivery WHERE \(Self.isFor(receiver))
                AND NOT EXISTS (SELECT 1 FROM event e WHERE e.id = delivery.event_id)
            """)
        let newestSurplus: Int? = try database.value(
            "SELECT event_id FROM delivery WHERE \(Self.isFor(receiver)) ORDER BY event_id DESC LIMIT 1 OFFSET \(kept)")
        guard let newestSurplus else { return 0 }
        return try database.execute(
            "DELETE FROM delivery WHERE \(Self.isFor(receiver)) AND event_id <= \(newestSurplus)"
        )
        .matchedRows
    }

    static func isFor(_ receiver: Receiver) -> SQL { "kind = \(receiver.kind) AND receiver_id = \(receiver.id)" }

    private static func isRow(of delivery: Delivery) -> SQL {
        "\(isFor(delivery.receiver)) AND event_id = \(delivery.eventID) AND session_id = \(delivery.sessionID)"
    }

    private static func isClaimed(as delivery: Delivery) -> SQL {
        "\(isRow(of: delivery)) AND state = 'tried' AND due_at = \(delivery.leaseEnd)"
    }

    private func fail(_ delivery: Delivery, with error: String, at now: Date, setting change: SQL) throws -> Bool {
        try database.execute(
            """
            UPDATE delivery SET error = \(error.printable.clipped(to: 300)), failed_at = \(now), \(change)
            WHERE \(Self.isClaimed(as: delivery))
            """
        ).matchedRows == 1
    }
}

extension Database {
    var deliveries: DeliveryStore { DeliveryStore(database: self) }
}

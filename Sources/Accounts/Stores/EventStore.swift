import FoundationEssentials
import LatchkeyWire
import MariaDB
import PasskeyVerifier

/// The `event` table.
package struct EventStore {
    /// Clears every column that could tell whose event it was.
    private static let erasure: SQL = """
        user_id = NULL, passkey_id = NULL, detail = NULL, expected = NULL, received = NULL, address = NULL, \
        user_agent = NULL, request_id = NULL, app_id = NULL
        """

    let database: Database

    package func insert(_ events: [Event]) throws { try database.commit(Self.recording(events)) }

    /// The events, and their deliveries to webhooks.
    package static func recording(_ events: [Event]) -> [Write] {
        [inserting(events), OutboxWrites.announcingLastEvents(events.count)]
    }

    /// Whether any program is told of events, by a key or by a webhook.
    func areFollowed() throws -> Bool {
        try database.keys.anyExists() || database.exists("SELECT 1 FROM webhook LIMIT 1")
    }

    private static func inserting(_ events: [Event]) -> Write {
        Write(
            """
            INSERT INTO event (at, action, refusal, anonymous, user_id, passkey_id, detail, expected, received,
                address, user_agent, request_id, actor_kind, actor_id, actor_name, former_user_id, former_username,
                former_external_id, former_site_id, app_id)
            VALUES \(list: events.map(Self.row))
            """)
    }

    private static func row(_ event: Event) -> SQL {
        let fitted: (String?) -> String? = { $0?.printable.clipped(to: 500) }
        let (refusal, caller) = (event.refusal, event.caller)
        let mismatch = refusal?.mismatch
        return """
            (\(event.at), \(event.action), \(refusal?.code), \(event.isAnonymous), \(event.userID), \
            \(event.passkeyID), \(fitted(event.detail ?? refusal?.description)), \(fitted(mismatch?.expected)), \
            \(fitted(mismatch?.received)), \(caller?.address), \(caller?.userAgent), \(caller?.requestID), \
            \(parties(of: event)))
            """
    }

    /// A sign-in has none of these, so it binds no parameters for them.
    private static func parties(of event: Event) -> SQL {
        let (actor, former) = (event.actor, event.former)
        guard actor != nil || former != nil || event.appID != nil else {
            return "NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL"
        }
        return """
            \(actor?.kind), \(actor?.id), \(actor?.name), \(former?.id), \(former?.name), \(former?.externalID), \
            \(former?.site), \(event.appID)
            """
    }

    package func hasDone(_ action: Event.Action, _ id: UserID, since time: Date) throws -> Bool {
        try database.exists(
            """
            SELECT 1 FROM event
            WHERE user_id = \(id) AND anonymous = FALSE AND action = \(action) AND refusal IS NULL AND at >= \(time) LIMIT 1
            """)
    }

    /// Whether the account's newest event, anonymous ones aside, has this action and came after `time`.
    func latest(of id: UserID, is action: Event.Action, after time: Date) throws -> Bool {
        try database.exists(
            """
            SELECT 1 FROM (
                SELECT action, at FROM event WHERE user_id = \(id) AND anonymous = FALSE ORDER BY id DESC LIMIT 1
            ) latest WHERE action = \(action) AND at > \(time)
            """)
    }

    /// Deletes a few of the anonymous events about an account, or about no account, beyond the newest `kept`.
    func trimAnonymous(about id: UserID?, keeping kept: Int) throws {
        let surplus: [Int] = try database.column(
            """
            SELECT id FROM event FORCE INDEX (subject) WHERE user_id <=> \(id) AND anonymous = TRUE
            ORDER BY id DESC LIMIT 16 OFFSET \(kept)
            """)
        if !surplus.isEmpty { try database.execute("DELETE FROM event WHERE id IN (\(set: surplus))") }
    }

    package func hasMore(than count: Int, of id: UserID) throws -> Bool {
        try database.exists("SELECT 1 FROM event WHERE user_id = \(id) AND anonymous = FALSE LIMIT 1 OFFSET \(count)")
    }

    /// Returns how many of the account's events were detached.
    func detach(_ count: Int, from id: UserID, keeping former: FormerAccount?) throws -> Int {
        try database.execute("UPDATE event SET \(Self.detachment(former)) WHERE user_id = \(id) LIMIT \(count)")
            .matchedRows
    }

    func deleteAnonymous(about id: UserID) throws {
        try database.execute("DELETE FROM event WHERE user_id = \(id) AND anonymous = TRUE")
    }

    func detachAll(from id: UserID, keeping former: FormerAccount?) throws {
        try database.execute("UPDATE event SET \(Self.detachment(former)) WHERE user_id = \(id)")
    }

    /// Whether the actor's newest `count` events are all refused administrative calls that came after `time`.
    func areAllRefusals(latest count: Int, by actor: EventActor, after time: Date) throws -> Bool {
        try database.exists(
            """
            SELECT 1 FROM (SELECT action, at FROM event WHERE actor_id = \(actor.id) ORDER BY id DESC LIMIT \(count)) latest
            WHERE action = \(Event.Action.administer) AND at > \(time) HAVING COUNT(*) = \(count)
            """)
    }

    private static func detachment(_ former: FormerAccount?) -> SQL {
        guard let former else { return erasure }
        return """
            user_id = NULL, former_user_id = \(former.id), former_username = \(former.name), \
            former_external_id = \(former.externalID), former_site_id = \(former.site)
            """
    }
}

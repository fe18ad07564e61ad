import Accounts
import FoundationEssentials
import LatchkeyWire
import MariaDB

/// A stored event, as an administrator reads it.
package struct AuditEntry: Sendable {
    package let id: Int
    package let at: Date
    package let action: String
    package let refusal: String?
    package let isAnonymous: Bool
    package let userID: String?
    package let username: String?
    package let externalID: String?
    /// The client id of the app that manages the account.
    package let appID: String?
    /// Nil for an anonymous refusal.
    package private(set) var actor: EventActor?
    package let detail: String?
    package let passkeyName: String?
    package private(set) var address: String?
    package private(set) var userAgent: String?
    package let requestID: String?

    package var isFromNewBrowser: Bool { Event.isFromNewBrowser(action: action, refusal: refusal, detail: detail) }

    /// Reads the view that SQL users read, so that both are told of the same actor.
    package static func read(_ ids: [Int], from database: Database) throws -> [AuditEntry] {
        guard !ids.isEmpty else { return [] }
        return try database.rows(
            """
            SELECT event_id, at, action, refusal, anonymous, user_id, username, external_id,
                (SELECT s.client_id FROM admin_site_events s WHERE s.event_id = admin_events.event_id), actor_kind, actor_id,
                actor_name, detail, passkey_name, address, user_agent, request_id
            FROM admin_events WHERE event_id IN (\(set: ids)) ORDER BY event_id
            """, AuditEntry.init)
    }

    private init(_ row: inout Row) throws {
        id = try row.next()
        at = try row.next()
        action = try row.next()
        refusal = try row.next()
        isAnonymous = try row.next()
        userID = try row.next()
        username = try row.next()
        externalID = try row.next()
        appID = try row.next()
        actor = try EventActor(&row)
        detail = try row.next()
        passkeyName = try row.next()
        address = try row.next(String?.self)?.nonEmpty
        userAgent = try row.next()
        requestID = try row.next()
    }

    /// For a backend key, which may learn nothing about an account that is not managed.
    var hidingAdministrator: AuditEntry {
        guard actor?.kind == .person, actor?.id != userID else { return self }
        var entry = self
        entry.actor = .unnamedPerson
        entry.address = nil
        entry.userAgent = nil
        return entry
    }
}

/// One day of the chart.
package struct DayCount: Sendable {
    /// Such as `2025-01-31`.
    package let day: String
    package let signIns: Int
    package let refusals: Int
}

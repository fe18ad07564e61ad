import FoundationEssentials
import MariaDB
import OAuth

/// The `webhook` table.
package struct WebhookStore {
    private static let select: SQL =
        "SELECT id, url, actions, encrypted_key, created_at, dropped, dropped_at FROM webhook"

    let database: Database

    private static func webhook(_ row: inout Row) throws -> Webhook {
        Webhook(
            id: try row.next(), url: try ReceiverURL(stored: row.next()),
            actions: try row.next(String?.self)?.split(separator: ",").map(String.init) ?? [],
            encryptedKey: try row.next(), createdAt: try row.next(), dropped: try row.next(), droppedAt: try row.next())
    }

    /// Oldest first.
    package func all() throws -> [Webhook] {
        try database.rows("\(Self.select) ORDER BY created_at, id", Self.webhook)
    }

    func find(_ id: String) throws -> Webhook? {
        try database.first("\(Self.select) WHERE id = \(id)", Self.webhook)
    }

    func insert(_ webhook: Webhook) throws {
        let actions = webhook.actions.isEmpty ? nil : webhook.actions.joined(separator: ",")
        try database.execute(
            """
            INSERT INTO webhook (id, url, actions, encrypted_key, created_at)
            VALUES (\(webhook.id), \(webhook.url.description), \(actions), \(webhook.encryptedKey), \(webhook.createdAt))
            """)
    }

    func noteDropped(_ count: Int, of id: String, at now: Date) throws {
        guard count > 0 else { return }
        try database.execute("UPDATE webhook SET dropped = dropped + \(count), dropped_at = \(now) WHERE id = \(id)")
    }

    /// The sender discards what still waits for it.
    func delete(_ id: String) throws {
        try database.execute("DELETE FROM webhook WHERE id = \(id)")
    }
}

extension Database {
    package var webhooks: WebhookStore { WebhookStore(database: self) }
}

import FoundationEssentials
import MariaDB
import PasskeyVerifier

/// The `userticket` table. A foreign key removes a ticket with its passkey.
struct TicketStore {
    let database: Database

    func insert(
        _ secret: TicketSecret, for owner: UserID, passkeyID: Int, userVerified: Bool, _ context: TicketContext,
        at now: Date
    ) throws {
        try database.execute(
            """
            INSERT INTO userticket (secret_hash, user_id, passkey_id, context_hash, user_verified, created_at, expires_at)
            VALUES (\(secret.hash), \(owner), \(passkeyID), \(context.hash), \(userVerified), \(now),
                \(now + Limits.ticketLife))
            """)
    }

    /// Nil if the ticket was never issued, has been spent, has expired or is another site's.
    func live(_ secret: TicketSecret, of site: SiteID?, at now: Date) throws -> Ticket? {
        try database.first(
            """
            SELECT \(Account.columns), c.credential_id, t.user_verified, t.created_at, t.passkey_id, t.context_hash
            FROM userticket t JOIN usercredential c ON c.id = t.passkey_id JOIN user u ON u.id = t.user_id
            WHERE t.secret_hash = \(secret.hash) AND t.expires_at > \(now) AND u.site_id = \(site.column)
            """
        ) { row in
            Ticket(
                account: try Account(&row), credentialID: try row.next(), userVerified: try row.next(),
                createdAt: try row.next(), passkeyID: try row.next(), contextHash: try row.next())
        }
    }

    /// False if it was already gone.
    func delete(_ secret: TicketSecret) throws -> Bool {
        try database.execute("DELETE FROM userticket WHERE secret_hash = \(secret.hash)").matchedRows == 1
    }

    func deleteAll(of id: UserID) throws {
        try database.execute("DELETE FROM userticket WHERE user_id = \(id)")
    }
}

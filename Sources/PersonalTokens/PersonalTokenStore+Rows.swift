import Accounts
import FoundationEssentials
import LatchkeyProtocol
import LatchkeyWire
import MariaDB
import OAuth

extension PersonalTokenStore {
    /// False unless the app takes tokens.
    func insert(_ token: OpaqueToken, _ order: TokenOrder, of owner: UserID, at now: Date) throws -> Bool {
        try database.execute(
            """
            INSERT INTO personaltoken (id, user_id, tokens_term, secret_hash, name, created_at, expires_at)
            SELECT \(token.id), \(owner), tokens_term, \(token.hash), \(order.name), \(now), \(now + order.life)
            FROM app WHERE id = \(order.appID) AND tokens_term IS NOT NULL
            """
        ).matchedRows == 1
    }

    /// The tokens that would work now and that meet a condition on `t`, newest first.
    func live(where condition: SQL, at now: Date, limit: Int) throws -> [TokenInfo] {
        try database.rows(
            """
            SELECT t.id, t.user_id, t.name, a.id, a.name, t.created_at, t.expires_at, t.last_used_at
            FROM personaltoken t STRAIGHT_JOIN app a ON a.tokens_term = t.tokens_term
            WHERE t.expires_at > \(now) AND \(condition) ORDER BY t.id DESC LIMIT \(limit)
            """
        ) { row in
            TokenInfo(
                id: Hex.encode(try row.next([UInt8].self)), userId: try row.next(), name: try row.next(),
                clientId: try row.next(), appName: try row.next(), createdAt: try row.next(),
                expiresAt: try row.next(), lastUsedAt: try row.next())
        }
    }

    /// Deletes the account's dead tokens first, so that the limit on live ones also bounds what it stores.
    func countLive(of owner: UserID, at now: Date) throws -> Int {
        try database.execute(
            """
            DELETE FROM personaltoken WHERE user_id = \(owner) AND (expires_at <= \(now)
                OR NOT EXISTS (SELECT 1 FROM app a WHERE a.tokens_term = personaltoken.tokens_term))
            """)
        return try database.value("SELECT COUNT(*) FROM personaltoken WHERE user_id = \(owner)") ?? 0
    }

    func noteUse(of id: [UInt8], at now: Date) throws {
        try database.execute("UPDATE personaltoken SET last_used_at = \(now) WHERE id = \(id)")
    }

    func delete(_ id: [UInt8]) throws {
        try database.execute("DELETE FROM personaltoken WHERE id = \(id)")
    }
}

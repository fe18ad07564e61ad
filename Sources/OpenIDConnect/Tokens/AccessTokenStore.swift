import Accounts
import FoundationEssentials
import MariaDB
import OAuth

/// A row of `apptoken` with all that decides whether it works. No secret or time has been checked yet.
struct StoredAccessToken: Sendable {
    let id: [UInt8]
    let hash: [UInt8]
    let scopes: Scopes
    let expiresAt: Date
    let appID: String
    let appGroups: [String]
    let session: BackingSession

    static let lookup: SharedLookup<[UInt8]> = SharedLookup { ids in
        """
        SELECT t.id, t.token_hash, t.scopes, t.expires_at, a.id, a.group_names, \(BackingSession.columns)
        FROM apptoken t STRAIGHT_JOIN appauthorization z ON z.id = t.authorization_id
        STRAIGHT_JOIN app a ON a.id = z.app_id \(BackingSession.joins)
        WHERE t.id IN (\(list: ids))
        """
    }

    init?(_ rows: [Row]) throws {
        guard var row = rows.first else { return nil }
        id = try row.next()
        hash = try row.next()
        scopes = try row.next()
        expiresAt = try row.next()
        appID = try row.next()
        appGroups = try row.next(String.self).split(separator: ",").map(String.init)
        session = try BackingSession(&row, of: rows)
    }
}

/// The `apptoken` table.
struct AccessTokenStore {
    let database: Database

    func insert(_ token: OpaqueToken, of authorizationID: [UInt8], scopes: Scopes, expiresAt: Date) throws {
        try database.execute(
            """
            INSERT INTO apptoken (id, authorization_id, token_hash, scopes, expires_at)
            VALUES (\(token.id), \(authorizationID), \(token.hash), \(scopes), \(expiresAt))
            """)
    }

    func delete(_ id: [UInt8]) throws {
        try database.execute("DELETE FROM apptoken WHERE id = \(id)")
    }

    /// Deletes a few of an authorization's oldest tokens, beyond the newest `kept`.
    func trim(of authorizationID: [UInt8], keeping kept: Int) throws {
        let surplus: [[UInt8]] = try database.column(
            "SELECT id FROM apptoken WHERE authorization_id = \(authorizationID) ORDER BY id DESC LIMIT 4 OFFSET \(kept)"
        )
        for id in surplus { try delete(id) }
    }
}

extension Database {
    var accessTokens: AccessTokenStore { AccessTokenStore(database: self) }
}

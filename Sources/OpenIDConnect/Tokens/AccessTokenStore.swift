import Accounts
import Apps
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
    let appClaims: [GroupClaim]
    let session: BackingSession

    static let lookup: SharedLookup<[UInt8]> = SharedLookup { ids in
        """
        SELECT t.id, t.token_hash, t.scopes, t.expires_at, a.id, a.group_names, a.claims, \(BackingSession.columns)
        FROM apptoken t STRAIGHT_JOIN appauthorization z ON z.id = t.authorization_id
        \(BackingSession.joins)
        WHERE t.id IN (\(set: ids))
        """
    }

    init?(_ rows: [Row]) throws {
        guard var row = rows.first else { return nil }
        id = try row.next()
        hash = try row.next()
        scopes = try row.next()
        expiresAt = try row.next()
        appID = try row.next()
        appGroups = AppStore.groups(in: try row.next())
        appClaims = try [GroupClaim](column: row.next())
        session = try BackingSession(&row, of: rows)
    }
}

/// The `apptoken` table.
struct AccessTokenStore {
    let database: Database

    static func inserting(_ grants: [NewTokens]) -> Write {
        let rows = grants.map { grant -> SQL in
            let (token, authorization) = (grant.tokens.access, grant.authorization)
            return """
                (\(token.id), \(authorization.id), \(authorization.holder.value), \(token.hash), \
                \(grant.tokens.scopes), \(grant.issuedAt + ProviderLimits.tokenLife))
                """
        }
        return Write(
            "INSERT INTO apptoken (id, authorization_id, holder, token_hash, scopes, expires_at) VALUES \(list: rows)")
    }

    func makeRoom(for holders: [Holder]) throws {
        try Holder.makeRoom(
            for: holders, in: "apptoken", where: "TRUE", by: "id DESC", limit: ProviderLimits.accessTokens, of: database
        )
    }

    func delete(_ id: [UInt8]) throws {
        try database.execute("DELETE FROM apptoken WHERE id = \(id)")
    }
}

extension Database {
    var accessTokens: AccessTokenStore { AccessTokenStore(database: self) }
}

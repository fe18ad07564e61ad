import FoundationEssentials
import MariaDB
import WireFormats

/// A one-time secret that is still good: an invitation, a link for another device, or a recovery code.
package struct Grant: Sendable {
    package enum Kind: String, Sendable, SQLValue, CaseIterable {
        case invitation, link, recovery
    }

    let id: Int
    package let kind: Kind
    let userID: UserID?
    let sessionID: SessionID?
    package let invitedUsername: String?
    let invitedGroups: [String]
}

extension Accounts {
    /// What a grant is for, so that a page can name the account. It spends nothing: mail scanners open links.
    package func describeGrant(_ secret: String, by client: Client) throws -> (grant: Grant, account: Account?) {
        try attempt(.readGrant, by: client) { _ in
            let grant = try grant(secret, ofKinds: Grant.Kind.allCases)
            return (grant, try grant.userID.flatMap(account))
        }
    }

    func grant(_ secret: String, ofKinds kinds: [Grant.Kind]) throws -> Grant {
        let grant = try liveGrant(
            where: "g.secret_hash = \(GrantSecret.hash(of: secret.clipped(to: Limits.typedLength)))")
        guard kinds.contains(grant.kind) else { throw Refusal.invalidGrant }
        return grant
    }

    /// Belongs in the transaction that stores the passkey. Of two that race, one deletes the row.
    func spendGrant(_ id: Int) throws -> Grant {
        let grant = try liveGrant(where: "g.id = \(id)")
        guard try database.execute("DELETE FROM usergrant WHERE id = \(id)").matchedRows == 1 else {
            throw Refusal.invalidGrant
        }
        return grant
    }

    func insertGrant(
        _ kind: Grant.Kind, secret: String, for userID: UserID?, from sessionID: SessionID? = nil, expiresAt: Date?,
        invitedUsername: Username? = nil, invitedGroups: [String] = []
    ) throws {
        try database.execute(
            """
            INSERT INTO usergrant (secret_hash, kind, user_id, session_id, invited_username, invited_groups,
                created_at, expires_at)
            VALUES (\(GrantSecret.hash(of: secret)), \(kind), \(userID), \(sessionID), \(invitedUsername?.text),
                \(invitedGroups.isEmpty ? nil : invitedGroups.joined(separator: ",")), \(now), \(expiresAt))
            """)
    }

    private func liveGrant(where condition: SQL) throws -> Grant {
        let grant = try database.first(
            """
            SELECT g.id, g.kind, g.user_id, g.session_id, g.invited_username, g.invited_groups
            FROM usergrant g LEFT JOIN user u ON u.id = g.user_id LEFT JOIN usersession s ON s.id = g.session_id
            WHERE \(condition) AND (g.expires_at IS NULL OR g.expires_at > \(now))
                AND (g.user_id IS NULL OR NOT u.disabled) AND (g.session_id IS NULL OR \(sessionIsLive))
            """
        ) { row in
            Grant(
                id: try row.next(), kind: try row.next(), userID: try row.next(), sessionID: try row.next(),
                invitedUsername: try row.next(),
                invitedGroups: try row.next(String?.self)?.split(separator: ",").map(String.init) ?? [])
        }
        guard let grant else { throw Refusal.invalidGrant }
        return grant
    }
}

import Accounts
import FoundationEssentials
import LatchkeyWire
import MariaDB
import OAuth

/// Whoever has shown a live personal token at its own app. It is no `Session`, so only the gate can use it.
package struct TokenHolder: Visitor {
    package let tokenID: String
    package let appOrigin: String
    /// With commas between them.
    package let appGroups: String
    package let account: Account
    package let groups: [String]

    package func wasChecked(since _: Date) -> Bool { false }
}

/// Finds the holder of a token with one read, which the requests of a batch share. No request waits for a write.
package struct TokenCheck: Service {
    /// One row for each of the account's groups.
    private static let lookup: SharedLookup<[UInt8]> = SharedLookup { ids in
        """
        SELECT t.id, t.secret_hash, t.expires_at, t.last_used_at, a.id, a.gate_host, a.gate_origin, a.group_names,
            \(Account.columns), g.name
        FROM personaltoken t STRAIGHT_JOIN app a ON a.tokens_term = t.tokens_term AND a.gate_host IS NOT NULL
        STRAIGHT_JOIN user u ON u.id = t.user_id AND NOT u.disabled AND u.site_id = ''
        LEFT JOIN usergroup g ON g.user_id = u.id
        WHERE t.id IN (\(set: ids))
        """
    }

    package let work: Work

    package init(work: Work) { self.work = work }

    package func announce(_ token: OpaqueToken) { work.announce(token.id, to: Self.lookup) }

    /// `isAsked` says whether the app with that client id and host is the one that the request is for.
    package func holder(of token: OpaqueToken, at isAsked: (_ id: String, _ host: String) -> Bool) throws
        -> TokenHolder?
    {
        let rows = try work.rows(for: token.id, in: Self.lookup)
        guard var row = rows.first else { return nil }
        let id: [UInt8] = try row.next()
        let hash: [UInt8] = try row.next()
        let expiresAt: Date = try row.next()
        let lastUsedAt: Date? = try row.next()
        let appID: String = try row.next()
        let host: String = try row.next()
        guard token.matches(hash), now < expiresAt, isAsked(appID, host) else { return nil }

        let holder = TokenHolder(
            tokenID: Hex.encode(id), appOrigin: try row.next(), appGroups: try row.next(), account: try Account(&row),
            groups: rows.compactMap { $0.values.last.flatMap { String(sqlValue: $0) } }.sorted())
        if lastUsedAt ?? .distantPast < now - 60 {
            work.noteLater(about: "use of token \(holder.tokenID)") { [now] in
                try $0.personalTokens.noteUse(of: id, at: now)
            }
        }
        return holder
    }
}

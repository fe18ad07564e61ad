import FoundationEssentials
import MariaDB

/// What a request shows for a session.
package enum SessionProof: Sendable {
    /// Opens only a session that has no cookie.
    case token(SessionSecret)
    case cookie(SessionSecret, token: SessionSecret?)
    case gateCookie(SessionSecret)

    fileprivate var sessionID: SessionID {
        switch self {
        case .token(let secret), .cookie(let secret, _), .gateCookie(let secret): secret.sessionID
        }
    }
}

/// A live session of an enabled account, whose secret this request has shown.
package struct Session: Sendable {
    package let id: SessionID
    package let account: Account
    /// In alphabetical order.
    package let groups: [String]
    let mode: SessionMode
    let passkeyID: Int?
    let isFromBrowser: Bool
    let checkedAt: Date
    fileprivate let createdAt: Date
    fileprivate let lastSeenAt: Date

    /// A row for each of the account's groups, or one if it has none.
    static func select(_ ids: [Value]) -> SQL {
        """
        SELECT s.id, g.name, s.token_hash, s.cookie_hash, s.gate_hash, s.passkey_id, s.from_browser, s.checked_at,
            s.created_at, s.last_seen_at, \(Account.columns)
        FROM usersession s STRAIGHT_JOIN user u ON u.id = s.user_id LEFT JOIN usergroup g ON g.user_id = u.id
        WHERE s.id IN (\(list: ids)) AND NOT u.disabled
        """
    }

    fileprivate init?(_ rows: [Row], proof: SessionProof) throws {
        var rows = rows
        groups = try rows.indices.compactMap { try rows[$0].next(String?.self) }.sorted()
        guard var row = rows.first else { return nil }
        let (token, cookie, gate): ([UInt8], [UInt8]?, [UInt8]?) = (try row.next(), try row.next(), try row.next())
        let isProven =
            switch proof {
            case .token(let secret): cookie == nil && secret.matches(token)
            case .cookie(let secret, let bearer): secret.matches(cookie) && bearer?.matches(token) ?? true
            case .gateCookie(let secret): secret.matches(gate)
            }
        guard isProven else { return nil }
        (id, mode) = (proof.sessionID, cookie == nil ? .token : .cookie)
        (passkeyID, isFromBrowser) = (try row.next(), try row.next())
        (checkedAt, createdAt, lastSeenAt) = (try row.next(), try row.next(), try row.next())
        account = try Account(&row)
    }
}

extension Accounts {
    /// Asks the database every time, which is what makes revocation immediate.
    package func session(_ proof: SessionProof) throws -> Session? {
        let rows = try realm.sessions.rows(for: proof.sessionID, orAloneOn: database)
        guard let session = try Session(rows, proof: proof),
            session.createdAt > earliestLive.createdAt, session.lastSeenAt > earliestLive.lastSeenAt
        else { return nil }
        try noteSeen(session)
        return session
    }

    /// For a query that calls the `usersession` table `s`.
    var sessionIsLive: SQL {
        "s.created_at > \(earliestLive.createdAt) AND s.last_seen_at > \(earliestLive.lastSeenAt)"
    }

    /// Worked out from the settings, so that a lifetime that is shortened holds for existing sessions too.
    var earliestLive: (createdAt: Date, lastSeenAt: Date) {
        (now - policy.lifetimes.session, now - policy.lifetimes.idleSession)
    }

    func requireFresh(_ session: Session) throws(Refusal) {
        guard now < session.checkedAt + policy.lifetimes.freshness else { throw .freshCheckRequired }
    }

    /// Writes at most once a minute, so that reading stays reading.
    private func noteSeen(_ session: Session) throws {
        let due = now - min(60, policy.lifetimes.idleSession / 10)
        guard session.lastSeenAt < due else { return }
        try database.execute(
            "UPDATE usersession SET last_seen_at = \(now) WHERE id = \(session.id) AND last_seen_at < \(due)")
    }
}

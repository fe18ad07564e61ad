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
    let mode: SessionMode
    let passkeyID: Int?
    let isFromBrowser: Bool
    let checkedAt: Date
    fileprivate let lastSeenAt: Date

    fileprivate static let columns: SQL = """
        s.token_hash, s.cookie_hash, s.gate_hash, s.passkey_id, s.from_browser, s.checked_at, s.last_seen_at, \
        \(Account.columns)
        """

    fileprivate init?(_ row: inout Row, proof: SessionProof) throws {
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
        (checkedAt, lastSeenAt) = (try row.next(), try row.next())
        account = try Account(&row)
    }
}

extension Accounts {
    /// Asks the database every time, which is what makes revocation immediate.
    package func session(_ proof: SessionProof) throws -> Session? {
        let found = try database.first(
            """
            SELECT \(Session.columns) FROM usersession s JOIN user u ON u.id = s.user_id
            WHERE s.id = \(proof.sessionID) AND \(sessionIsLive) AND NOT u.disabled
            """
        ) { try Session(&$0, proof: proof) }
        return try (found ?? nil).map(noteSeen)
    }

    /// The same, with the account's groups from the same query.
    package func member(_ proof: SessionProof) throws -> Member? {
        let rows = try database.rows(
            """
            SELECT g.name, \(Session.columns) FROM usersession s JOIN user u ON u.id = s.user_id
            LEFT JOIN usergroup g ON g.user_id = u.id
            WHERE s.id = \(proof.sessionID) AND \(sessionIsLive) AND NOT u.disabled
            """
        ) { (group: try $0.next(String?.self), rest: $0) }
        guard var row = rows.first?.rest, let session = try Session(&row, proof: proof) else { return nil }
        return Member(session: try noteSeen(session), groups: rows.compactMap(\.group).sorted())
    }

    /// For a query that calls the `usersession` table `s`. A lifetime that is shortened holds for existing sessions.
    var sessionIsLive: SQL {
        "s.created_at > \(now - policy.lifetimes.session) AND s.last_seen_at > \(now - policy.lifetimes.idleSession)"
    }

    func requireFresh(_ session: Session) throws(Refusal) {
        guard now < session.checkedAt + policy.lifetimes.freshness else { throw .freshCheckRequired }
    }

    /// Writes at most once a minute, so that reading stays reading.
    private func noteSeen(_ session: Session) throws -> Session {
        let due = now - min(60, policy.lifetimes.idleSession / 10)
        guard session.lastSeenAt < due else { return session }
        try database.execute(
            "UPDATE usersession SET last_seen_at = \(now) WHERE id = \(session.id) AND last_seen_at < \(due)")
        return session
    }
}

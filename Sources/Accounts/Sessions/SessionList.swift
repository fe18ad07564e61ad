import FoundationEssentials
import MariaDB

/// A session as its owner sees it in a list.
package struct SessionSummary: Sendable {
    package let id: SessionID
    package let createdAt: Date
    package let lastSeenAt: Date
    package let address: String
    package let userAgent: String
}

extension Accounts {
    /// Newest first. There may be more than the limit until the next sweep, and twice the limit are listed.
    package func sessions(of id: UserID) throws -> [SessionSummary] {
        try database.rows(
            """
            SELECT s.id, s.created_at, s.last_seen_at, s.address, s.user_agent FROM usersession s
            WHERE s.user_id = \(id) AND \(sessionIsLive) ORDER BY s.id DESC LIMIT \(Limits.sessionsPerAccount * 2)
            """
        ) {
            SessionSummary(
                id: try $0.next(), createdAt: try $0.next(), lastSeenAt: try $0.next(), address: try $0.next(),
                userAgent: try $0.next())
        }
    }

    package func signOut(_ session: Session, by client: Client) throws {
        try change(.signOut, in: session, by: client) { _ in
            _ = try database.execute("DELETE FROM usersession WHERE id = \(session.id)")
        }
    }

    package func revokeSession(_ id: SessionID, in session: Session, by client: Client) throws {
        try change(.revokeSession, in: session, by: client) { event in
            let result = try database.execute(
                "DELETE FROM usersession WHERE id = \(id) AND user_id = \(session.account.id)")
            guard result.matchedRows == 1 else { throw Refusal.unknownSession }
            event.detail = id.description
        }
    }

    package func revokeSessions(otherThan session: Session, by client: Client) throws {
        try change(.revokeSession, in: session, by: client) { event in
            let result = try database.execute(
                "DELETE FROM usersession WHERE user_id = \(session.account.id) AND id <> \(session.id)")
            event.detail = "\(result.matchedRows) others"
        }
    }

    /// For an account that the transaction has locked. Returns how many sessions there were.
    @discardableResult
    func endSessionsAndLinks(of id: UserID) throws -> Int {
        try database.execute("DELETE FROM usergrant WHERE user_id = \(id) AND kind = 'link'")
        return try database.execute("DELETE FROM usersession WHERE user_id = \(id)").matchedRows
    }
}

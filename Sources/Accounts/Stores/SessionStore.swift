import FoundationEssentials
import MariaDB

/// The parts of a query that reads sessions, for one that calls the `usersession` table `s`. It gives a row for each of
/// the account's groups, or one row if it has none.
package enum SessionRows {
    /// These come last. A caller takes its own columns from the first row, and hands on the rows as they then are.
    package static let columns: SQL = """
        s.id, s.token_hash, s.cookie_hash, s.passkey_id, s.from_browser, s.first_origin, s.checked_at, s.created_at,
        s.last_seen_at, s.device_term IS NOT NULL, \(Account.columns), g.name
        """
    /// A site's account has no session, whatever the table holds.
    package static let joins: SQL = """
        STRAIGHT_JOIN user u ON u.id = s.user_id AND NOT u.disabled AND u.site_id = ''
        LEFT JOIN usergroup g ON g.user_id = u.id
        """
}

/// A row of `usersession` with its enabled account, before any secret or time has been checked.
struct StoredSession {
    let id: SessionID
    let tokenHash: [UInt8]
    /// Nil for a token session.
    let cookieHash: [UInt8]?
    let passkeyID: Int?
    let isFromBrowser: Bool
    let firstOrigin: String?
    let checkedAt: Date
    let createdAt: Date
    let lastSeenAt: Date
    /// Whether it is a `DeviceSession`'s row.
    let isForOneApp: Bool
    let account: Account
    let groups: [String]

    static let lookup: SharedLookup<SessionID> = SharedLookup { ids in
        "SELECT \(SessionRows.columns) FROM usersession s \(SessionRows.joins) WHERE s.id IN (\(set: ids))"
    }

    init?(_ rows: [Row]) throws {
        guard var row = rows.first else { return nil }
        id = try row.next()
        tokenHash = try row.next()
        cookieHash = try row.next()
        passkeyID = try row.next()
        isFromBrowser = try row.next()
        firstOrigin = try row.next()
        checkedAt = try row.next()
        createdAt = try row.next()
        lastSeenAt = try row.next()
        isForOneApp = try row.next()
        account = try Account(&row)
        groups = rows.compactMap { $0.values.last.flatMap { String(sqlValue: $0) } }.sorted()
    }
}

extension SessionCutoff {
    /// `admits`, for a query that calls the `usersession` table `s`.
    package var condition: SQL {
        """
        s.created_at > \(createdAt) AND s.last_seen_at > \(lastSeenAt) AND (s.device_term IS NULL
            OR s.created_at > \(deviceCreatedAt) AND EXISTS (SELECT 1 FROM app WHERE device_term = s.device_term))
        """
    }
}

/// The `usersession` table.
package struct SessionStore {
    let database: Database

    func insert(_ sessions: [NewSession]) throws { try database.execute([Self.inserting(sessions)]) }

    static func inserting(_ sessions: [NewSession]) -> Write {
        Write(
            """
            INSERT INTO usersession (id, user_id, passkey_id, token_hash, cookie_hash, from_browser,
                created_at, checked_at, last_seen_at, address, user_agent, first_origin)
            VALUES \(list: sessions.map(Self.row))
            """)
    }

    private static func row(_ session: NewSession) -> SQL {
        let (signedIn, caller, now) = (session.signedIn, session.caller, session.createdAt)
        return """
            (\(signedIn.token.sessionID), \(signedIn.account.id), \(session.passkeyID), \(signedIn.token.hash), \
            \(signedIn.cookie?.hash), \(caller.isBrowser), \(now), \(now), \
            \(now), \(caller.address), \(caller.userAgent), \(session.firstOrigin))
            """
    }

    /// For a test session, which no passkey started.
    func insertWithoutPasskey(
        _ token: SessionSecret, cookie: SessionSecret?, for id: UserID, by caller: Caller, at now: Date
    ) throws {
        try database.execute(
            """
            INSERT INTO usersession (id, user_id, token_hash, cookie_hash, from_browser, created_at, checked_at,
                last_seen_at, address, user_agent)
            VALUES (\(token.sessionID), \(id), \(token.hash), \(cookie?.hash), \(cookie != nil), \(now), \(now), \(now),
                \(caller.address), \(caller.userAgent))
            """)
    }

    func owner(ofCookie cookie: SessionSecret) throws -> UserID? {
        try database.value(
            "SELECT user_id FROM usersession WHERE id = \(cookie.sessionID) AND cookie_hash = \(cookie.hash)")
    }

    package func exists(_ id: SessionID) throws -> Bool {
        try database.exists("SELECT 1 FROM usersession WHERE id = \(id)")
    }

    /// Newest first.
    func summaries(of id: UserID, liveBy cutoff: SessionCutoff, limit: Int) throws -> [SessionSummary] {
        try database.rows(
            """
            SELECT s.id, s.created_at, s.last_seen_at, s.address, s.user_agent, a.name
            FROM usersession s LEFT JOIN app a ON a.device_term = s.device_term
            WHERE s.user_id = \(id) AND \(cutoff.condition) ORDER BY s.id DESC LIMIT \(limit)
            """
        ) { row in
            SessionSummary(
                id: try row.next(), createdAt: try row.next(), lastSeenAt: try row.next(), address: try row.next(),
                userAgent: try row.next(), onlyApp: try row.next())
        }
    }

    func noteSeen(_ ids: [SessionID], at now: Date) throws {
        try database.execute(
            "UPDATE usersession SET last_seen_at = GREATEST(last_seen_at, \(now)) WHERE id IN (\(set: ids))")
    }

    func noteChecked(_ id: SessionID, at now: Date) throws {
        try database.execute("UPDATE usersession SET checked_at = \(now) WHERE id = \(id)")
    }

    /// Lets a session outlive the passkey that started it.
    func detach(_ id: SessionID, fromPasskey passkeyID: Int) throws {
        try database.execute("UPDATE usersession SET passkey_id = NULL WHERE id = \(id) AND passkey_id = \(passkeyID)")
    }

    /// Has the apps that it signed in to told, as `deleteAll` does. False if the account has no such session.
    @discardableResult
    package func delete(_ id: SessionID, of owner: UserID) throws -> Bool {
        guard try database.execute("DELETE FROM usersession WHERE id = \(id) AND user_id = \(owner)").matchedRows == 1
        else { return false }
        try database.appSessions.tellApps(of: .one(id))
        return true
    }

    /// Returns how many there were.
    func deleteAll(of owner: UserID, except kept: SessionID? = nil) throws -> Int {
        let deleted = try database.execute("DELETE FROM usersession WHERE user_id = \(owner) AND NOT id <=> \(kept)")
        try database.appSessions.tellApps(of: .gone(of: owner))
        return deleted.matchedRows
    }

    /// Deletes the sessions that have outlived their passkey.
    package func deleteDetached(of owner: UserID, except kept: SessionID?) throws {
        try database.execute(
            "DELETE FROM usersession WHERE user_id = \(owner) AND passkey_id IS NULL AND NOT id <=> \(kept)")
    }
}

import FoundationEssentials
import MariaDB

/// The `appsession` table: which sessions have signed in to which apps.
package struct AppSessionStore {
    /// `Account.isAdmitted`, for the account of `p` and the app `a`.
    private static let isAdmitted: SQL = """
        (\(isAppGroup("'*'"))
            AND EXISTS (SELECT 1 FROM user u WHERE u.id = p.user_id AND u.account_external_id IS NULL)
        OR EXISTS (SELECT 1 FROM usergroup g WHERE g.user_id = p.user_id AND \(isAppGroup("g.name"))))
        """
    private static let isUntold: SQL = "(p.logout IS NULL OR p.logout IN ('failed', 'unsupported'))"

    let database: Database

    /// Has the apps told. Call it in the transaction of the change that ends the sessions, with their account locked.
    package func tellApps(of ended: EndedSessions) throws {
        let condition: SQL =
            switch ended {
            case .everyones: Self.isUntold
            case .one(let id): "p.session_id = \(id)"
            case .gone(let id):
                """
                p.user_id = \(id) AND \(Self.isUntold) AND NOT EXISTS (SELECT 1 FROM usersession s WHERE s.id = p.session_id)
                """
            case .all(let id): "p.user_id = \(id)"
            case .outside(let groups, let id):
                "p.user_id = \(id) AND \(anyOf: groups.map { Self.isAppGroup("\($0)") }) AND NOT \(Self.isAdmitted)"
            case .excluded(let appID): "p.app_id = \(appID) AND \(Self.isUntold) AND NOT \(Self.isAdmitted)"
            }
        try database.execute(OutboxWrites.loggingOut(where: condition))
    }

    /// Compares bytes, since case and accents count in a group's name.
    private static func isAppGroup(_ name: SQL) -> SQL {
        "FIND_IN_SET(CAST(\(name) AS BINARY), CAST(a.group_names AS BINARY))"
    }

    /// Leaves out those whose session has signed in to the app after `time`, unless that has been ended.
    func unrecorded(_ signIns: [AppSignIn], since time: Date) throws -> [AppSignIn] {
        let keys: [SQL] = signIns.map { "session_id = \($0.session) AND app_id = \($0.appID)" }
        let recent = try database.rows(
            """
            SELECT session_id, app_id FROM appsession FORCE INDEX (PRIMARY)
            WHERE \(anyOf: keys) AND signed_in_at > \(time) AND logout IS NULL
            """
        ) { (session: try $0.next(SessionID.self), appID: try $0.next(String.self)) }
        return signIns.filter { signIn in !recent.contains { $0 == (signIn.session, signIn.appID) } }
    }

    func store(_ signIns: [AppSignIn], at now: Date) throws {
        let rows: [SQL] = signIns.map { "(\($0.session), \($0.appID), \($0.owner), \(now))" }
        try database.execute(
            """
            INSERT INTO appsession (session_id, app_id, user_id, signed_in_at) VALUES \(list: rows)
            ON DUPLICATE KEY UPDATE signed_in_at = VALUES(signed_in_at), logout = NULL
            """)
    }

    func owners(among ids: [UserID], ofMoreThan rows: Int) throws -> [UserID] {
        try database.column(
            "SELECT user_id FROM appsession WHERE user_id IN (\(set: ids)) GROUP BY user_id HAVING COUNT(*) > \(rows)")
    }

    /// How many rows the account has for each app.
    func counts(of id: UserID) throws -> [(appID: String, count: Int)] {
        try database.rows("SELECT app_id, COUNT(*) FROM appsession WHERE user_id = \(id) GROUP BY app_id") {
            (appID: try $0.next(), count: try $0.next())
        }
    }

    /// Deletes the account's oldest row for an app, and has the app told of it.
    func dropOldest(of id: UserID, at appID: String) throws {
        let oldest: SessionID? = try database.value(
            "SELECT session_id FROM appsession WHERE user_id = \(id) AND app_id = \(appID) ORDER BY signed_in_at LIMIT 1"
        )
        let isOldest: SQL = "p.session_id = \(oldest) AND p.app_id = \(appID)"
        try database.execute(
            OutboxWrites.loggingOut(where: "\(isOldest) AND \(Self.isUntold)")
                + [Write("DELETE p FROM appsession p WHERE \(isOldest)")])
    }

    func waitingLogouts(of id: UserID) throws -> Int {
        try database.value("SELECT COUNT(*) FROM delivery WHERE user_id = \(id)") ?? 0
    }

    /// Does nothing if the session has signed in to the app again meanwhile.
    package func note(_ state: LogoutState, of session: SessionID, at appID: String) throws {
        try database.execute(
            """
            UPDATE appsession SET logout = \(state)
            WHERE session_id = \(session) AND app_id = \(appID) AND logout = 'pending'
            """)
    }

    /// By the apps' names. Of an app's rows, the state that needs the most attention counts.
    package func uses(by id: UserID) throws -> [AppUse] {
        try database.rows(
            """
            SELECT a.id, a.name, MAX(p.signed_in_at),
                CASE WHEN MAX(p.logout <=> 'pending') THEN 'pending' WHEN MAX(p.logout <=> 'failed') THEN 'failed'
                    WHEN MAX(p.logout IS NULL) THEN NULL WHEN MAX(p.logout <=> 'unsupported') THEN 'unsupported'
                    ELSE 'sent' END
            FROM appsession p STRAIGHT_JOIN app a ON a.id = p.app_id WHERE p.user_id = \(id)
            GROUP BY a.id, a.name ORDER BY a.name
            """
        ) { row in
            AppUse(appID: try row.next(), name: try row.next(), lastSignInAt: try row.next(), logout: try row.next())
        }
    }
}

import FoundationEssentials
import MariaDB

/// A live sign-in that was approved on another device. It opens one app.
///
/// It is a row of `usersession`, so it is listed and ended as any session is. But the row has no secret that a request
/// could show, and no `Session` can be made from it.
package struct DeviceSession: SignedInVisitor {
    package static let life: TimeInterval = 12 * 60 * 60
    /// Keeps such a row `s` to its own app `a`, while that app allows it. Every other session meets this.
    package static let opensApp: SQL = "(s.device_term IS NULL OR s.device_term = a.device_term)"

    package let id: SessionID
    package let account: Account
    package let groups: [String]
    package let checkedAt: Date

    init?(_ stored: StoredSession, cutoff: SessionCutoff) {
        guard stored.isForOneApp, cutoff.admits(stored) else { return nil }
        id = stored.id
        account = stored.account
        groups = stored.groups
        checkedAt = stored.checkedAt
    }

    /// The passkey was on another device, so this fails every maximum age.
    package func wasChecked(since _: Date) -> Bool { false }
}

extension SessionService {
    /// Starts one for the app that has `term`. It ends with the passkey that started `approver`. The caller's
    /// transaction must have locked the account.
    package func startDeviceSession(on device: Caller, term: Int, approvedIn approver: Session) throws -> SessionID {
        try requireFresh(approver)
        let id = SessionSecret.forNewSession(at: now).token.sessionID
        // Nobody knows a secret whose hash is all zeros.
        try database.execute(
            """
            INSERT INTO usersession (id, user_id, passkey_id, token_hash, from_browser, created_at, checked_at,
                last_seen_at, address, user_agent, device_term)
            SELECT \(id), user_id, passkey_id, '', \(device.isBrowser), \(now), checked_at, \(now), \(device.address),
                \(device.userAgent), \(term)
            FROM usersession WHERE id = \(approver.id)
            """)
        return id
    }

    /// Ends the account's sign-in of this kind to an app, if it has one that `isMeant`. It opens nothing else, so the app
    /// may end it without asking anyone.
    package func endDeviceSession(of owner: UserID, at appID: String, isMeant: (SessionID) -> Bool) throws {
        let ids: [SessionID] = try database.column(
            """
            SELECT s.id FROM usersession s STRAIGHT_JOIN app a ON a.device_term = s.device_term
            WHERE s.user_id = \(owner) AND a.id = \(appID)
            """)
        guard let id = ids.first(where: isMeant) else { return }
        try database.transaction {
            try database.users.lock(owner)
            if try database.sessions.delete(id, of: owner) { try work.audit.record(.signOut, about: owner) }
        }
    }

    /// For a caller that has checked the secret of the code which this sign-in answered.
    package func deviceSession(_ id: SessionID) throws -> DeviceSession? {
        try StoredSession(work.rows(for: id, in: StoredSession.lookup)).flatMap { DeviceSession($0, cutoff: cutoff) }
    }
}

import FoundationEssentials
import MariaDB

/// Finds, lists and ends sessions.
package struct SessionService: Service {
    package let work: Work

    package var cutoff: SessionCutoff { SessionCutoff(policy.lifetimes, at: now) }

    package func announce(_ id: SessionID) { work.announce(id, to: StoredSession.lookup) }

    /// Asks the database every time, which is what makes revocation immediate.
    package func find(_ proof: SessionProof) throws -> Session? {
        try find(proof, in: work.rows(for: proof.sessionID, in: StoredSession.lookup))
    }

    /// For a caller whose own query, made in this request, ends in `SessionRows.columns`.
    package func find(_ proof: SessionProof, in rows: [Row]) throws -> Session? {
        guard let stored = try StoredSession(rows), proof.opens(stored) else { return nil }
        return live(stored)
    }

    /// For the gate, which has checked the secret of a pass that is tied to this session. Its query must hold to
    /// `DeviceSession.opensApp`.
    package func visitorBehindPass(in rows: [Row]) throws -> (any SignedInVisitor)? {
        guard let stored = try StoredSession(rows) else { return nil }
        guard let session = DeviceSession(stored, cutoff: cutoff) else { return live(stored) }
        noteUse(of: stored.id, lastSeenAt: stored.lastSeenAt)
        return session
    }

    private func live(_ stored: StoredSession) -> Session? {
        guard let session = Session(stored, cutoff: cutoff) else { return nil }
        noteUse(of: stored.id, lastSeenAt: stored.lastSeenAt)
        return session
    }

    package func requireFresh(_ session: Session) throws(Refusal) {
        guard now < session.checkedAt + policy.lifetimes.freshness else { throw .freshCheckRequired }
    }

    /// Newest first. An account may be over its limit until the next sweep, so up to twice the limit are listed.
    package func all(of id: UserID) throws -> [SessionSummary] {
        try database.sessions.summaries(of: id, liveBy: cutoff, limit: Limits.sessionsPerAccount * 2)
    }

    package func signOut(_ session: Session) throws {
        try work.ownChanges.make(.signOut, in: session) { _ in
            _ = try database.sessions.delete(session.id, of: session.account.id)
        }
    }

    /// Ends the session whose cookie the new one takes the place of, which its owner could no longer sign out of. Call it
    /// in the transaction that stores the new one.
    func endSession(replacedBy session: NewSession) throws {
        guard let cookie = session.replacedCookie, let owner = try database.sessions.owner(ofCookie: cookie) else {
            return
        }
        try database.users.lock(owner)
        try database.sessions.delete(cookie.sessionID, of: owner)
    }

    package func revoke(_ id: SessionID, in session: Session) throws {
        try work.ownChanges.make(.revokeSession, in: session) { event in
            guard try database.sessions.delete(id, of: session.account.id) else { throw Refusal.unknownSession }
            event.detail = id.description
        }
    }

    package func revokeAll(otherThan session: Session) throws {
        try work.ownChanges.make(.revokeSession, in: session) { event in
            let count = try database.sessions.deleteAll(of: session.account.id, except: session.id)
            event.detail = "\(count) others"
        }
    }

    /// Enrollments and tickets end too. The caller's transaction must have locked the account. Returns how many
    /// sessions there were.
    @discardableResult
    package func endSessionsAndLinks(of id: UserID) throws -> Int {
        for kind in [OneTimeSecret.Kind.link, .enrollment, .conditionalEnrollment] {
            try database.grants.deleteAll(kind, of: id)
        }
        try database.tickets.deleteAll(of: id)
        return try database.sessions.deleteAll(of: id)
    }

    /// Writes at most once a minute, so that most requests only read.
    package func noteUse(of id: SessionID, lastSeenAt: Date) {
        let due = now - min(60, policy.lifetimes.idleSession / 10)
        if lastSeenAt < due { work.site.bookkeeper.noteSeen(id, at: now) }
    }
}

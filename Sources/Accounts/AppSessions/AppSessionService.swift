import FoundationEssentials
import MariaDB

/// Remembers which sessions have signed in to apps that keep sessions of their own, so that those apps can be told
/// when the sessions end.
package struct AppSessionService: Service {
    /// The account has too many sign-outs that apps have yet to accept.
    package struct TooManyWaiting: Error {}

    package let work: Work

    /// Call it inside a transaction. `recheck` runs once the account is locked, and must throw if the session may no
    /// longer enter. So a revocation either comes first and is seen, or comes later and finds the row.
    package func noteSignIn(of session: SessionID, by id: UserID, to appID: String, recheck: () throws -> Void) throws {
        // Sign-ins in a loop mostly stop here, and so never form a queue on the lock that a revocation needs.
        if let last = try database.appSessions.lastSignIn(of: session, to: appID), now < last + 1 { return }
        try database.users.lock(id)
        try recheck()
        try database.appSessions.store(session, of: id, to: appID, at: now)
        try makeRoom(in: id)
    }

    /// No row is forgotten before its app is told. It is taken from the app that has the most, so that signing in to
    /// one app in a loop cannot hide the use of another.
    private func makeRoom(in id: UserID) throws {
        let counts = try database.appSessions.counts(of: id)
        guard counts.reduce(0, { $0 + $1.count }) > Limits.appSessionsPerAccount,
            let fullest = counts.max(by: { $0.count < $1.count })
        else { return }
        guard try database.appSessions.waitingLogouts(of: id) < Limits.waitingLogoutsPerAccount else {
            throw TooManyWaiting()
        }
        try database.appSessions.dropOldest(of: id, at: fullest.appID)
    }
}

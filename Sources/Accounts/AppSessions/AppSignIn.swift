import FoundationEssentials
import MariaDB

/// A session's sign-in to an app that keeps sessions of its own. It is remembered so that the app can be told when the
/// session ends.
package struct AppSignIn {
    /// The account has too many sign-outs that apps have yet to accept.
    package struct TooManyWaiting: Error {}

    let session: SessionID
    let owner: UserID
    let appID: String

    package init(of session: SessionID, by owner: UserID, to appID: String) {
        self.session = session
        self.owner = owner
        self.appID = appID
    }

    /// Call it inside a transaction. `recheck` runs once the accounts are locked, and must throw if any of the sessions
    /// may no longer enter. So a revocation either comes first and is seen, or comes later and finds the row.
    package static func remember(
        _ signIns: [AppSignIn], at now: Date, in database: Database, recheck: () throws -> Void
    ) throws {
        // Sign-ins in a loop mostly stop here, and so never form a queue on the lock that a revocation needs.
        let due = try database.appSessions.unrecorded(signIns, since: now - 1)
        guard !due.isEmpty else { return }
        try database.users.lock(all: due.map(\.owner))
        try recheck()
        try database.appSessions.store(due, at: now)
        let full = try database.appSessions.owners(among: due.map(\.owner), ofMoreThan: Limits.appSessionsPerAccount)
        for signIn in due where full.contains(signIn.owner) { try signIn.makeRoom(in: database) }
    }

    /// No row is forgotten before its app is told. It is taken from the app that has the most, so that signing in to
    /// one app in a loop cannot hide the use of another.
    private func makeRoom(in database: Database) throws {
        let counts = try database.appSessions.counts(of: owner)
        guard counts.reduce(0, { $0 + $1.count }) > Limits.appSessionsPerAccount,
            let fullest = counts.max(by: { $0.count < $1.count })
        else { return }
        guard try database.appSessions.waitingLogouts(of: owner) < Limits.waitingLogoutsPerAccount else {
            throw TooManyWaiting()
        }
        try database.appSessions.dropOldest(of: owner, at: fullest.appID)
    }
}

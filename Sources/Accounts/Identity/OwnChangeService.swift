import MariaDB

/// Runs the changes that a signed-in person makes to their own account.
package struct OwnChangeService: Service {
    package let work: Work

    /// Commits `body` and its event together, unless the session has ended meanwhile. A refusal is recorded too.
    package func make<Result>(_ action: Event.Action, in session: Session, _ body: (inout Event) throws -> Result)
        throws
        -> Result
    {
        try work.audit.attempt(action) { event in
            event.attribute(to: session)
            return try database.transaction {
                try lockAccount(of: session)
                let result = try body(&event)
                try database.events.insert([event])
                return result
            }
        }
    }

    /// Locks the account, then checks the session again, so that no change commits after a revocation.
    package func lockAccount(of session: Session) throws {
        guard try database.users.lock(session.account.id), try database.sessions.exists(session.id) else {
            throw Refusal.notSignedIn
        }
    }
}

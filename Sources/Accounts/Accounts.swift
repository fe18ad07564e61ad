import FoundationEssentials
import MariaDB

/// Every rule about who may do what, and all the SQL. Each folder beside this file extends it with one topic.
///
/// A value serves one request on one thread, and judges everything by one reading of the clock.
package struct Accounts {
    let realm: Realm
    let database: Database
    let seal: ChallengeSeal
    let now: Date = Date()

    package var policy: Policy { realm.policy }

    /// Throws unless the database answers.
    package func checkHealth() throws {
        _ = try database.exists("SELECT 1 FROM serverkey LIMIT 1")
    }

    /// Takes the account for the rest of the transaction, and returns whether it is enabled.
    ///
    /// Every change to an account starts here. On one server the row lock puts changes in order. Galera notices
    /// only conflicting writes, which is why the row is really changed.
    @discardableResult
    func lock(_ userID: UserID) throws -> Bool {
        try database.execute("UPDATE user SET revision = revision + 1 WHERE id = \(userID)")
        return try database.exists("SELECT 1 FROM user WHERE id = \(userID) AND NOT disabled")
    }

    /// Makes a change for a signed-in user, with its event, in a transaction that checks the session again.
    func change<Result>(
        _ action: Event.Action, in session: Session, by client: Client, _ body: (inout Event) throws -> Result
    ) throws -> Result {
        try attempt(action, by: client) { event in
            event.attribute(to: session)
            return try database.transaction {
                try lockAccount(of: session)
                let result = try body(&event)
                try record([event])
                return result
            }
        }
    }

    func lockAccount(of session: Session) throws {
        guard try lock(session.account.id), try database.exists("SELECT 1 FROM usersession WHERE id = \(session.id)")
        else { throw Refusal.notSignedIn }
    }
}

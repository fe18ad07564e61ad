import MariaDB
import PasskeyVerifier

/// Signs in with no passkey, for the tests of an operator's own app. Only the command line may call it.
package struct TestSessionService: Service {
    package let work: Work

    package init(work: Work) { self.work = work }

    /// Makes the account if no account has the name.
    package func account(named username: Username) throws -> Account {
        try policy.relyingParty.requireTestDomain(for: "A test session")
        if let account = try database.users.account(named: username.text) { return account }
        return try database.transaction {
            let account = try work.naming.addAccount(named: username)
            try work.audit.record(.signUp, about: account.id, detail: "test session")
            return account
        }
    }

    package func start(_ mode: SessionMode, for account: Account) throws -> (
        token: SessionSecret, cookie: SessionSecret
    ) {
        try policy.relyingParty.requireTestDomain(for: "A test session")
        let secrets = SessionSecret.forNewSession(at: now)
        try database.transaction {
            guard try database.users.lock(account.id) else { throw Refusal.accountDisabled }
            try database.sessions.insertWithoutPasskey(
                secrets.token, cookie: mode == .cookie ? secrets.cookie : nil, for: account.id, by: work.caller, at: now
            )
            try work.audit.record(.signIn, about: account.id, detail: "test session")
        }
        return (secrets.token, secrets.cookie)
    }
}

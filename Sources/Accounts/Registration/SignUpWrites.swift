import MariaDB

/// The first step of a sign-up, ready to be stored.
struct BegunSignUp: SharedWrite {
    let registration: Registration
    let ceremony: Ceremony
    let isStaff: Bool
    /// The id, unless the server drew it at random.
    let chosenID: UserID?

    /// Whoever finishes first gets an id or a name, so these checks only spare a person a passkey that could not be used.
    static func commit(_ signUps: [BegunSignUp], to database: Database) throws {
        guard try !database.users.isTaken(anyOf: signUps.compactMap { $0.chosenID }) else { throw Refusal.userIDTaken }
        let names = signUps.compactMap { $0.registration.account.username }
        guard try !database.users.isTaken(anyOfNames: names),
            try !database.reservedNames.holds(anyOf: names, isStaff: signUps.contains { $0.isStaff })
        else { throw Refusal.usernameTaken }
        try database.registrations.insert(signUps.map { ($0.registration, $0.ceremony) })
    }
}

/// A verified first passkey, with the account, session and event that it earns.
struct CheckedSignUp: SharedWrite {
    let ceremony: Ceremony
    let isStaff: Bool
    let handle: UserHandle?
    let passkey: NewPasskey
    var session: NewSession
    var event: Event

    /// The unique keys settle any race for an id, a name or a credential.
    static func commit(_ signUps: [CheckedSignUp], to database: Database) throws {
        let accounts = signUps.map { (account: $0.session.signedIn.account, handle: $0.handle) }
        let ids = accounts.map { $0.account.id }
        guard let now = signUps.last?.event.at else { return }
        let newAccounts = [
            RegistrationStore.spending(signUps.map { $0.ceremony }),
            UserStore.inserting(accounts, at: now),
        ]
        do {
            try database.transaction(startingWith: newAccounts) {
                // After the insert, which waits for any deletion of the same id, and so sees that id retired.
                guard try !database.users.isSpokenFor(anyOf: ids) else { throw Refusal.userIDTaken }
                // Likewise, the insert waits for a rename or deletion that is giving the name up.
                let names = accounts.compactMap { $0.account.username }
                guard try !database.reservedNames.holds(anyOf: names, isStaff: signUps.contains { $0.isStaff }) else {
                    throw Refusal.usernameTaken
                }
                var stored = signUps
                for (index, id) in try database.passkeys.insert(signUps.map { $0.passkey }, at: now).enumerated() {
                    stored[index].session.passkeyID = id
                    stored[index].event.passkeyID = id
                }
                try database.execute(
                    [SessionStore.inserting(stored.map { $0.session })] + EventStore.recording(stored.map { $0.event }))
            }
        } catch let error as DatabaseError {
            guard case .duplicate(let key) = error.kind else { throw error }
            throw key == "username_key" ? Refusal.usernameTaken : Refusal.userIDTaken
        }
    }
}

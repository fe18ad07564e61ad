import MariaDB

/// One store for each table. A store holds its table's SQL, opens no transaction and decides nothing.
extension Database {
    package var users: UserStore { UserStore(database: self) }
    package var groups: GroupStore { GroupStore(database: self) }
    package var passkeys: PasskeyStore { PasskeyStore(database: self) }
    package var sessions: SessionStore { SessionStore(database: self) }
    package var appSessions: AppSessionStore { AppSessionStore(database: self) }
    package var grants: GrantStore { GrantStore(database: self) }
    package var events: EventStore { EventStore(database: self) }
    package var keys: KeyStore { KeyStore(database: self) }
    package var reservedNames: ReservedNameStore { ReservedNameStore(database: self) }
    package var retired: RetiredStore { RetiredStore(database: self) }
    package var serverKeys: ServerKeyStore { ServerKeyStore(database: self) }
    var erasures: ErasureStore { ErasureStore(database: self) }
    var removedPasskeys: RemovedPasskeyStore { RemovedPasskeyStore(database: self) }
    var sweepClock: SweepClockStore { SweepClockStore(database: self) }
    var tickets: TicketStore { TicketStore(database: self) }
    var registrations: RegistrationStore { RegistrationStore(database: self) }
    var signInChallenges: SignInChallengeStore { SignInChallengeStore(database: self) }
}

import MariaDB

/// What waits between the two steps of a registration.
struct Registration: Sendable {
    /// For a sign-up, the account as it is wanted.
    var account: Account
    /// For a sign-up, unless the account's id is to be its handle.
    var handle: UserHandle?
    var passkeyName: String?
    var grantID: Int?
}

extension Registration {
    /// Reads a row of `RegistrationStore.lookup`.
    init(_ row: consuming Row) throws {
        _ = try row.next(Value.self)
        let account = Account(id: try row.next(), username: try row.next(), displayName: try row.next())
        self.init(account: account, handle: try row.next(), passkeyName: try row.next(), grantID: try row.next())
    }
}

/// The `userchallenge` table, with one row for each open registration.
struct RegistrationStore {
    static let lookup: SharedLookup<Ceremony.Key> = SharedLookup(firstColumn: { .text($0.id) }) { keys in
        """
        SELECT id, wanted_id, wanted_username, wanted_display_name, wanted_handle, passkey_name, grant_id
        FROM userchallenge FORCE INDEX (PRIMARY) WHERE \(anyOf: keys.map { $0.condition })
        """
    }

    let database: Database

    /// A sign-up has no account yet, so its `user_id` is null.
    func insert(_ begun: [(registration: Registration, ceremony: Ceremony)]) throws {
        let rows = begun.map { registration, ceremony -> SQL in
            let account = registration.account
            return """
                (\(ceremony.purpose == .signUp ? nil : account.id), \(ceremony.challenge), \(ceremony.id), \
                \(ceremony.expiresAt), \(account.id), \(account.username), \(account.displayName), \
                \(registration.handle), \(registration.passkeyName), \(registration.grantID))
                """
        }
        try database.execute(
            """
            INSERT INTO userchallenge (user_id, challenge, id, expires_at, wanted_id, wanted_username,
                wanted_display_name, wanted_handle, passkey_name, grant_id)
            VALUES \(list: rows)
            """)
    }

    /// Of two transactions that race, one deletes the row and the other gets `challengeUsed`. The table looks small, so
    /// MariaDB would rather scan it, and with it every row that was deleted a moment ago.
    static func spending(_ ceremonies: [Ceremony]) -> Write {
        Write(
            "DELETE c FROM userchallenge c FORCE INDEX (PRIMARY) WHERE \(anyOf: ceremonies.map { $0.key.condition })",
            matching: ceremonies.count, else: Refusal.challengeUsed)
    }

    func deleteAll(wanting username: String) throws {
        try database.execute("DELETE FROM userchallenge WHERE wanted_username = \(username) COLLATE utf8mb4_nopad_bin")
    }
}

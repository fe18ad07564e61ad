import FoundationEssentials
import LatchkeyWire
import MariaDB

extension Account {
    /// For a query that calls the `user` table `u`.
    package static let columns: SQL = """
        u.id, u.username, u.display_name, u.credo, u.account_email, u.account_email_verified, u.account_external_id,
        u.account_given_name, u.account_family_name, NULLIF(u.site_id, '')
        """

    /// When any passkey of the account `u` was last used, including those that have been removed.
    package static let lastUse: SQL = """
        IFNULL((SELECT MAX(c.last_used_at) FROM usercredential c
            WHERE c.user_id = u.id AND (u.removed_passkey_used_at IS NULL OR c.last_used_at > u.removed_passkey_used_at)),
            u.removed_passkey_used_at)
        """

    package init(_ row: inout Row) throws {
        self.init(id: try row.next(), username: try row.next(), displayName: try row.next(), credo: try row.next())
        email = try row.next()
        isEmailVerified = try row.next()
        externalID = try row.next()
        personalName = try PersonalName(&row)
        site = try row.next()
    }
}

/// The `user` table.
package struct UserStore {
    let database: Database

    package func account(_ id: UserID) throws -> Account? {
        try database.first(
            "SELECT \(Account.columns) FROM user u WHERE u.id = \(id)", Account.init)
    }

    package func account(named name: String) throws -> Account? {
        try database.first(
            "SELECT \(Account.columns) FROM user u WHERE u.username_key = \(Username.key(of: name))", Account.init)
    }

    /// The account with this verified email, or else with this username, which anyone may have chosen.
    func id(signingInAs name: String) throws -> UserID? {
        let key = Username.key(of: name)
        return try database.value(
            """
            SELECT id FROM user WHERE username_key = \(key) OR (email_key = \(key) AND account_email_verified)
            ORDER BY (email_key <=> \(key) AND account_email_verified) DESC LIMIT 1
            """)
    }

    /// The account's id as it is stored, given any spelling of it.
    package func id(spelled text: String) throws -> UserID? {
        try database.value("SELECT id FROM user WHERE id_key = \(UserID(stored: text).key)")
    }

    package func id(external: ExternalID, of site: SiteID?) throws -> UserID? {
        try database.value("SELECT id FROM user WHERE account_external_id = \(external) AND site_id = \(site.column)")
    }

    /// Up to two of the site's accounts that have this username, which is enough to tell whether it is shared.
    package func ids(labelled name: String, of site: SiteID) throws -> [UserID] {
        let similar = try database.rows(
            "SELECT \(Account.columns) FROM user u WHERE u.site_id = \(site) AND u.username = \(name) LIMIT 100",
            Account.init)
        return similar.filter { $0.username.map(Username.key) == Username.key(of: name) }.prefix(2).map(\.id)
    }

    package func id(withEmail address: String) throws -> UserID? {
        try database.value("SELECT id FROM user WHERE email_key = \(Email.key(of: address))")
    }

    /// The handle that the account's new passkeys get. Despite its name, the column also holds the random ones.
    func handle(of id: UserID) throws -> UserHandle {
        try database.value("SELECT imported_handle FROM user WHERE id = \(id) AND imported_handle IS NOT NULL")
            ?? UserHandle(id)
    }

    /// Whether any of the ids is an account's, or is `isSpokenFor`.
    func isTaken(anyOf ids: [UserID]) throws -> Bool {
        try !ids.isEmpty
            && database.exists(
                "SELECT 1 FROM user WHERE id_key IN (\(set: ids.map { $0.key })) UNION ALL \(Self.spokenFor(ids))")
    }

    /// Whether any of the ids was a deleted account's, or is an account's user handle.
    func isSpokenFor(anyOf ids: [UserID]) throws -> Bool { try database.exists(Self.spokenFor(ids)) }

    private static func spokenFor(_ ids: [UserID]) -> SQL {
        """
        SELECT 1 FROM user WHERE imported_handle IN (\(set: ids.map { Base64.url($0.handle) }))
        UNION ALL SELECT 1 FROM retired WHERE kind = 'user' AND id_hash IN (\(set: ids.map { $0.retiredHash }))
        """
    }

    func isTaken(anyOfNames names: [String]) throws -> Bool {
        try !names.isEmpty
            && database.exists("SELECT 1 FROM user WHERE username_key IN (\(set: names.map(Username.key)))")
    }

    /// Whether a user handle means another account of the same site, as its id or as one of its handles.
    func isAnotherAccounts(handle: [UInt8], than owner: Account) throws -> Bool {
        let keys = UserID.spelled(byHandle: handle).map(\.key)
        let text = Base64.url(handle)
        let isOther: SQL = "u.id <> \(owner.id) AND u.site_id = \(owner.site.column)"
        return try database.exists(
            """
            SELECT 1 FROM user u WHERE u.id_key IN (\(set: keys + [""])) AND \(isOther)
            UNION ALL SELECT 1 FROM user u WHERE u.imported_handle = \(text) AND \(isOther)
            UNION ALL SELECT 1 FROM usercredential c JOIN user u ON u.id = c.user_id
                WHERE c.user_handle = \(text) AND \(isOther)
            """)
    }

    /// Locks the account for the rest of the transaction, and returns whether it is enabled.
    ///
    /// Every change to an account starts here. On one server the write locks the row, so a second change waits. Galera
    /// has no locks across nodes: it sees that both changed the same row, and aborts one.
    @discardableResult
    package func lock(_ id: UserID) throws -> Bool {
        try lock(all: [id])
        return try isEnabled(id)
    }

    func lock(all ids: [UserID]) throws {
        try database.execute("UPDATE user SET revision = revision + 1 WHERE id IN (\(set: ids))")
    }

    func isEnabled(_ id: UserID) throws -> Bool {
        try database.exists("SELECT 1 FROM user WHERE id = \(id) AND NOT disabled")
    }

    /// Makes a managed account with no username or email, which `NamingService` sets. Nil if the external id is taken.
    package func insertManaged(_ externalID: ExternalID, of site: SiteID?, displayName: String, at now: Date) throws
        -> Account?
    {
        var account = Account(id: .random(), username: nil, displayName: displayName)
        account.externalID = externalID
        account.site = site
        do {
            try database.execute(
                """
                INSERT INTO user (id, id_key, imported_handle, account_external_id, site_id, display_name, creation_date)
                VALUES (\(account.id), \(account.id.key), \(UserHandle.random()), \(externalID), \(site.column),
                    \(displayName), \(now))
                """)
            return account
        } catch let error as DatabaseError where error.kind == .duplicate(key: "account_external_id") {
            return nil
        }
    }

    static func inserting(_ accounts: [(account: Account, handle: UserHandle?)], at now: Date) -> Write {
        let rows = accounts.map { account, handle -> SQL in
            """
            (\(account.id), \(account.id.key), \(handle), \(account.username), \(account.username.map(Username.key)), \
            \(account.displayName), \(now))
            """
        }
        return Write(
            """
            INSERT INTO user (id, id_key, imported_handle, username, username_key, display_name, creation_date)
            VALUES \(list: rows)
            """)
    }

    /// A nil value stays as it is.
    package func updateProfile(of id: UserID, displayName: String?, credo: String?) throws {
        try database.execute(
            """
            UPDATE user SET display_name = IFNULL(\(displayName), display_name), credo = IFNULL(\(credo), credo)
            WHERE id = \(id)
            """)
    }

    func setUsername(_ username: Username?, for id: UserID) throws {
        do {
            try database.execute(
                """
                UPDATE user SET username = \(username?.text), username_key = IF(site_id = '', \(username?.key), NULL)
                WHERE id = \(id)
                """)
        } catch let error as DatabaseError where error.kind == .duplicate(key: "username_key") {
            throw Refusal.usernameTaken
        }
    }

    func setPersonalName(_ name: PersonalName, for id: UserID) throws {
        try database.execute(
            "UPDATE user SET account_given_name = \(name.given), account_family_name = \(name.family) WHERE id = \(id)")
    }

    func setEmail(_ email: Email?, verified: Bool, for id: UserID) throws {
        do {
            try database.execute(
                """
                UPDATE user SET account_email = \(email?.text), email_key = IF(site_id = '', \(email?.key), NULL),
                    account_email_verified = \(verified)
                WHERE id = \(id)
                """)
        } catch let error as DatabaseError where error.kind == .duplicate(key: "email_key") {
            throw Refusal.emailTaken
        }
    }

    /// Keeps the last use of a passkey that is being removed.
    func noteUse(of id: UserID, at time: Date) throws {
        try database.execute(
            """
            UPDATE user SET removed_passkey_used_at = \(time)
            WHERE id = \(id) AND IFNULL(removed_passkey_used_at < \(time), TRUE)
            """)
    }

    package func setOpenedByHelpdesk(at time: Date?, for id: UserID) throws {
        try database.execute("UPDATE user SET helpdesk_opened_at = \(time) WHERE id = \(id)")
    }

    package func setDisabled(_ isDisabled: Bool, for id: UserID) throws {
        try database.execute("UPDATE user SET disabled = \(isDisabled) WHERE id = \(id)")
    }

    /// Foreign keys remove the account's passkeys, sessions, grants and groups with it.
    func delete(_ id: UserID) throws {
        try database.execute("DELETE FROM user WHERE id = \(id)")
    }
}

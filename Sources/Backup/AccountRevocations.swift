import MariaDB

/// Carries into a backup what has been done to accounts and passkeys since it was taken from this installation.
///
/// In every statement, `b` is a row of the backup and `l` a row of the live database.
struct AccountRevocations {
    /// The SHA-256 of the bytes of the passkey `c`'s id, as `retired` has it.
    static let passkeyHash: SQL = """
        UNHEX(SHA2(FROM_BASE64(RPAD(
            REPLACE(REPLACE(c.credential_id, '-', '+'), '_', '/'), CEIL(LENGTH(c.credential_id) / 4) * 4, '=')), 256))
        """

    let database: Database
    let backup: StagedBackup

    private var users: SQL { backup.table("user") }
    private var passkeys: SQL { backup.table("usercredential") }

    private var accountsMadeSince: SQL { "user l WHERE l.id NOT IN (SELECT id FROM \(users))" }

    /// Whether the backup's passkey `c` was taken away. Where its account was deleted, it comes back only if it is on
    /// record as having gone with the account. Where the account's rows were merely lost, it comes back too.
    private var wasRemoved: SQL {
        """
        IF(EXISTS (SELECT 1 FROM user l WHERE l.id = c.user_id),
            NOT EXISTS (SELECT 1 FROM usercredential l WHERE l.credential_id = c.credential_id AND l.user_id = c.user_id),
            IFNULL(
                (SELECT NOT r.went_with_account FROM retired r WHERE r.kind = 'credential' AND r.id_hash = \(Self.passkeyHash)),
                EXISTS (SELECT 1 FROM \(users) b JOIN retired r ON r.kind = 'user' AND r.id_hash = UNHEX(SHA2(b.id_key, 256))
                    WHERE b.id = c.user_id)))
        """
    }

    func differences() throws -> [RestoreReport.List] {
        let label: SQL = "CONCAT(IFNULL(u.username, u.id), ': ', c.name)"
        let queries: [(key: String, heading: String, query: SQL)] = [
            (
                "accountsDeleted", "Accounts deleted since the backup, which come back disabled",
                "SELECT IFNULL(b.username, b.id) FROM \(users) b WHERE b.id NOT IN (SELECT id FROM user)"
            ),
            (
                "accountsDisabled", "Accounts disabled since, which stay disabled",
                """
                SELECT IFNULL(b.username, b.id) FROM \(users) b JOIN user l ON l.id = b.id
                WHERE l.disabled AND NOT b.disabled
                """
            ),
            (
                "accountsAdded", "Accounts made since, which go, and whose ids are retired",
                "SELECT IFNULL(l.username, l.id) FROM \(accountsMadeSince)"
            ),
            (
                "passkeysRemoved", "Passkeys removed since, which stay removed",
                "SELECT \(label) FROM \(passkeys) c JOIN \(users) u ON u.id = c.user_id WHERE \(wasRemoved)"
            ),
            (
                "passkeysAdded", "Passkeys added since, which go",
                """
                SELECT \(label) FROM usercredential c JOIN user u ON u.id = c.user_id
                WHERE c.credential_id NOT IN (SELECT credential_id FROM \(passkeys))
                """
            ),
        ]
        return try queries.map { .init(key: $0.key, heading: $0.heading, names: try database.column($0.query)) }
    }

    /// Call it while the live tables are as they were.
    func applyToBackup() throws {
        try database.execute(
            """
            UPDATE \(users) b LEFT JOIN user l ON l.id = b.id
            SET b.disabled = b.disabled OR l.id IS NULL OR l.disabled,
                b.account_email_verified = b.account_email_verified AND l.account_email_verified IS TRUE
                    AND l.email_key <=> b.email_key AND l.account_email <=> b.account_email,
                b.helpdesk_opened_at = IFNULL(l.helpdesk_opened_at, b.helpdesk_opened_at)
            """)
        let removed: [Int] = try database.column("SELECT c.id FROM \(passkeys) c WHERE \(wasRemoved)")
        for start in stride(from: 0, to: removed.count, by: 1000) {
            try database.execute("DELETE FROM \(passkeys) WHERE id IN (\(set: removed[start...].prefix(1000)))")
        }
        // A counter that went back would let in a clone of the authenticator.
        try database.execute(
            """
            UPDATE \(passkeys) b JOIN usercredential l ON l.credential_id = b.credential_id
            SET b.sign_count = l.sign_count WHERE l.sign_count > b.sign_count
            """)
        try retireAccountsMadeSince()
    }

    /// Call it once the backup's rows are in use.
    func unretireWhatCameBack() throws {
        try database.execute(
            "DELETE r FROM user u STRAIGHT_JOIN retired r ON r.kind = 'user' AND r.id_hash = UNHEX(SHA2(u.id_key, 256))"
        )
        try database.execute(
            """
            DELETE r FROM usercredential c STRAIGHT_JOIN retired r
                ON r.kind = 'credential' AND r.id_hash = \(Self.passkeyHash)
            """)
        try database.execute("DELETE e FROM erasure e JOIN user u ON u.id = e.user_id")
    }

    /// Apps may hold data under those accounts' ids and names. Their passkeys are not retired: nobody removed them,
    /// so no device is to be told to drop one.
    private func retireAccountsMadeSince() throws {
        try database.execute(
            "INSERT IGNORE INTO retired (kind, id_hash) SELECT 'user', UNHEX(SHA2(l.id_key, 256)) FROM \(accountsMadeSince)"
        )
        try database.execute(
            """
            INSERT IGNORE INTO erasure (user_id, kept_name, kept_external_id, kept_site_id)
            SELECT l.id, IFNULL(l.username, l.display_name), l.account_external_id, NULLIF(l.site_id, '')
            FROM \(accountsMadeSince)
            """)
        try database.execute(
            """
            INSERT IGNORE INTO reservedname (name_hash, owner_hash)
            SELECT UNHEX(SHA2(l.username_key, 256)), UNHEX(SHA2(l.id_key, 256))
            FROM user l LEFT JOIN \(users) b ON b.id = l.id
            WHERE l.username_key IS NOT NULL AND NOT l.username_key <=> b.username_key
            """)
    }
}

import FoundationEssentials
import LatchkeyWire
import MariaDB
import PasskeyVerifier

extension CredentialID: SQLValue {
    package var sqlValue: Value { .text(base64URL) }

    package init?(sqlValue: Value) {
        guard let bytes = String(sqlValue: sqlValue).flatMap(Base64.decode) else { return nil }
        try? self.init(bytes)
    }
}

/// A stored passkey with its owner: all that checking an assertion needs.
struct SigningPasskey: Sendable {
    let id: Int
    let publicKey: [UInt8]
    let signCount: UInt32
    let backupEligible: Bool?
    let backedUp: Bool?
    let owner: Account
    /// The account's and the passkey's user handles, where those are not the account's id.
    let storedHandles: [[UInt8]]
    /// False if the server that the passkey came from never stored its handle.
    let isHandleKnown: Bool
    let isDisabled: Bool
    let databaseTime: Date

    static let lookup: SharedLookup<CredentialID> = SharedLookup { credentialIDs in
        """
        SELECT c.credential_id, c.id, c.public_key, c.sign_count, c.backup_eligible, c.backed_up, \(Account.columns),
            u.imported_handle, c.user_handle, c.user_handle_known, u.disabled, UTC_TIMESTAMP()
        FROM usercredential c STRAIGHT_JOIN user u ON u.id = c.user_id
        WHERE c.credential_id IN (\(set: credentialIDs))
        """
    }

    init(_ row: consuming Row) throws {
        _ = try row.next(Value.self)
        id = try row.next()
        publicKey = Base64.decode(try row.next()) ?? []
        signCount = try row.next()
        backupEligible = try row.next()
        backedUp = try row.next()
        owner = try Account(&row)
        let accountHandle: String? = try row.next()
        let passkeyHandle: String? = try row.next()
        storedHandles = [accountHandle, passkeyHandle].compactMap { $0.flatMap(Base64.decode) }
        isHandleKnown = try row.next()
        isDisabled = try row.next()
        databaseTime = try row.next()
    }
}

/// The `usercredential` table.
package struct PasskeyStore {
    let database: Database

    /// Oldest first.
    package func all(of id: UserID) throws -> [Passkey] {
        try database.rows(
            """
            SELECT id, credential_id, name, aaguid, transports, backed_up, created_at, last_used_at
            FROM usercredential WHERE user_id = \(id) ORDER BY id
            """
        ) { row in
            Passkey(
                id: try row.next(), credentialID: try row.next(), name: try row.next(),
                aaguid: try row.next(String?.self).flatMap(AAGUID.init),
                transports: Self.transports(stored: try row.next()), backedUp: try row.next(Bool?.self) ?? false,
                createdAt: try row.next(), lastUsedAt: try row.next())
        }
    }

    /// The handles of those of the account's passkeys that have one of their own.
    func ownHandles(of id: UserID) throws -> [UserHandle] {
        try database.column(
            "SELECT DISTINCT user_handle FROM usercredential WHERE user_id = \(id) AND user_handle IS NOT NULL")
    }

    func exists(of id: UserID) throws -> Bool {
        try database.exists("SELECT 1 FROM usercredential WHERE user_id = \(id) LIMIT 1")
    }

    package static func transports(stored column: String?) -> [String] {
        column.flatMap { try? JSON(parsing: Array($0.utf8)) }?.array?.compactMap(\.string) ?? []
    }

    func oldestCredentialIDs(limit: Int) throws -> [CredentialID] {
        try database.column(
            """
            SELECT c.credential_id FROM usercredential c STRAIGHT_JOIN user u ON u.id = c.user_id AND u.site_id = ''
            ORDER BY c.id LIMIT \(limit)
            """)
    }

    /// A passkey whose private key nobody has. Returns the row's number.
    func insertUnusable(_ id: CredentialID, for owner: UserID, at now: Date) throws -> Int {
        try database.value(
            """
            INSERT INTO usercredential (user_id, credential_id, public_key, name, algorithm, created_at)
            VALUES (\(owner), \(id), \(Base64.url(Decoys.publicKey)), 'Test ticket', 'ES256', \(now)) RETURNING id
            """) ?? 0
    }

    /// Returns the rows' numbers. This is a plain INSERT under a unique key, so a known credential id can never replace
    /// a passkey or join another account.
    func insert(_ passkeys: [NewPasskey], at now: Date) throws -> [Int] {
        let rows = passkeys.map { passkey -> SQL in
            let verified = passkey.verified
            return """
                (\(passkey.owner), \(verified.credentialID), \(Base64.url(verified.publicKey.cose)), \(passkey.name), \
                \(verified.publicKey.algorithm.name), \(verified.signCount), \(verified.userVerified), \
                \(verified.backupEligible), \(verified.backedUp), \(verified.aaguid.description), \(verified.format), \
                \(verified.trusted), \(verified.transports.json.text), \(now))
                """
        }
        do {
            return try database.column(
                """
                INSERT INTO usercredential (user_id, credential_id, public_key, name, algorithm, sign_count,
                    user_verified, backup_eligible, backed_up, aaguid, attestation_format, attestation_trusted,
                    transports, created_at)
                VALUES \(list: rows) RETURNING id
                """)
        } catch let error as DatabaseError where error.kind == .duplicate(key: "credential_id") {
            throw Refusal.credentialTaken
        }
    }

    /// Notes a use of passkeys whose counter and flags stay as they are. Fails if one of them is gone.
    static func notingUse(of ids: Set<Int>, at time: Date) -> Write {
        Write(
            "UPDATE usercredential SET last_used_at = \(time), use_count = use_count + 1 WHERE id IN (\(set: ids))",
            matching: ids.count, else: Refusal.passkeyChanged)
    }

    /// Notes a use with its counter and flags. Fails if the passkey is gone or its counter has moved past this one,
    /// which another sign-in may have done after the row was read.
    static func notingUse(of id: Int, _ verified: VerifiedAuthentication, at time: Date) -> Write {
        let count = verified.signCount
        return Write(
            """
            UPDATE usercredential SET last_used_at = \(time), use_count = use_count + 1,
                sign_count = GREATEST(sign_count, \(count)), backup_eligible = \(verified.backupEligible),
                backed_up = \(verified.backedUp)
            WHERE id = \(id)
                AND (IFNULL(backup_eligible, \(verified.backupEligible)) OR sign_count < \(count) OR sign_count = 0)
            """, matching: 1, else: Refusal.passkeyChanged)
    }

    func rename(_ id: Int, to name: String) throws {
        try database.execute("UPDATE usercredential SET name = \(name) WHERE id = \(id)")
    }

    /// A foreign key removes the sessions that the passkey started with it.
    package func delete(_ id: Int) throws {
        try database.execute("DELETE FROM usercredential WHERE id = \(id)")
    }
}

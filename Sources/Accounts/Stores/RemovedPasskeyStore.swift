import MariaDB
import PasskeyVerifier

/// The `removedpasskey` table: the passkeys that were removed from accounts that still exist.
struct RemovedPasskeyStore {
    let database: Database

    func add(_ passkey: Passkey, of id: UserID) throws {
        try database.execute(
            """
            INSERT IGNORE INTO removedpasskey (user_id, passkey_id, credential_id)
            VALUES (\(id), \(passkey.id), \(passkey.credentialID))
            """)
    }

    /// In the order in which they were made.
    func all(of id: UserID) throws -> [CredentialID] {
        try database.column("SELECT credential_id FROM removedpasskey WHERE user_id = \(id) ORDER BY passkey_id")
    }

    /// Leaves out any that has been stored again since, as by an import.
    func stillRemoved(from id: UserID) throws -> [CredentialID] {
        try database.column(
            """
            SELECT r.credential_id FROM removedpasskey r
            WHERE r.user_id = \(id) AND NOT EXISTS (SELECT 1 FROM usercredential c WHERE c.credential_id = r.credential_id)
            ORDER BY r.passkey_id
            """)
    }

    func delete(_ credentialID: CredentialID, of id: UserID) throws {
        try database.execute("DELETE FROM removedpasskey WHERE user_id = \(id) AND credential_id = \(credentialID)")
    }
}

import LatchkeyCrypto
import MariaDB
import PasskeyVerifier

/// The `retired` table: hashes of the ids of deleted accounts and passkeys.
///
/// A retired account id is never given out again. A device is told to forget a passkey only if it is retired, because
/// a passkey that is merely unknown may come back with a backup or an import.
package struct RetiredStore {
    let database: Database

    package func add(_ id: UserID) throws {
        try database.execute("INSERT IGNORE INTO retired (kind, id_hash) VALUES ('user', \(id.retiredHash))")
    }

    /// False if it was retired already.
    @discardableResult
    package func add(_ id: CredentialID) throws -> Bool {
        try database.execute(
            "INSERT IGNORE INTO retired (kind, id_hash) VALUES ('credential', \(SHA256.hash(id.bytes)))"
        ).matchedRows == 1
    }

    func remove(_ id: CredentialID) throws {
        try database.execute("DELETE FROM retired WHERE kind = 'credential' AND id_hash = \(SHA256.hash(id.bytes))")
    }

    package func contains(_ id: UserID) throws -> Bool {
        try database.exists("SELECT 1 FROM retired WHERE kind = 'user' AND id_hash = \(id.retiredHash)")
    }

    /// The passkeys of an account that is being deleted. A restore brings these back with it, and no others.
    func addWithAccount(_ ids: [CredentialID]) throws {
        guard !ids.isEmpty else { return }
        let rows: [SQL] = ids.map { "('credential', \(SHA256.hash($0.bytes)), TRUE)" }
        try database.execute("INSERT IGNORE INTO retired (kind, id_hash, went_with_account) VALUES \(list: rows)")
    }

    func contains(_ id: CredentialID) throws -> Bool {
        try database.exists("SELECT 1 FROM retired WHERE kind = 'credential' AND id_hash = \(SHA256.hash(id.bytes))")
    }
}

import Accounts
import FoundationEssentials
import MariaDB

struct StoredCode {
    let browser: [UInt8]
    let sealedPass: [UInt8]
    let returnPath: String
    let expiresAt: Date
}

/// The `gatecode` table.
struct CodeStore {
    let database: Database

    /// Deletes the account's expired codes first, so that the limit on open ones also bounds what it stores.
    func countOpen(of owner: UserID, at now: Date) throws -> Int {
        try database.execute("DELETE FROM gatecode WHERE user_id = \(owner) AND expires_at <= \(now)")
        return try database.value("SELECT COUNT(*) FROM gatecode WHERE user_id = \(owner)") ?? 0
    }

    func insert(
        _ code: GateCode, carrying pass: GatePass, for asked: PassRequest, to app: GatedApp, of owner: UserID,
        expiresAt: Date
    ) throws {
        try database.execute(
            """
            INSERT INTO gatecode (code_hash, user_id, browser_hash, sealed_pass, return_path, expires_at)
            VALUES (\(code.hash(in: app.scope)), \(owner), \(asked.browser), \(code.seal(pass)),
                \(Array(asked.returnPath.utf8)), \(expiresAt))
            """)
    }

    /// Of several requests with one code, only the one that deletes its row gets it.
    func take(_ hash: [UInt8]) throws -> StoredCode? {
        let stored = try database.first(
            "SELECT browser_hash, sealed_pass, return_path, expires_at FROM gatecode WHERE code_hash = \(hash)"
        ) { row in
            StoredCode(
                browser: try row.next(), sealedPass: try row.next(),
                returnPath: String(decoding: try row.next([UInt8].self), as: UTF8.self), expiresAt: try row.next())
        }
        guard let stored, try database.execute("DELETE FROM gatecode WHERE code_hash = \(hash)").matchedRows == 1 else {
            return nil
        }
        return stored
    }
}

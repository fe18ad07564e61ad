import LatchkeyCrypto
import MariaDB

/// The database is not one that this version can work with.
package struct SchemaError: Error, CustomStringConvertible {
    package let description: String

    package init(_ description: String) { self.description = description }
}

/// The `serverkey` table, through which all servers of a site share the key that seals challenges.
package struct ServerKeyStore {
    let database: Database

    /// Keeps a key that is already there.
    package func createSealingKey() throws {
        try database.execute("INSERT IGNORE INTO serverkey (name, secret) VALUES ('seal', \(SecureRandom.bytes(32)))")
    }

    func sealingKey() throws -> [UInt8] {
        guard let secret: [UInt8] = try database.value("SELECT secret FROM serverkey WHERE name = 'seal'") else {
            throw SchemaError("The database has no sealing key. Run latchkey migrate.")
        }
        return secret
    }

    /// The cheapest query that reads a real table.
    func probe() throws {
        _ = try database.exists("SELECT 1 FROM serverkey LIMIT 1")
    }
}

import FoundationEssentials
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

    /// Has every challenge for anyone that was issued until now count as spent. A restore cannot be sure which were, and
    /// a running pool honours the sealing key that it read at its start.
    package func spendOpenChallenges(lasting lifetime: TimeInterval) throws {
        let expiry = Self.milliseconds(Date() + lifetime)
        try database.execute("REPLACE INTO serverkey (name, secret) VALUES ('spent-until', LPAD(\(expiry), 32, '0'))")
    }

    /// Whether `spendOpenChallenges` has spent the ceremony's challenge.
    static func hasSpent(_ ceremony: Ceremony) -> SQL {
        let expiry = milliseconds(ceremony.expiresAt)
        return "EXISTS (SELECT 1 FROM serverkey WHERE name = 'spent-until' AND CAST(secret AS UNSIGNED) >= \(expiry))"
    }

    private static func milliseconds(_ date: Date) -> Int { Int(date.timeIntervalSince1970 * 1000) }

    /// The cheapest query that reads a real table.
    func probe() throws {
        _ = try database.exists("SELECT 1 FROM serverkey LIMIT 1")
    }
}

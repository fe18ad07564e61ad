import MariaDB

/// The RP ID that the passkeys of Latchkey's own accounts were made for. Under any other, none of them works.
package struct RelyingPartyRecord {
    private let database: Database

    package init(in database: Database) { self.database = database }

    /// The recorded RP ID, if it differs and passkeys depend on it. Otherwise `rpID` is recorded.
    package func conflict(with rpID: String) throws -> String? {
        let recorded: String? = try database.value("SELECT rp_id FROM relyingparty")
        guard recorded != rpID else { return nil }
        if let recorded, try database.sites.hasPasskeys(nil) { return recorded }
        // A database that takes no writes can still serve sessions, and the next start tries again.
        try? replace(with: rpID)
        return nil
    }

    package func replace(with rpID: String) throws {
        try database.execute("REPLACE INTO relyingparty (id, rp_id) VALUES (1, \(rpID))")
    }
}

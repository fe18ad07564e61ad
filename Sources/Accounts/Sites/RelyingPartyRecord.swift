import MariaDB

/// The RP ID that the passkeys of a site, or of Latchkey's own accounts, were made for. Under any other, none of them works.
package struct RelyingPartyRecord {
    private let site: SiteID?
    private let database: Database

    package init(of site: SiteID? = nil, in database: Database) {
        self.site = site
        self.database = database
    }

    package func stored() throws -> String? {
        try database.value("SELECT rp_id FROM relyingparty WHERE site_id = \(site.column)")
    }

    /// The recorded RP ID, if it differs and passkeys depend on it. Otherwise `rpID` is recorded.
    package func conflict(with rpID: String) throws -> String? {
        let recorded = try stored()
        guard recorded != rpID else { return nil }
        if let recorded, try database.sites.hasPasskeys(site) { return recorded }
        // A database that takes no writes can still serve sessions, and the next start tries again.
        try? replace(with: rpID)
        return nil
    }

    package func replace(with rpID: String) throws {
        try database.execute("REPLACE INTO relyingparty (site_id, rp_id) VALUES (\(site.column), \(rpID))")
    }
}

import MariaDB

extension StagedBackup {
    /// Making `default` a site took sessions away from its accounts, and Latchkey's own tickets from its keys. So if
    /// that was done after this backup of the same installation, it is done to the backup too.
    func keepDefaultASite(in database: Database) throws {
        // The row in use is the one that stays, so this one need only have its id.
        let added = try database.execute(
            """
            INSERT IGNORE INTO \(table("app")) (id, name, group_names, redirect_uris, logout_uris, created_at, registration)
            SELECT id, UUID(), group_names, redirect_uris, logout_uris, created_at, registration FROM app WHERE id = 'default'
            """)
        guard added.matchedRows > 0 else { return }
        try database.execute(
            """
            UPDATE \(table("user")) SET site_id = 'default', username_key = NULL, email_key = NULL
            WHERE site_id = '' AND account_external_id IS NOT NULL
            """)
    }
}

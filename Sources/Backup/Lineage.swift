import MariaDB

/// Whether the database in use has grown out of what a backup holds. Only then do their differences tell what was taken
/// away since.
///
/// An installation is known by its sealing key, and a moment in its history by its last event.
struct Lineage {
    let database: Database
    let backup: StagedBackup

    /// The row of `serverkey` that is made when a backup of that installation is adopted. It holds the last event's id.
    private var adoption: SQL {
        "(SELECT CONCAT('restored-', LEFT(SHA2(secret, 256), 23)) FROM \(backup.table("serverkey")) WHERE name = 'seal')"
    }

    private var lastEventID: SQL { "(SELECT IFNULL(MAX(id), 0) FROM \(backup.table("event")))" }

    func descendsFromBackup() throws -> Bool {
        // Nil if that event is not in use, which may be only because it has expired.
        let sharesLastEvent: Int? = try database.value(
            "SELECT l.at = b.at FROM \(backup.table("event")) b JOIN event l ON l.id = b.id WHERE b.id = \(lastEventID)"
        )
        guard try hasSameKey() else {
            return try sharesLastEvent == 1
                || database.exists(
                    """
                    SELECT 1 FROM serverkey
                    WHERE BINARY name = BINARY \(adoption) AND CAST(secret AS UNSIGNED) >= \(lastEventID)
                    """)
        }
        // The database in use may itself be an old copy, as from a disk's snapshot.
        return try sharesLastEvent != 0 && !database.exists("SELECT MAX(id) FROM event HAVING MAX(id) < \(lastEventID)")
    }

    /// From now on, this backup and earlier ones of its installation count as this database's own.
    func adoptBackup() throws {
        try database.execute("DELETE FROM serverkey WHERE name LIKE 'restored-%'")
        try database.execute(
            "INSERT IGNORE INTO serverkey (name, secret) VALUES (\(adoption), LPAD(\(lastEventID), 32, '0'))")
    }

    private func hasSameKey() throws -> Bool {
        try database.exists(
            "SELECT 1 FROM \(backup.table("serverkey")) b JOIN serverkey l USING (name, secret) WHERE name = 'seal'")
    }
}

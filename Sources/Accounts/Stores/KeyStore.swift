import FoundationEssentials
import MariaDB

/// The `apikey` table.
package struct KeyStore {
    let database: Database

    /// Returns the new key's secret, or nil if the name is taken.
    package func insert(named name: String, role: Role, groups: [String], site: SiteID?, at now: Date) throws
        -> KeySecret?
    {
        let secret = KeySecret()
        do {
            try database.execute(
                """
                INSERT INTO apikey (id, name, role, secret_hash, group_names, site_id, created_at)
                VALUES (\(UserID.random()), \(name), \(role), \(secret.hash), \(GroupName.column(groups)),
                    \(site == .default ? nil : site), \(now))
                """)
            return secret
        } catch let error as DatabaseError where error.kind == .duplicate(key: "name") {
            return nil
        }
    }

    /// By name.
    package func all() throws -> [APIKey] { try keys(where: "TRUE") }
    package func key(named name: String) throws -> APIKey? { try keys(where: "name = \(name)").first }
    package func key(_ id: String) throws -> APIKey? { try keys(where: "id = \(id)").first }
    func key(hashedAs hash: [UInt8]) throws -> APIKey? {
        try keys(where: "secret_hash = \(hash) AND NOT is_held").first
    }
    func anyExists() throws -> Bool { try database.exists("SELECT 1 FROM apikey LIMIT 1") }

    /// Until the transaction ends, so that making `default` a site does not overlap with making an account for it.
    func lockKeysOfDefault() throws {
        _ = try database.exists("SELECT COUNT(*) FROM apikey WHERE role = 'backend' AND site_id IS NULL FOR UPDATE")
    }

    /// The key as it is once any such change has committed.
    func current(_ key: APIKey) throws -> APIKey? {
        _ = try database.exists("SELECT 1 FROM apikey WHERE id = \(key.id) LOCK IN SHARE MODE")
        return try self.key(key.id)
    }

    func noteUse(of id: String, at now: Date) throws {
        try database.execute("UPDATE apikey SET last_used_at = \(now) WHERE id = \(id)")
    }

    package func delete(_ id: String) throws {
        try database.execute("DELETE FROM apikey WHERE id = \(id)")
    }

    private func keys(where condition: SQL) throws -> [APIKey] {
        try database.rows(
            """
            SELECT id, name, role, group_names, created_at, last_used_at,
                IF(role = 'backend', IFNULL(site_id, (SELECT a.id FROM app a WHERE a.id = 'default')), NULL)
            FROM apikey WHERE \(condition) ORDER BY name
            """
        ) { row in
            APIKey(
                id: try row.next(), name: try row.next(), role: try row.next(),
                groups: GroupName.list(column: try row.next()), createdAt: try row.next(), lastUsedAt: try row.next(),
                site: try row.next())
        }
    }
}

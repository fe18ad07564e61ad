import MariaDB

/// The `usergroup` table, with one row for each member of each group.
package struct GroupStore {
    let database: Database

    package func add(_ id: UserID, to group: String) throws {
        try database.execute("INSERT INTO usergroup (user_id, name) VALUES (\(id), \(group))")
    }

    package func remove(_ id: UserID, from group: String) throws {
        try database.execute("DELETE FROM usergroup WHERE user_id = \(id) AND name = \(group)")
    }

    func names(of id: UserID) throws -> [String] {
        try database.column("SELECT name FROM usergroup WHERE user_id = \(id)")
    }

    package func enabledUnmanagedMembers(
        of group: GroupName, besides id: UserID?, withPasskey: Bool = false, limit: Int
    ) throws -> [UserID] {
        try database.column(
            """
            SELECT g.user_id FROM usergroup g STRAIGHT_JOIN user u ON u.id = g.user_id
            WHERE g.name = \(group.text) AND NOT g.user_id <=> \(id) AND NOT u.disabled AND u.account_external_id IS NULL
                AND (NOT \(withPasskey) OR EXISTS (SELECT 1 FROM usercredential c WHERE c.user_id = u.id))
            ORDER BY g.user_id LIMIT \(limit)
            """)
    }

    /// The names of all groups, in order.
    package func names(after name: String, limit: Int) throws -> [String] {
        try database.column("SELECT DISTINCT name FROM usergroup WHERE name > \(name) ORDER BY name LIMIT \(limit)")
    }

    package func memberCount(of group: String, upTo limit: Int) throws -> Int {
        try database.value(
            "SELECT COUNT(*) FROM (SELECT 1 FROM usergroup WHERE name = \(group) LIMIT \(limit)) some_members") ?? 0
    }
}

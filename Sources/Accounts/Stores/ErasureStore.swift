import MariaDB

/// The `erasure` table: deleted accounts whose id is still in `event` or `userauthchallenge`.
struct ErasureStore {
    let database: Database

    func all() throws -> [UserID] {
        try database.column("SELECT user_id FROM erasure")
    }

    /// Nil if the events are to keep nothing.
    func kept(of id: UserID) throws -> FormerAccount? {
        try database.first(
            "SELECT kept_external_id, kept_site_id, kept_name FROM erasure WHERE user_id = \(id) AND kept_name IS NOT NULL"
        ) { FormerAccount(id: id, externalID: try $0.next(), site: try $0.next(), name: try $0.next()) }
    }

    func remove(_ id: UserID) throws {
        try database.execute("DELETE FROM erasure WHERE user_id = \(id)")
    }

    /// Deletes the account as `UserStore.delete` does, but leaves its history for later, and notes that.
    ///
    /// MariaDB follows all of a table's foreign keys or none. So every key but the history's is followed here, as the
    /// schema declares it, and then the row is deleted with none.
    func deleteAccountLeavingHistory(_ id: UserID, keeping kept: FormerAccount?) throws {
        let keys = try database.rows(
            """
            SELECT k.table_name, k.column_name, r.delete_rule
            FROM information_schema.key_column_usage k JOIN information_schema.referential_constraints r
                ON r.table_name = k.table_name AND r.constraint_name = k.constraint_name
            WHERE k.table_schema = DATABASE() AND r.constraint_schema = DATABASE() AND k.referenced_table_name = 'user'
                AND r.constraint_name NOT IN ('event_user', 'userauthchallenge_user')
            """
        ) { (table: try $0.next(String.self), column: try $0.next(String.self), rule: try $0.next(String.self)) }
        // An operator's own key may forbid the deletion, and an account with few rights may not see the keys at all.
        guard keys.contains(where: { $0.table == "usercredential" }),
            keys.allSatisfy({ $0.rule == "CASCADE" || $0.rule == "SET NULL" })
        else {
            try database.events.detachAll(from: id, keeping: kept)
            return try database.users.delete(id)
        }
        for key in keys {
            let (table, column): (SQL, SQL) = ("\(identifier: key.table)", "\(identifier: key.column)")
            let change: SQL = key.rule == "CASCADE" ? "DELETE FROM \(table)" : "UPDATE \(table) SET \(column) = NULL"
            try database.execute("\(change) WHERE \(column) = \(id)")
        }
        try database.execute("SET STATEMENT foreign_key_checks = 0 FOR DELETE FROM user WHERE id = \(id)")
        try database.execute(
            """
            INSERT INTO erasure (user_id, kept_name, kept_external_id, kept_site_id)
            VALUES (\(id), \(kept?.name), \(kept?.externalID), \(kept?.site))
            """)
    }
}

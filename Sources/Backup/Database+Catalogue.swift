import MariaDB

/// What the server says of its own databases.
extension Database {
    /// Without the views.
    func tableNames(in database: String) throws -> [String] {
        try column(
            """
            SELECT table_name FROM information_schema.tables
            WHERE table_schema = \(database) AND table_type <> 'VIEW' ORDER BY table_name
            """)
    }

    /// Without those that the server computes.
    func columnNames(of table: String, in database: String) throws -> [String] {
        try column(
            """
            SELECT column_name FROM information_schema.columns
            WHERE table_schema = \(database) AND table_name = \(table) AND is_generated = 'NEVER'
            """)
    }

    /// Nil if there is no such database.
    func comment(ofDatabase name: String) throws -> String? {
        try value("SELECT schema_comment FROM information_schema.schemata WHERE schema_name = \(name)")
    }
}

import MariaDB

/// The tables of a database that Latchkey has never touched, held against the four that it can adopt.
struct OriginalShape {
    private struct Column {
        let table: String
        let name: String
        /// As `CREATE TABLE` would give it.
        let definition: String
        let collation: String?
        let isPrimary: Bool
        let needsValue: Bool
    }

    static let tables: [String] = ["user", "userchallenge", "userauthchallenge", "usercredential"]
    private static let collation: String = "utf8mb4_unicode_ci"
    /// The types that each column may have, the original one first. A wider column holds the same values.
    private static let expected: [(table: String, name: String, types: [String])] = [
        ("user", "id", ["varchar(36) NOT NULL"]),
        ("user", "username", ["varchar(100) NULL"]),
        ("user", "creation_date", ["datetime NULL"]),
        ("userchallenge", "user_id", ["varchar(36) NOT NULL"]),
        ("userchallenge", "challenge", ["text NULL", "text NOT NULL"]),
        ("userauthchallenge", "user_id", ["varchar(36) NOT NULL"]),
        ("userauthchallenge", "challenge", ["text NOT NULL", "text NULL"]),
        ("usercredential", "user_id", ["varchar(36) NOT NULL"]),
        ("usercredential", "credential_id", ["varchar(100) NULL", "varchar(", "text "]),
        ("usercredential", "public_key", ["text NOT NULL", "mediumtext NOT NULL"]),
    ]

    private let storage: [String: (engine: String?, collation: String?)]
    private let columns: [Column]

    init(of database: Database) throws {
        let tables = try database.rows(
            "SELECT table_name, engine, table_collation FROM information_schema.tables WHERE table_schema = DATABASE()"
        ) { (try $0.next(String.self), (engine: try $0.next(String?.self), collation: try $0.next(String?.self))) }
        storage = Dictionary(tables) { first, _ in first }
        columns = try database.rows(
            """
            SELECT table_name, LOWER(column_name), CONCAT(column_type, IF(is_nullable = 'YES', ' NULL', ' NOT NULL')),
                collation_name, column_key = 'PRI', is_nullable = 'NO' AND column_default IS NULL AND extra = ''
            FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name IN (\(set: Self.tables))
            """
        ) {
            Column(
                table: try $0.next(), name: try $0.next(), definition: try $0.next(), collation: try $0.next(),
                isPrimary: try $0.next(), needsValue: try $0.next())
        }
    }

    func has(_ table: String) -> Bool { storage[table] != nil }

    var conflicts: [Conflict] {
        let present = Self.tables.filter(has)
        guard present.isEmpty || present == Self.tables else {
            let missing = Self.tables.filter { !has($0) }.joined(separator: ", ")
            return [
                Conflict(
                    problem: "The database has \(present.joined(separator: ", ")) but not \(missing).",
                    fix: "Give Latchkey an empty database, or one with all four original tables.")
            ]
        }
        return namesInTheWay + present.flatMap { storageConflicts(of: $0) + columnConflicts(of: $0) }
    }

    private var namesInTheWay: [Conflict] {
        let ours = Self.names(after: "CREATE TABLE IF NOT EXISTS") + Self.names(after: "INVOKER VIEW")
        return ours.filter { has($0) && !Self.tables.contains($0) }.map {
            Conflict(
                problem: "Table \($0) is not Latchkey's, and Latchkey needs the name.",
                fix: "RENAME TABLE \($0) TO old_\($0);")
        }
    }

    private func storageConflicts(of table: String) -> [Conflict] {
        var conflicts: [Conflict] = []
        if storage[table]?.engine != "InnoDB" {
            conflicts.append(
                Conflict(
                    problem: "Table \(table) is not an InnoDB table.", fix: "ALTER TABLE \(table) ENGINE = InnoDB;"))
        }
        let collations =
            [storage[table]?.collation] + columns.filter { $0.table == table && isOriginal($0) }.map(\.collation)
        if let other = collations.compactMap({ $0 }).first(where: { $0 != Self.collation }) {
            conflicts.append(
                Conflict(
                    problem: "Table \(table) uses the collation \(other), not \(Self.collation).",
                    fix: "Drop the foreign keys to user (migrate makes them again), then: "
                        + "ALTER TABLE \(table) CONVERT TO CHARACTER SET utf8mb4 COLLATE \(Self.collation);"))
        }
        return conflicts
    }

    private func columnConflicts(of table: String) -> [Conflict] {
        let own = columns.filter { $0.table == table }
        var conflicts: [Conflict] = Self.expected.filter { $0.table == table }.compactMap { _, name, types in
            let found = own.first { $0.name == name }?.definition
            guard !types.contains(where: (found ?? "").hasPrefix) else { return nil }
            return Conflict(
                problem: "Column \(table).\(name) is \(found ?? "missing"), and should be \(types[0]).",
                fix: "ALTER TABLE \(table) \(found == nil ? "ADD" : "MODIFY") \(name) \(types[0]);")
        }
        let added = Self.names(after: "ADD COLUMN IF NOT EXISTS", inStatementsOn: table)
        for column in own where !isOriginal(column) && (added.contains(column.name) || column.needsValue) {
            let place = "Column \(table).\(column.name)"
            conflicts.append(
                added.contains(column.name)
                    ? Conflict(problem: "\(place) has a name that Latchkey needs.", fix: "Rename or drop it.")
                    : Conflict(problem: "\(place) needs a value that Latchkey cannot give.", fix: "Give it a default."))
        }
        if own.filter(\.isPrimary).map(\.name) != (table == "user" ? ["id"] : []) {
            conflicts.append(
                Conflict(
                    problem: "Table \(table) does not have the original primary key.",
                    fix: table == "user" ? "Make id its primary key." : "ALTER TABLE \(table) DROP PRIMARY KEY;"))
        }
        return conflicts
    }

    private func isOriginal(_ column: Column) -> Bool {
        Self.expected.contains { $0.table == column.table && $0.name == column.name }
    }

    /// The names that the migrations give things, read from their text so that no list can fall behind them.
    private static func names(after words: String, inStatementsOn table: String? = nil) -> [String] {
        let statements = Migration.all.flatMap(\.statements).filter {
            $0.hasPrefix(table.map { "ALTER TABLE \($0)\n" } ?? "")
        }
        return statements.flatMap { $0.names(after: words) }
    }
}

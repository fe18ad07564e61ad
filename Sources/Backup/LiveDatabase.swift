import Addresses
import FoundationEssentials
import MariaDB
import Schema

/// The database that a restore replaces, which may be missing, empty, of an older schema or damaged.
struct LiveDatabase {
    enum Condition {
        case current, needsMigrating, damaged
    }

    let database: Database
    private let server: Database
    private let name: String

    init(at address: DatabaseAddress, on server: Database) {
        database = Database(Cluster(address), timeouts: .command)
        self.server = server
        name = address.name
    }

    func condition() throws -> Condition {
        guard try server.comment(ofDatabase: name) != nil else { return .needsMigrating }
        do {
            // Tables of Latchkey's own with no record of any migration are what is left of a database.
            if try Schema(database).version() == 0, try server.tableNames(in: name).contains("serverkey") {
                return .damaged
            }
            guard try Schema(database).pending().isEmpty else { return .needsMigrating }
            for rule in TableRule.all { _ = try database.exists("SELECT COUNT(*) FROM \(identifier: rule.table)") }
            return .current
        } catch let error as DatabaseError where error.kind == .missingTable || error.kind == .other {
            return .damaged
        }
    }

    /// Gives it whole tables of the current schema. Returns the database that damaged ones were moved to.
    func makeCurrent() throws -> String? {
        let aside = try condition() == .damaged ? try moveTablesAside() : nil
        if try server.comment(ofDatabase: name) == nil { try server.execute("CREATE DATABASE \(identifier: name)") }
        if try ownTables().isEmpty { try dropOwnViews() }
        try Schema(database).migrate { _ in }
        return aside
    }

    private func ownTables() throws -> [String] {
        try server.tableNames(in: name).filter(TableRule.all.map(\.table).contains)
    }

    /// The first migration would take views that have outlived their tables for the operator's own.
    private func dropOwnViews() throws {
        for view in Set(Migration.all.flatMap(\.views)) {
            try database.execute("DROP VIEW IF EXISTS \(identifier: view)")
        }
    }

    private func moveTablesAside() throws -> String {
        let aside = "\(name)_damaged_\(Int(Date().timeIntervalSince1970))"
        let moves: [SQL] = try ownTables().map {
            "\(identifier: name).\(identifier: $0) TO \(identifier: aside).\(identifier: $0)"
        }
        try dropKeysToMissingTables()
        try server.execute("CREATE DATABASE \(identifier: aside)")
        try server.execute("RENAME TABLE \(list: moves)")
        return aside
    }

    /// Such a key would go on naming this database after its table had moved, and be in the way of the new table.
    private func dropKeysToMissingTables() throws {
        let present = try ownTables()
        let keys: [(table: String, name: String, parent: String)] = try database.rows(
            """
            SELECT table_name, constraint_name, referenced_table_name FROM information_schema.referential_constraints
            WHERE constraint_schema = DATABASE()
            """
        ) { (table: try $0.next(), name: try $0.next(), parent: try $0.next()) }
        for key in keys where present.contains(key.table) && !present.contains(key.parent) {
            try database.execute("ALTER TABLE \(identifier: key.table) DROP FOREIGN KEY \(identifier: key.name)")
        }
    }
}

import Accounts
import Addresses
import MariaDB
import Schema

/// The database that a restore replaces, which may be missing, empty, of an older schema, or short of some tables.
struct LiveDatabase {
    let database: Database
    private let backup: StagedBackup

    private var server: Database { backup.server }
    private var name: String { backup.target.name }

    init(beside backup: StagedBackup) {
        database = Database(Cluster(backup.target), timeouts: .command)
        self.backup = backup
    }

    /// Whether it has every table of the current schema.
    func isCurrent() throws -> Bool {
        try ownTables().count == TableRule.all.count && Schema(database).pending().isEmpty
    }

    /// Gives it every table of the current schema. What the tables that it has hold is kept.
    func makeCurrent(challengeLifetime: Double) throws {
        if try server.comment(ofDatabase: name) == nil { try server.execute("CREATE DATABASE \(identifier: name)") }
        let present = try ownTables()
        try present.forEach(requireReadable)
        if present.isEmpty { try dropOwnViews() }
        let version = try Schema(database).version()
        // Tables of Latchkey's own with no record of any migration are what is left of a database.
        let lostItsVersion = version == 0 && present.contains("serverkey")
        if lostItsVersion { try requireCurrentColumns(in: present) }
        if lostItsVersion || version == Schema.currentVersion {
            try remake(TableRule.all.map(\.table).filter { !present.contains($0) }, challengeLifetime)
        }
        if lostItsVersion {
            try database.execute("INSERT INTO schemaversion SELECT * FROM \(backup.table("schemaversion"))")
        }
        try Schema(database).migrate { _ in }
    }

    private func ownTables() throws -> [String] {
        try server.tableNames(in: name).filter(TableRule.all.map(\.table).contains)
    }

    /// Only the operator can tell whether its rows are beyond saving.
    private func requireReadable(_ table: String) throws {
        do {
            _ = try database.exists("SELECT COUNT(*) FROM \(identifier: table)")
        } catch let error as DatabaseError where error.kind == .missingTable || error.kind == .other {
            throw BackupError(
                "The table \(table) in use cannot be read. \(error). Nothing was changed. Repair it, or give it up with "
                    + "\"SET foreign_key_checks = 0; DROP TABLE \(table)\", and run the restore again.")
        }
    }

    private func requireCurrentColumns(in tables: [String]) throws {
        let comparison = Comparison(database: database, backup: backup)
        guard try tables.allSatisfy({ try comparison.columns(of: $0).onlyInBackup.isEmpty }) else {
            throw BackupError(
                "The database in use has lost its table schemaversion, and its tables differ from the backup's. Nothing "
                    + "was changed. To restore with no knowledge of later revocations, drop the database first.")
        }
    }

    /// Each is noted as lost before it is made, so that no crash leaves an empty table that is taken at its word.
    private func remake(_ tables: [String], _ challengeLifetime: Double) throws {
        guard !tables.isEmpty else { return }
        try database.execute(script: "SET foreign_key_checks = 0")
        // The notes are kept in this one.
        if tables.contains("serverkey") { try create("serverkey") }
        try database.serverKeys.spendOpenChallenges(lasting: challengeLifetime)
        try LostTables(database: database, backup: backup).note(tables)
        for table in tables where table != "serverkey" { try create(table) }
        try database.execute(script: "SET foreign_key_checks = 1")
    }

    private func create(_ table: String) throws {
        let shown: [(name: String, definition: String)] = try database.rows("SHOW CREATE TABLE \(backup.table(table))")
        {
            (name: try $0.next(), definition: try $0.next())
        }
        // Seen from here, a foreign key may name its parent's database too.
        for row in shown { try database.execute(script: row.definition.replacing("`\(backup.name)`.", with: "")) }
    }

    /// The first migration would take views that have outlived their tables for the operator's own.
    private func dropOwnViews() throws {
        for view in Set(Migration.all.flatMap(\.views)) {
            try database.execute("DROP VIEW IF EXISTS \(identifier: view)")
        }
    }
}

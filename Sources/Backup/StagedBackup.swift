import Addresses
import MariaDB
import Schema

/// A backup that has been found whole, loaded into a database of its own beside the one in use, and migrated.
/// That database is dropped with this object, or after a crash by the next restore.
package final class StagedBackup {
    private static let mark: String = "A backup that latchkey restore is reading"

    /// As the file says it, if it does.
    package private(set) var takenAt: String?
    /// Lines of the settings file that was in use.
    package private(set) var settings: [String] = []
    let name: String
    /// A connection to the server, in no database of Latchkey's. It holds the lock that keeps other restores out.
    let server: Database
    let target: DatabaseAddress

    /// `address` is the database in use, through an account that may make databases.
    package init(beside address: DatabaseAddress) throws {
        let name = address.name + "_restoring"
        let server = Database(Cluster(address.withoutDatabase), timeouts: .command)
        // The lock of a restore that was killed lasts until the server has finished its last statement.
        guard try server.value("SELECT GET_LOCK(\(name), 30)") == 1 else {
            throw BackupError("Another restore is at work on this database. Wait for it to end.")
        }
        guard try server.comment(ofDatabase: name) ?? Self.mark == Self.mark else {
            throw BackupError("A restore needs the name \(name) for a database of its own. Rename the one that has it.")
        }
        do {
            // A comment cannot be bound.
            let comment = SQL(stringLiteral: "'\(Self.mark)'")
            try server.execute("DROP DATABASE IF EXISTS \(identifier: name)")
            try server.execute("CREATE DATABASE \(identifier: name) COMMENT \(comment)")
        } catch let error as DatabaseError where error.kind == .other {
            throw BackupError(
                "\(error). Run this as root on the database's machine, or set LATCHKEY_DATABASE to an account that "
                    + "has all rights on \(address.name) and \(name).")
        }
        self.name = name
        self.server = server
        target = address
    }

    deinit {
        _ = try? server.execute("DROP DATABASE \(identifier: name)")
    }

    /// `didRead` is given the number of bytes so far.
    package func load(descriptor: Int32, named fileName: String, didRead: (Int) -> Void) throws {
        let database = connection()
        // As a dump sets them: its tables come in the order of their names, and it gives computed columns a value.
        try database.execute(script: "SET foreign_key_checks = 0, sql_mode = 'NO_AUTO_VALUE_ON_ZERO'")
        var dump = DumpReader(LineReader(descriptor: descriptor, named: fileName))
        while let statement = try dump.nextStatement() {
            do {
                try database.execute(bytes: statement)
            } catch let error as DatabaseError where !error.isOutage {
                throw BackupError(
                    "The file is damaged near line \(dump.lineNumber), or MariaDB's disk is full. \(error).")
            }
            didRead(dump.bytesRead)
        }
        (takenAt, settings) = (dump.takenAt, dump.settings)
    }

    package func migrate(willApply: (Migration) -> Void) throws {
        let database = connection()
        let schema = Schema(database)
        let version = try schema.version()
        guard version > 0 else { throw BackupError("The file holds no Latchkey database.") }
        guard version <= Schema.currentVersion else {
            throw BackupError("The backup is from a newer Latchkey. Upgrade Latchkey first.")
        }
        // A new view may select from an old one. Some early definitions no longer fit the tables, and later ones follow.
        for migration in Migration.all where migration.version <= version && version < Schema.currentVersion {
            for statement in migration.viewStatements { try? database.execute(script: statement) }
        }
        try schema.migrate(willApply: willApply)
        let present = try server.tableNames(in: name)
        if let missing = TableRule.all.first(where: { !present.contains($0.table) }) {
            throw BackupError("The file lacks the table \(missing.table).")
        }
    }

    /// One of its tables, for a statement that runs in the database in use.
    func table(_ table: String) -> SQL { "\(identifier: name).\(identifier: table)" }

    private func connection() -> Database {
        var address = target
        address.name = name
        return Database(Cluster(address), timeouts: .command)
    }
}

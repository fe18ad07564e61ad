import Accounts
import Addresses
import MariaDB

/// Puts a staged backup into use, by the rules of `TableRule`.
///
/// One transaction locks every row in use, reads what was taken away since the backup, and copies the rest. So a
/// revocation cannot fall between the reading and the copying, and a crash or a full disk leaves things as they were.
/// Until it commits, a running pool reads the old rows and refuses to write.
package struct Restore {
    private let backup: StagedBackup
    private let live: LiveDatabase

    private var database: Database { live.database }
    private var revocations: AccountRevocations { AccountRevocations(database: database, backup: backup) }

    package init(_ backup: StagedBackup) {
        self.backup = backup
        live = LiveDatabase(at: backup.target, on: backup.server)
    }

    /// Nil if the database in use has to be made, migrated or repaired before it can be compared.
    package func preview() throws -> RestoreReport? {
        try live.condition() == .current ? try report() : nil
    }

    /// Makes, migrates or repairs the database in use. Returns the database that damaged tables were moved to.
    package func prepare() throws -> String? {
        try live.makeCurrent()
    }

    /// `record` writes the restore's event, inside the transaction.
    package func apply(willCopy: (_ table: String) -> Void, record: (Database) throws -> Void) throws -> RestoreReport {
        // At this level, locks cover the gaps between rows too.
        try database.execute(script: "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        try database.execute(script: "SET foreign_key_checks = 0, idle_transaction_timeout = 60")
        return try database.transaction {
            guard try database.value("SELECT @@foreign_key_checks") == 0 else {
                throw BackupError("The connection to the database was lost. Run the restore again.")
            }
            for rule in TableRule.all {
                _ = try database.exists(
                    "SELECT COUNT(*) FROM \(identifier: rule.table) FORCE INDEX (PRIMARY) FOR UPDATE")
            }
            let report = try report()
            if report.knowsRevocations { try revocations.applyToBackup() } else { try adoptInstallation() }
            for rule in TableRule.all {
                willCopy(rule.table)
                try follow(rule, knowingRevocations: report.knowsRevocations)
            }
            try revocations.unretireWhatCameBack()
            if report.knowsRevocations { try database.appSessions.tellApps(of: .everyones) }
            try deleteOrphans()
            try record(database)
            return report
        }
    }

    private func follow(_ rule: TableRule, knowingRevocations: Bool) throws {
        let table: SQL = "\(identifier: rule.table)"
        switch rule.fate {
        case .untouched:
            break
        case .untouchedOrEmptied where knowingRevocations:
            break
        case .emptied, .untouchedOrEmptied:
            try database.execute("DELETE FROM \(table)")
        case .survivors(let key, _, _) where knowingRevocations:
            try database.execute("DELETE r FROM \(table) r WHERE \(Self.isAbsent(key, from: backup.table(rule.table)))")
        case .merged where knowingRevocations:
            try database.execute("INSERT IGNORE INTO \(try rowsOfBackup(for: rule.table))")
        case .replaced, .survivors, .merged:
            try database.execute("DELETE FROM \(table)")
            try database.execute("INSERT INTO \(try rowsOfBackup(for: rule.table))")
        }
    }

    private func rowsOfBackup(for table: String) throws -> SQL {
        let columns: [SQL] = try columns(of: table).shared.map { "\(identifier: $0)" }
        return "\(identifier: table) (\(list: columns)) SELECT \(list: columns) FROM \(backup.table(table))"
    }

    /// An operator may have added columns to either.
    private func columns(of table: String) throws -> (shared: [String], onlyInBackup: [String]) {
        let saved = try database.columnNames(of: table, in: backup.name)
        let present = try database.columnNames(of: table, in: backup.target.name)
        return (saved.filter(present.contains), saved.filter { !present.contains($0) })
    }

    /// Follows the foreign keys that cascade, which were switched off for the copying.
    private func deleteOrphans() throws {
        let keys: [(table: String, column: String, parent: String, parentColumn: String)] = try database.rows(
            """
            SELECT k.table_name, k.column_name, k.referenced_table_name, k.referenced_column_name
            FROM information_schema.key_column_usage k JOIN information_schema.referential_constraints r
                ON r.table_name = k.table_name AND r.constraint_name = k.constraint_name
            WHERE k.table_schema = DATABASE() AND r.constraint_schema = DATABASE() AND r.delete_rule = 'CASCADE'
                AND k.table_name IN (\(list: TableRule.all.map(\.table)))
            """
        ) { (table: try $0.next(), column: try $0.next(), parent: try $0.next(), parentColumn: try $0.next()) }
        for key in keys {
            try database.execute(
                """
                DELETE r FROM \(identifier: key.table) r LEFT JOIN \(identifier: key.parent) p
                    ON p.\(identifier: key.parentColumn) = r.\(identifier: key.column)
                WHERE r.\(identifier: key.column) IS NOT NULL AND p.\(identifier: key.parentColumn) IS NULL
                """)
        }
    }

    /// Whether the row `r` has no counterpart in another table.
    private static func isAbsent(_ key: [String], from table: SQL) -> SQL {
        let (ours, theirs): ([SQL], [SQL]) = (key.map { "r.\(identifier: $0)" }, key.map { "o.\(identifier: $0)" })
        return "NOT EXISTS (SELECT 1 FROM \(table) o WHERE (\(list: theirs)) = (\(list: ours)))"
    }

    // MARK: Installations

    /// An installation is known by its sealing key. One that took over another's backup keeps a hash of that key.
    private func isSameInstallation() throws -> Bool {
        try database.exists(
            """
            SELECT 1 FROM \(backup.table("serverkey")) b JOIN serverkey l ON l.secret IN (b.secret, UNHEX(SHA2(b.secret, 256)))
            WHERE b.name = 'seal'
            """)
    }

    private func adoptInstallation() throws {
        try database.execute(
            """
            INSERT IGNORE INTO serverkey (name, secret)
            SELECT CONCAT('restored-', LEFT(SHA2(secret, 256), 16)), UNHEX(SHA2(secret, 256))
            FROM \(backup.table("serverkey")) WHERE name = 'seal'
            """)
        for kind in HeldSecrets.Kind.allCases {
            try database.execute("UPDATE \(backup.table(kind.table)) SET is_held = (\(kind.hasSecret))")
        }
    }

    // MARK: The report

    private func report() throws -> RestoreReport {
        let knowsRevocations = try isSameInstallation()
        let changes = knowsRevocations ? try revocations.differences() + survivorLists() : try takeoverLists()
        return RestoreReport(
            knowsRevocations: knowsRevocations,
            accounts: try database.value("SELECT COUNT(*) FROM \(backup.table("user"))") ?? 0,
            lists: changes + [try operatorsOwn()])
    }

    private func survivorLists() throws -> [RestoreReport.List] {
        try TableRule.all.flatMap { rule -> [RestoreReport.List] in
            guard case .survivors(let key, let noun, let label) = rule.fate else { return [] }
            let (saved, present): (SQL, SQL) = (backup.table(rule.table), "\(identifier: rule.table)")
            let title = noun.prefix(1).uppercased() + noun.dropFirst()
            func names(in table: SQL, absentFrom other: SQL) throws -> [String] {
                try database.column("SELECT \(label) FROM \(table) r WHERE \(Self.isAbsent(key, from: other))")
            }
            return [
                .init(
                    key: noun + "Removed", heading: "\(title) removed since, which stay removed",
                    names: try names(in: saved, absentFrom: present)),
                .init(
                    key: noun + "Added", heading: "\(title) added since, which go",
                    names: try names(in: present, absentFrom: saved)),
            ]
        }
    }

    private func takeoverLists() throws -> [RestoreReport.List] {
        let replaced = RestoreReport.List(
            key: "accountsAdded", heading: "Accounts in this database that the backup lacks, which go",
            names: try database.column(
                "SELECT IFNULL(username, id) FROM user WHERE id NOT IN (SELECT id FROM \(backup.table("user")))"))
        return try [replaced]
            + HeldSecrets.Kind.allCases.map { kind in
                RestoreReport.List(
                    key: kind.rawValue + "Held", heading: kind.heading,
                    names: try database.column(
                        "SELECT name FROM \(backup.table(kind.table)) WHERE \(kind.hasSecret) ORDER BY name"))
            }
    }

    private func operatorsOwn() throws -> RestoreReport.List {
        let ours = TableRule.all.map(\.table)
        let tables = try database.tableNames(in: backup.name).filter { !ours.contains($0) }
        let columns = try ours.flatMap { table in try self.columns(of: table).onlyInBackup.map { "\(table).\($0)" } }
        return RestoreReport.List(
            key: "notRestored", heading: "Tables and columns of your own, which are in the file and are not restored",
            names: tables + columns)
    }
}

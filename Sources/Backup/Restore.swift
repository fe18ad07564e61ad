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
    private let challengeLifetime: Double

    private var database: Database { live.database }
    private var comparison: Comparison { Comparison(database: database, backup: backup) }
    private var revocations: AccountRevocations { AccountRevocations(database: database, backup: backup) }
    private var lineage: Lineage { Lineage(database: database, backup: backup) }
    private var lostTables: LostTables { LostTables(database: database, backup: backup) }

    package init(_ backup: StagedBackup, policy: Policy) {
        self.backup = backup
        live = LiveDatabase(beside: backup)
        challengeLifetime = policy.lifetimes.challenge
    }

    /// Nil if the database in use has to be made, migrated or repaired before it can be compared.
    package func preview() throws -> RestoreReport? {
        guard try live.isCurrent(), try lostTables.rules().isEmpty else { return nil }
        return try comparison.report(comparing: lineage.descendsFromBackup(), lost: [])
    }

    /// Makes, migrates or repairs the database in use.
    package func prepare() throws {
        try live.makeCurrent(challengeLifetime: challengeLifetime)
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
            let (comparing, lost) = (try lineage.descendsFromBackup(), try lostTables.rules())
            if comparing { try lostTables.fill() }
            let report = try comparison.report(comparing: comparing, lost: lost)
            if comparing { try revocations.applyToBackup() }
            if !comparing || lost.contains(where: { $0.table == "serverkey" }) { try lineage.adoptBackup() }
            for rule in TableRule.all {
                willCopy(rule.table)
                try follow(rule, knowingRevocations: comparing)
            }
            try revocations.unretireWhatCameBack()
            if !report.knowsRevocations { try holdSecrets() }
            try lostTables.forget()
            try database.serverKeys.spendOpenChallenges(lasting: challengeLifetime)
            if comparing { try database.appSessions.tellApps(of: .everyones) }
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
            try database.execute(
                "DELETE r FROM \(table) r WHERE \(Comparison.isAbsent(key, from: backup.table(rule.table)))")
        case .merged where knowingRevocations:
            try database.execute("INSERT IGNORE INTO \(try comparison.rowsOfBackup(for: rule.table))")
        case .replaced, .survivors, .merged:
            try database.execute("DELETE FROM \(table)")
            try database.execute("INSERT INTO \(try comparison.rowsOfBackup(for: rule.table))")
        }
    }

    /// Follows the foreign keys that cascade, which were switched off for the copying.
    private func deleteOrphans() throws {
        let keys: [(table: String, column: String, parent: String, parentColumn: String)] = try database.rows(
            """
            SELECT k.table_name, k.column_name, k.referenced_table_name, k.referenced_column_name
            FROM information_schema.key_column_usage k JOIN information_schema.referential_constraints r
                ON r.table_name = k.table_name AND r.constraint_name = k.constraint_name
            WHERE k.table_schema = DATABASE() AND r.constraint_schema = DATABASE() AND r.delete_rule = 'CASCADE'
                AND k.table_name IN (\(set: TableRule.all.map(\.table)))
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

    private func holdSecrets() throws {
        for kind in HeldSecrets.Kind.allCases {
            try database.execute("UPDATE \(identifier: kind.table) SET is_held = (\(kind.hasSecret))")
        }
    }
}

import Addresses
import MariaDB

/// How a staged backup differs from the database in use, which it only reads.
struct Comparison {
    let database: Database
    let backup: StagedBackup

    /// Whether the row `r` has no counterpart in another table.
    static func isAbsent(_ key: [String], from table: SQL) -> SQL {
        let (ours, theirs): ([SQL], [SQL]) = (key.map { "r.\(identifier: $0)" }, key.map { "o.\(identifier: $0)" })
        return "NOT EXISTS (SELECT 1 FROM \(table) o WHERE (\(list: theirs)) = (\(list: ours)))"
    }

    /// An operator may have added columns to either.
    func columns(of table: String) throws -> (shared: [String], onlyInBackup: [String]) {
        let saved = try database.columnNames(of: table, in: backup.name)
        let present = try database.columnNames(of: table, in: backup.target.name)
        return (saved.filter(present.contains), saved.filter { !present.contains($0) })
    }

    func report() throws -> RestoreReport {
        let knowsRevocations = try isSameInstallation()
        let revocations = AccountRevocations(database: database, backup: backup)
        if knowsRevocations { try backup.keepDefaultASite(in: database) }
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

    /// An installation is known by its sealing key. One that took over another's backup keeps a hash of that key.
    private func isSameInstallation() throws -> Bool {
        try database.exists(
            """
            SELECT 1 FROM \(backup.table("serverkey")) b JOIN serverkey l ON l.secret IN (b.secret, UNHEX(SHA2(b.secret, 256)))
            WHERE b.name = 'seal'
            """)
    }
}

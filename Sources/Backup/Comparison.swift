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

    /// What follows INSERT INTO to copy a table of the backup.
    func rowsOfBackup(for table: String) throws -> SQL {
        let columns: [SQL] = try self.columns(of: table).shared.map { "\(identifier: $0)" }
        return "\(identifier: table) (\(list: columns)) SELECT \(list: columns) FROM \(backup.table(table))"
    }

    /// `comparing` says whether the database in use has grown out of the backup.
    func report(comparing: Bool, lost: [TableRule]) throws -> RestoreReport {
        let knowsRevocations = comparing && !lost.contains(where: \.holdsRevocations)
        let revocations = AccountRevocations(database: database, backup: backup)
        if comparing { try backup.keepDefaultASite(in: database) }
        var changes = comparing ? try revocations.differences() + survivorLists() : [try accountsReplaced()]
        if !knowsRevocations { changes += try heldLists(ofSurvivors: comparing) }
        changes.append(.init(key: "tablesLost", heading: "Tables that were missing", names: lost.map(\.table)))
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
            func names(in table: SQL, of users: SQL, absentFrom other: SQL) throws -> [String] {
                try database.column(
                    """
                    WITH account AS (SELECT id, IFNULL(username, id) AS name FROM \(users))
                    SELECT \(label) FROM \(table) r WHERE \(Self.isAbsent(key, from: other))
                    """)
            }
            return [
                .init(
                    key: noun + "Removed", heading: "\(title) removed since, which stay removed",
                    names: try names(in: saved, of: backup.table("user"), absentFrom: present)),
                .init(
                    key: noun + "Added", heading: "\(title) added since, which go",
                    names: try names(in: present, of: "user", absentFrom: saved)),
            ]
        }
    }

    private func accountsReplaced() throws -> RestoreReport.List {
        RestoreReport.List(
            key: "accountsAdded", heading: "Accounts in this database that the backup lacks, which go",
            names: try database.column(
                "SELECT IFNULL(username, id) FROM user WHERE id NOT IN (SELECT id FROM \(backup.table("user")))"))
    }

    private func heldLists(ofSurvivors: Bool) throws -> [RestoreReport.List] {
        try HeldSecrets.Kind.allCases.map { kind in
            let saved = backup.table(kind.table)
            let table: SQL = ofSurvivors ? "\(identifier: kind.table)" : saved
            return RestoreReport.List(
                key: kind.rawValue + "Held", heading: kind.heading,
                names: try database.column(
                    "SELECT name FROM \(table) WHERE \(kind.hasSecret) AND id IN (SELECT id FROM \(saved)) ORDER BY name"
                ))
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

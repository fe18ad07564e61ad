import MariaDB

/// The tables that the database in use had lost, and that were made again, empty. Notes in `serverkey` name them until
/// a restore commits.
struct LostTables {
    let database: Database
    let backup: StagedBackup

    func note(_ tables: [String]) throws {
        for table in tables {
            try database.execute("INSERT IGNORE INTO serverkey (name, secret) VALUES (\("lost-" + table), '')")
        }
    }

    func rules() throws -> [TableRule] {
        let notes: [String] = try database.column("SELECT name FROM serverkey WHERE name LIKE 'lost-%'")
        return TableRule.all.filter { notes.contains("lost-" + $0.table) }
    }

    /// Gives them the backup's rows, so that their emptiness is not taken for revocations. Accounts and passkeys that
    /// are on record as gone are left out.
    func fill() throws {
        for rule in try rules() {
            switch rule.fate {
            case .emptied, .untouched, .untouchedOrEmptied: continue
            case .replaced, .survivors, .merged:
                let rows = try Comparison(database: database, backup: backup).rowsOfBackup(for: rule.table)
                try database.execute("INSERT IGNORE INTO \(rows)")
            }
        }
        let lost = try rules().map(\.table)
        let retired: SQL = "SELECT id_hash FROM retired WHERE kind ="
        if lost.contains("user") {
            try database.execute("DELETE FROM user WHERE UNHEX(SHA2(id_key, 256)) IN (\(retired) 'user')")
        }
        if lost.contains("usercredential") {
            try database.execute(
                "DELETE c FROM usercredential c WHERE \(AccountRevocations.passkeyHash) IN (\(retired) 'credential')")
        }
    }

    func forget() throws {
        try database.execute("DELETE FROM serverkey WHERE name LIKE 'lost-%'")
    }
}

extension TableRule {
    /// Whether something that was taken away can come back if the table is lost.
    var holdsRevocations: Bool {
        switch fate {
        case .replaced, .survivors: true
        case .emptied, .untouched, .untouchedOrEmptied, .merged: table == "retired"
        }
    }
}

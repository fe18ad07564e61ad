import Addresses
import LatchkeyServer
import MariaDB
import Posix
import Schema
import Settings

/// Makes and migrates the database of an installation.
struct DatabaseSetup {
    /// The pool's account.
    private let address: DatabaseAddress
    private let administrator: DatabaseAddress

    /// Without an `administrator`, a local server's own is used, or else the pool's account.
    init(_ settings: Settings, administrator: DatabaseAddress?) {
        address = settings.database
        self.administrator = administrator ?? settings.administrativeAddress()
    }

    /// Makes the database and the pool's account, if the server is on this machine and they are missing.
    func create() throws {
        guard address.userForRoot != nil, administrator != address, !poolCanConnect else { return }
        let server = Self.connect(administrator.withoutDatabase)
        let (name, account): (SQL, SQL) = ("\(identifier: address.name)", "\(identifier: address.user)@localhost")
        try server.execute("CREATE DATABASE IF NOT EXISTS \(name)")
        try server.execute("CREATE USER IF NOT EXISTS \(account) IDENTIFIED VIA unix_socket")
        // It cannot change the schema. Temporary tables are for a dry run of an import.
        try server.execute("GRANT SELECT, INSERT, UPDATE, DELETE, CREATE TEMPORARY TABLES ON \(name).* TO \(account)")
    }

    /// Throws, and changes nothing, if the pool cannot reach the database or a migration would be refused.
    func check() throws {
        do {
            _ = try Self.connect(address).exists("SELECT 1")
        } catch {
            throw SetupError(
                "The database \(address) cannot be used. \(error)",
                fix: "Start MariaDB, or correct \(Key.database.name) in \(SettingsFile.defaultPath).")
        }
        let database = Self.connect(administrator)
        guard try !Schema(database).pending().isEmpty else { return }
        try Schema(database).requireFreeNames()
        do {
            // It takes the rights that migrations take.
            try database.execute(script: "CREATE OR REPLACE VIEW latchkey_probe AS SELECT 1")
            try database.execute(script: "DROP VIEW latchkey_probe")
        } catch let error as DatabaseError where !error.isOutage {
            throw SetupError(
                "The account \(administrator) may not change the schema. \(error)",
                fix: "Give the command an account that may, by putting this before it: "
                    + "\(Key.database.name)=mariadb://USER:PASSWORD@HOST/\(address.name)")
        }
    }

    func migrate(note: (String) -> Void) throws {
        let database = Self.connect(administrator)
        try Schema(database).migrate { note("Applying \($0.name)") }
        // Where the read-only role is in use, it gains the new views.
        let roleGrants: SQL = "SELECT 1 FROM mysql.tables_priv WHERE db = DATABASE() AND user = 'latchkey_reader'"
        guard (try? database.exists(roleGrants)) == true else { return }
        for statement in Migration.statements(inFile: "sql/read_only_role.sql") {
            // A local administrator may grant all of them. Another account may not, and the upgrade does not depend on it.
            try? database.execute(script: statement)
        }
    }

    private var poolCanConnect: Bool { (try? Self.connect(address).exists("SELECT 1")) == true }

    private static func connect(_ address: DatabaseAddress) -> Database {
        Database(Cluster(address), timeouts: .command)
    }
}

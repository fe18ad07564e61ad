import Addresses
import Harness
import MariaDB

/// A way in which a database goes on answering reads while some or all writes cannot be made.
package enum WriteFault: Sendable {
    case readOnly
    /// What a plain `mariadb-dump` does.
    case tablesLockedForReading
    case globalReadLock
    /// One table can be neither written nor read.
    case tableLocked(String)
    /// A forgotten transaction holds the account's row and its sessions.
    case lockedAccount(id: String)

    /// Runs `body` while the fault lasts. Only the last two kinds leave the server's other databases alone.
    package func during<Result>(on database: Harness.Database, _ body: () throws -> Result) throws -> Result {
        let holder = MariaDB.Database(Cluster(try DatabaseAddress(url: database.url)), timeouts: .command)
        func holding(_ begin: String, until end: String) throws -> Result {
            try holder.execute(script: begin)
            defer { try? holder.execute(script: end) }
            return try body()
        }
        switch self {
        case .readOnly:
            return try holding("SET GLOBAL read_only = ON", until: "SET GLOBAL read_only = OFF")
        case .tablesLockedForReading:
            let tables: [String] = try holder.column("SHOW FULL TABLES WHERE table_type = 'BASE TABLE'")
            let list = tables.map { "`\($0)` READ" }.joined(separator: ", ")
            return try holding("LOCK TABLES \(list)", until: "UNLOCK TABLES")
        case .tableLocked(let table):
            return try holding("LOCK TABLES `\(table)` WRITE", until: "UNLOCK TABLES")
        case .globalReadLock:
            return try holding("FLUSH TABLES WITH READ LOCK", until: "UNLOCK TABLES")
        case .lockedAccount(let id):
            return try holder.transaction {
                try holder.execute("UPDATE user SET credo = credo WHERE id = \(id)")
                try holder.execute("UPDATE usersession FORCE INDEX (owner) SET address = address WHERE user_id = \(id)")
                return try body()
            }
        }
    }
}

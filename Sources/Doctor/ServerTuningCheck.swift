import Addresses
import Glibc
import LatchkeyWire
import MariaDB
import Settings

/// The settings and state of one database server that no connection can set for itself.
struct ServerTuningCheck {
    /// About how many statements a busy connection keeps prepared.
    private static let statementsPerConnection: Int = 50
    private static let lowDiskSpace: UInt = 100 << 20

    let database: Database
    let address: DatabaseAddress
    let settings: Settings

    func findings() throws -> [Finding] {
        try durability() + limits() + diskSpace()
    }

    private func durability() throws -> [Finding] {
        var findings: [Finding] = []
        if try holds("@@innodb_flush_log_at_trx_commit <> 1") {
            findings.append(
                .warning(
                    "Commits are not durable: a crash could lose accounts and revive revoked sessions.",
                    fix: "Set innodb_flush_log_at_trx_commit = 1 in MariaDB's configuration."))
        }
        if try holds("@@log_bin AND @@sync_binlog <> 1") {
            findings.append(
                .warning(
                    "The binary log is on and sync_binlog is not 1, so a power cut could undo acknowledged commits.",
                    fix: "Set sync_binlog = 1 in MariaDB's configuration."))
        }
        return findings
    }

    private func limits() throws -> [Finding] {
        var findings: [Finding] = []
        // One for each worker, one each for the sweeper and the sender, and two for the busiest batches.
        let connections = (settings.workers + 4) * settings.site.pools.count
        if let limit = try database.value("SELECT @@max_connections", as: Int.self), limit < connections {
            findings.append(
                .problem(
                    "The workers need \(connections) connections, and the database allows \(limit).",
                    fix: "Raise max_connections in MariaDB's configuration, or lower \(Key.workers.name)."))
        }
        let statements = connections * Self.statementsPerConnection
        if let limit = try database.value("SELECT @@max_prepared_stmt_count", as: Int.self), limit < statements {
            let message = "The workers need about \(statements) prepared statements, and the database allows \(limit)."
            let fix = DatabaseError.Obstacle.preparedStatementLimit.fix
            // Between the two, connections only prepare some statements again.
            findings.append(limit < connections * 10 ? .problem(message, fix: fix) : .warning(message, fix: fix))
        }
        return findings
    }

    /// Only a server on this machine has a disk that can be looked at.
    private func diskSpace() throws -> [Finding] {
        var disk = statvfs()
        guard address.socket != nil || HostAndPort.loopbackNames.contains(address.hosts[0].name),
            let folder = try database.value("SELECT @@datadir", as: String.self), statvfs(folder, &disk) == 0
        else { return [] }
        let free = disk.f_bavail * disk.f_frsize
        guard free < Self.lowDiskSpace else { return [] }
        let message = "The disk that holds \(folder) is full or nearly so: \(free >> 20) MiB are free."
        let fix = DatabaseError.Obstacle.diskFull.fix
        return [free < Self.lowDiskSpace / 20 ? .problem(message, fix: fix) : .warning(message, fix: fix)]
    }

    private func holds(_ condition: SQL) throws -> Bool {
        try database.exists("SELECT 1 FROM DUAL WHERE \(condition)")
    }
}

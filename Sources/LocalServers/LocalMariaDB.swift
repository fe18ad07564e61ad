import FoundationEssentials
import Glibc
import LatchkeyWire
import Posix

/// A MariaDB of our own in a folder. It has no network port, and its socket admits the calling user and root.
package struct LocalMariaDB: Sendable {
    package let user: String
    private let folder: ServerFolder

    package init(in folder: ServerFolder) throws {
        guard let name = getpwuid(geteuid())?.pointee.pw_name else {
            throw Failure("MariaDB admits users by name, and user \(geteuid()) has none in /etc/passwd.")
        }
        user = String(cString: name)
        self.folder = folder
    }

    package var socket: String { folder.path + "/mariadb.sock" }
    package var isInstalled: Bool { Files.exists(data) }
    private var data: String { folder.path + "/mariadb" }

    package func url(database: String) -> String {
        "mariadb://\(PercentEncoding.encode(user))@localhost/\(database)?socket=\(socket)"
    }

    /// Starts the server, with a database `latchkey`. A mariadb.cnf in the folder overrides the tuning.
    package func start(options: [String] = []) throws -> ChildProcess {
        if !isInstalled { try install() }
        let ownTuning = folder.path + "/mariadb.cnf"
        let configuration = """
            [mariadbd]
            datadir = \(data)
            socket = \(socket)
            tmpdir = \(folder.path)/run
            pid-file = \(folder.path)/run/mariadb.pid
            init-file = \(folder.path)/run/mariadb.sql
            skip-networking
            skip-name-resolve
            character-set-server = utf8mb4
            collation-server = utf8mb4_unicode_ci
            max-connections = 1100
            innodb-flush-log-at-trx-commit = 1
            innodb-log-file-size = \(Self.logSize)
            key-buffer-size = 1M
            aria-pagecache-buffer-size = 16M
            \(Files.exists(ownTuning) ? "!include \(ownTuning)" : "")

            """
        try Files.write(Array(configuration.utf8), to: folder.path + "/run/mariadb.cnf")
        try Files.write(Array("CREATE DATABASE IF NOT EXISTS latchkey;\n".utf8), to: folder.path + "/run/mariadb.sql")
        let command =
            ["mariadbd", "--defaults-file=\(folder.path)/run/mariadb.cnf"] + (geteuid() == 0 ? ["--user=root"] : [])
        // The socket takes connections early, but the greeting comes only when the server is ready.
        return try folder.launch(command + options, log: "mariadb.log") {
            (try? StreamSocket(path: socket).receive().isEmpty) == false
        }
    }

    /// Brings MariaDB's own tables up to the running server's version, which a new container image may have raised.
    package func upgradeSystemTables() throws {
        let command = [
            "mariadb-upgrade", "--no-defaults", "--socket=\(socket)", "--user=\(user)", "--upgrade-system-tables",
        ]
        guard try ChildProcess(command, output: folder.path + "/mariadb.log").wait(seconds: 600) == 0 else {
            throw folder.failure(of: command[0], log: "mariadb.log")
        }
    }

    private static let logSize: String = "48M"

    /// Builds the data folder under another name, so that an interrupted run leaves nothing that looks finished.
    private func install() throws {
        let draft = folder.path + "/run/mariadb-draft"
        if Files.exists(draft) { try FileManager.default.removeItem(atPath: draft) }
        let command = [
            "mariadb-install-db", "--no-defaults", "--datadir=\(draft)", "--tmpdir=\(folder.path)/run",
            "--skip-test-db", "--skip-name-resolve", "--auth-root-socket-user=\(user)",
            "--innodb-log-file-size=\(Self.logSize)",
        ]
        guard try ChildProcess(command, output: folder.path + "/mariadb.log").wait(seconds: 300) == 0 else {
            throw folder.failure(of: command[0], log: "mariadb.log")
        }
        guard rename(draft, data) == 0 else { throw SystemError("make \(data)") }
    }
}

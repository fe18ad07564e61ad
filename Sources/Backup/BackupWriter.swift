import Addresses
import Glibc
import LatchkeyWire
import MariaDB
import Posix
import Schema

/// Writes every table as it was at one moment. It takes no lock, so the pool goes on serving.
package struct BackupWriter {
    private static let bufferSize: Int = 1 << 20

    private let database: Database

    package init(of database: Database) {
        self.database = database
    }

    /// `settings` are lines of a settings file. `write` is given the backup piece by piece.
    package func write(withSettings settings: [String], _ write: ([UInt8]) throws -> Void) throws {
        guard try Schema(database).version() > 0 else {
            throw BackupError("The database \(database.cluster.address) holds no Latchkey tables to back up.")
        }
        var checksum = BackupFormat.Checksum()
        var buffer: [UInt8] = []
        func add(_ line: [UInt8]) throws {
            checksum.add(line)
            buffer += line
            if buffer.count >= Self.bufferSize { try write(exchange(&buffer, with: [])) }
        }
        for comment in [BackupFormat.heading] + settings.map({ BackupFormat.settingPrefix + $0 }) {
            try add(Array((comment + "\n").utf8))
        }
        try dump(add)
        try write(buffer + checksum.line)
    }

    private func dump(_ add: ([UInt8]) throws -> Void) throws {
        let address = database.cluster.address
        // The migrations make the views, so the pool's account needs no right to show them.
        let tables = try database.tableNames(in: address.name)
        var environment = ChildProcess.inheritedEnvironment.merging(["TZ": "UTC"]) { $1 }
        // Other users can read a program's arguments, but not its environment.
        environment["MYSQL_PWD"] = address.password

        let (output, errors) = (try Pipe(), try ScratchFile())
        let process = try ChildProcess(
            command(for: address) + ["--", address.name] + tables, environment: environment,
            output: output.writingPath, errors: errors.path)
        output.closeWritingEnd()
        var lines = LineReader(descriptor: output.readingEnd, named: "mariadb-dump")
        while let line = try lines.next() { try add(line) }
        guard process.wait(seconds: 60) == 0 else { throw BackupError("mariadb-dump failed. \(errors.text.trimmed)") }
    }

    private func command(for address: DatabaseAddress) -> [String] {
        let asUser = address.userForRoot.map {
            ["setpriv", "--reuid=\($0.id)", "--regid=\($0.group)", "--clear-groups"]
        }
        let dump = [
            "mariadb-dump", "--no-defaults", "--single-transaction", "--hex-blob", "--skip-triggers",
            "--no-tablespaces", "--default-character-set=utf8mb4", "--user=\(address.user)",
        ]
        return (asUser ?? []) + dump + route(to: address) + encryption(address.tls)
    }

    private func route(to address: DatabaseAddress) -> [String] {
        let host = address.hosts[database.cluster.hostIndex]
        guard address.usesSocket(for: host) else {
            return ["--protocol=tcp", "--host=\(host.name)", "--port=\(host.port)"]
        }
        return ["--protocol=socket"] + (address.socket.map { ["--socket=\($0)"] } ?? [])
    }

    private func encryption(_ tls: DatabaseAddress.TLS) -> [String] {
        guard case .verified(let caFile) = tls else { return ["--skip-ssl"] }
        let authorities = DatabaseAddress.TLS.authorities(caFile: caFile)
        return ["--ssl", "--ssl-verify-server-cert"] + (authorities.file.map { ["--ssl-ca=\($0)"] } ?? [])
            + (authorities.folder.map { ["--ssl-capath=\($0)"] } ?? [])
    }
}

import Foundation
import Harness
import Posix

/// `latchkey dev` with its default settings, no rate limit, a gated file, and a population.
final class Site: Sendable {
    let population: Population
    let port: Int
    /// A failure only for the jobs that need it, so that a version without the OpenID provider can be measured too.
    let app: Result<RegisteredApp, any Error>
    private let folder: TemporaryFolder
    private let dev: ChildProcess

    /// `distance` is the round trip to the database, in milliseconds.
    init(_ population: Population, distance: Int = 0) throws {
        let (folder, port) = (try TemporaryFolder(), try freePort())
        (self.population, self.folder, self.port) = (population, folder, port)
        try folder.write("www/private/page.txt", "private")
        try folder.write(
            "latchkey.d/gate.conf",
            "location ^~ /private/ { set $latchkey_group *; include snippets/latchkey-gate.conf; }")
        // The sizes that docs/project/performance.md advises. Up to 30,000 accounts fit the defaults.
        if population.count > 30_000 {
            let megabytes = population.count / 250
            try folder.write(
                "mariadb.cnf",
                "[mariadbd]\ninnodb-buffer-pool-size = \(megabytes + 128)M\ninnodb-log-file-size = \(megabytes / 2)M\n")
        }
        var settings = ["LATCHKEY_RATE_LIMIT": "0"]
        let link =
            distance > 0 ? try DistantLink(at: folder.path + "/far.sock", to: folder.path + "/mariadb.sock") : nil
        settings["LATCHKEY_DATABASE"] = link.map { "mariadb://\(NSUserName())@localhost/latchkey?socket=\($0.path)" }
        defer { link?.setRoundTrip(milliseconds: distance) }
        dev = try ChildProcess(
            [Programs.latchkey, "dev", "--port", "\(port)", "--dir", folder.path],
            environment: Programs.environment(settings), output: folder.path + "/dev.log")
        guard waitUntil(seconds: 120, { folder.read("dev.log").contains("is ready") }) else {
            throw HarnessError("latchkey dev did not start: \(folder.read("dev.log"))")
        }
        app = Result { try RegisteredApp(configuration: folder.path + "/latchkey.env") }
        let file = folder.path + "/accounts.jsonl"
        try population.writeImportFile(to: file)
        try Programs.run([Programs.latchkey, "import", "--config", folder.path + "/latchkey.env", file], seconds: 3600)
            .checked()
        try sql(population.sessionsSQL)
        try flushPages()
    }

    var origin: String { "http://localhost:\(port)" }

    func stop() { dev.stop(seconds: 120) }

    /// User and system time so far, in seconds.
    func cpuTimes() -> [(name: String, value: Double)] {
        let master = pid("nginx")
        let workers = Self.read("\(master)/task/\(master)/children").split(separator: " ").map(String.init)
        return [("nginx", [master] + workers), ("pool", ["\(dev.pid)"]), ("MariaDB", [pid("mariadb")])].map {
            name, pids in
            let ticks = pids.flatMap { Self.read("\($0)/stat").split(separator: " ").dropFirst(13).prefix(2) }
            return (name, ticks.compactMap { Double($0) }.reduce(0, +) / Double(sysconf(Int32(_SC_CLK_TCK))))
        }
    }

    /// The pool's resident memory.
    var poolMegabytes: Double { Self.residentMegabytes(of: dev.pid) }

    static func residentMegabytes(of pid: pid_t) -> Double {
        let line = read("\(pid)/status").split(separator: "\n").first { $0.hasPrefix("VmRSS:") }
        return (line.flatMap { Double($0.filter(\.isNumber)) } ?? .nan) * 1024 / 1e6
    }

    /// Rows inserted or updated so far.
    func rowsWritten() throws -> Int {
        try status("Handler_write") + status("Handler_update")
    }

    /// Otherwise the first job would pay for writing out what loading left in memory.
    private func flushPages() throws {
        try sql("SET GLOBAL innodb_max_dirty_pages_pct = 0, innodb_io_capacity_max = 40000, innodb_io_capacity = 20000")
        _ = try waitUntil(seconds: 600) { try status("Innodb_buffer_pool_pages_dirty") == 0 }
        try sql(
            "SET GLOBAL innodb_max_dirty_pages_pct = DEFAULT, innodb_io_capacity = 200, innodb_io_capacity_max = 2000")
    }

    private func status(_ name: String) throws -> Int {
        let text = try sql("SHOW GLOBAL STATUS LIKE '\(name)'")
        guard let number = Int(text.filter(\.isNumber)) else { throw HarnessError("MariaDB reports no \(name).") }
        return number
    }

    @discardableResult
    private func sql(_ statement: String) throws -> String {
        let client = ["mariadb", "--no-defaults", "--socket=\(folder.path)/mariadb.sock", "--batch", "latchkey"]
        return try Programs.run(client + ["--default-character-set=utf8mb4"], input: statement, seconds: 3600).checked()
    }

    private func pid(_ server: String) -> String { folder.read("run/\(server).pid").filter(\.isNumber) }

    private static func read(_ processFile: String) -> String {
        String(decoding: (try? Files.read("/proc/\(processFile)", limit: 1 << 20)) ?? [], as: UTF8.self)
    }
}

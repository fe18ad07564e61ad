import Foundation
import Harness
import Posix

/// `latchkey dev` with its default settings, no rate limit, a population, apps, and oauth2-proxy.
final class Site: Sendable {
    let population: Population
    let port: Int
    let database: SiteDatabase
    let app: RegisteredApp
    let gatedLocation: GatedFile
    let gatedHost: GatedFile
    let behindProxy: GatedFile
    private let proxy: OAuth2Proxy
    private let folder: TemporaryFolder
    private let dev: ChildProcess

    /// `distance` is the round trip to the database, in milliseconds.
    init(_ population: Population, distance: Int = 0) throws {
        let (folder, port) = (try TemporaryFolder(), try freePort())
        (self.population, self.folder, self.port) = (population, folder, port)
        try GatedFile.configure(folder, port: port)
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
        database = SiteDatabase(folder: folder)
        try database.load(population)
        app = try RegisteredApp(in: folder)
        try RegisteredApp.add("Gated", ["--gate", "http://\(GatedFile.appHost):\(port)"], in: folder)
        proxy = try OAuth2Proxy(in: folder, port: port)
        gatedLocation = try GatedFile(on: "localhost", port: port, for: population)
        gatedHost = try GatedFile(on: GatedFile.appHost, port: port, for: population)
        behindProxy = try GatedFile(on: OAuth2Proxy.host, port: port, for: population)
        try database.flushPages()
    }

    var origin: String { "http://localhost:\(port)" }

    func stop() { dev.stop(seconds: 120) }

    /// User and system time so far, in seconds. The backends are the pool and oauth2-proxy.
    func cpuTimes() -> [(name: String, value: Double)] {
        let master = pid("nginx")
        let workers = Self.read("\(master)/task/\(master)/children").split(separator: " ").map(String.init)
        let backends = ["\(dev.pid)", "\(proxy.pid)"]
        return [("nginx", [master] + workers), ("backend", backends), ("MariaDB", [pid("mariadb")])].map { name, pids in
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

    private func pid(_ server: String) -> String { folder.read("run/\(server).pid").filter(\.isNumber) }

    private static func read(_ processFile: String) -> String {
        String(decoding: (try? Files.read("/proc/\(processFile)", limit: 1 << 20)) ?? [], as: UTF8.self)
    }
}

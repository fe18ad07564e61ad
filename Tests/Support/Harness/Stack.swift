import Addresses
import Foundation
import LocalServers
import NginxSite
import Posix
import Settings
import Synchronization

/// The whole product on loopback: nginx with the generated site, a `latchkey serve` process and a migrated database.
/// Everything stops when the last reference goes, and its clients hold one.
package final class Stack: Sendable {
    /// Files under `www/` are the site's own.
    package let folder: TemporaryFolder
    package let port: Int
    package let database: Database
    package let settings: Settings
    /// The settings file, for `--config`.
    package let configuration: String
    package let nginx: ChildProcess
    private let pool: Mutex<ChildProcess?> = Mutex(nil)

    /// - Parameters:
    ///   - overrides: Over those of `latchkey dev`, but with four workers and no rate limit.
    ///   - locations: nginx text for the site's server block.
    ///   - http: nginx text for the http block. In these three, `{port}` and `{folder}` stand for the stack's own.
    ///   - database: By default a new one on the shared server.
    package init(
        _ overrides: [Key: String] = [:], locations: String = "", http: String = "", database: Database? = nil,
        accessLog: Bool = false
    ) throws {
        let (folder, port) = (try TemporaryFolder(), try freePort())
        let expand = { (text: String) in
            text.replacing("{port}", with: "\(port)").replacing("{folder}", with: folder.path)
        }
        self.folder = folder
        self.port = port
        self.database = try database ?? DatabaseServer.shared().makeDatabaseWithSchema()

        let serverFolder = try ServerFolder(folder.path)
        let values = LocalNginx.defaults(in: serverFolder, port: port)
            .merging([.database: self.database.url, .rateLimit: "0", .workers: "4"]) { $1 }
            .merging(overrides.mapValues(expand)) { $1 }
        let trial = SettingValues(values).openingSignup()
        settings = try Settings(trial)
        configuration = try folder.write("latchkey.env", SettingsFile.text(trial.texts))
        try folder.write("latchkey.d/test.conf", expand(locations))
        try folder.write("http.d/test.conf", expand(http))

        var web = try LocalNginx(in: serverFolder, port: port, settings: settings)
        web.site.accessLog = accessLog ? folder.path + "/access.log" : nil
        nginx = try web.start()
        try latchkey("migrate").checked()
        try startPool()
    }

    deinit {
        killPool()
        nginx.kill()
    }

    package var origin: String { settings.webOrigins[0] }
    package var poolLog: String { folder.read("pool.log") }
    package var nginxLog: String { folder.read("nginx.log") }
    package var accessLog: String { folder.read("access.log") }
    package var poolPID: pid_t? { pool.withLock { $0?.pid } }

    /// A client with an empty cookie jar.
    package func client() -> HTTPClient {
        HTTPClient(port: port, host: "\(settings.origins[0].host):\(port)", keeping: self)
    }

    /// A client of the private listener, which has `/metrics` and `/ready`.
    package func metricsClient() -> HTTPClient {
        HTTPClient(socket: folder.path + "/metrics.sock", keeping: self)
    }

    @discardableResult
    package func sql(_ statements: String) throws -> [[String]] {
        try database.sql(statements)
    }

    /// Runs a command with this stack's settings.
    package func latchkey(_ words: String..., input: String = "", environment: [String: String] = [:]) throws -> Outcome
    {
        let command = [Programs.latchkey] + words.prefix(1) + ["--config", configuration] + words.dropFirst()
        return try Programs.run(command, input: input, environment: environment)
    }

    /// Starts `latchkey serve`, with any `overrides` for this run, and waits until it takes connections.
    package func startPool(_ overrides: [Key: String] = [:], environment: [String: String] = [:]) throws {
        let variables = Dictionary(uniqueKeysWithValues: overrides.map { ($0.name, $1) }).merging(environment) { $1 }
        let process = try ChildProcess(
            [Programs.latchkey, "serve", "--config", configuration], environment: Programs.environment(variables),
            output: folder.path + "/pool.log")
        guard waitUntil(seconds: 30, { process.status != nil || (try? settings.listen.connect()) != nil }),
            process.status == nil
        else { throw HarnessError("The pool did not start: \(poolLog)") }
        pool.withLock { $0 = process }
    }

    /// Sends SIGTERM, and gives the exit status.
    @discardableResult
    package func stopPool() -> Int32? {
        pool.withLock { $0.take() }?.stop()
    }

    package func killPool() {
        pool.withLock { $0.take() }?.kill()
    }

    package func restartPool(_ overrides: [Key: String] = [:]) throws {
        stopPool()
        try startPool(overrides)
    }
}

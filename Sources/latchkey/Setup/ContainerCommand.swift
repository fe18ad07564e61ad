import Addresses
import Glibc
import LatchkeyServer
import LocalServers
import NginxSite
import OpenIDConnect
import Posix
import Settings
import Setup

enum ContainerCommand: Command {
    static let name: String = "container"
    static let summary: String = "Run nginx, the pool and MariaDB as the container image does"
    static let options: [Option] = [directory]
    static let details: String = """
        Serves plain HTTP on port 8080 to the TLS proxies in LATCHKEY_TRUSTED_PROXIES. With LATCHKEY_DATABASE, it starts
        no MariaDB. It migrates the database, and prints the first administrator's invitation. SIGTERM stops it.
        """

    private static let directory: Option = Option("dir", value: "DIR", help: "The data folder (default /data)")
    private static let port: Int = 8080

    static func run(_ arguments: Arguments) throws {
        let folder = try ServerFolder(arguments.value(directory) ?? "/data")
        let mariaDB = try LocalMariaDB(in: folder)
        let ownDatabase = mariaDB.url(database: "latchkey")
        let defaults = SetupChoices.recommended.merging([
            .database: ownDatabase, .secretFile: folder.path + "/secret", .listen: folder.path + "/latchkey.sock",
            .metricsListen: folder.path + "/metrics.sock", .siteRoot: folder.path + "/www",
        ]) { $1 }
        // Compose passes a variable that nobody has set as an empty one.
        let environment = ChildProcess.inheritedEnvironment.filter { $0.key != Key.database.name || !$0.value.isEmpty }
        let values = try SettingValues(defaults: defaults, file: arguments.value(.config), environment: environment)
        let settings = try Settings(values)
        guard !settings.origins[0].isSecure || !settings.site.trustedProxies.isEmpty else {
            throw SettingsError(.trustedProxies, "It is required. Set it to the address of the proxy that ends TLS.")
        }
        var nginx = try LocalNginx(in: folder, port: port, settings: settings)
        nginx.site.listen = [.tcp(host: "0.0.0.0", port: port)]
        if settings.secretFile == defaults[.secretFile] { try SecretFile(settings).createIfAbsent() }
        try folder.save(values)

        let stopSignals = StopSignals()
        var database = values.texts[.database] == ownDatabase ? try mariaDB.start() : nil
        defer { database?.stop() }
        if database != nil { try mariaDB.upgradeSystemTables() }
        try MigrateCommand.migrate(settings: settings)
        let pool = try Pool(settings: settings)
        try pool.start()
        defer { pool.stop() }
        var web = try nginx.start()
        defer { web.stop(with: SIGQUIT) }
        Console.note("Latchkey is ready on port \(port), for \(settings.baseURL)")
        if let invitation = try FirstAdministrator(settings).invite() { Console.note(invitation) }

        stopSignals.wait {
            database = database?.revived(named: "MariaDB") { try mariaDB.start() }
            web = web.revived(named: "nginx", by: nginx.start)
        }
    }
}

import API
import Accounts
import Administration
import Glibc
import LatchkeyServer
import LocalServers
import NginxSite
import Posix
import Settings

enum DevCommand: Command {
    static let name: String = "dev"
    static let summary: String = "Run a private MariaDB, nginx and the pool on this machine"
    static let options: [Option] = [port, directory, TrialApps.option, .upstream]
    static let details: String = """
        The site is http://localhost:PORT with every dialect on; LATCHKEY_* variables override that. DIR keeps the
        data between runs. Other commands reach it with --config DIR/latchkey.env. Ctrl-C stops all three.
        """

    private static let port: Option = Option("port", value: "PORT", help: "The port on localhost (default 8080)")
    private static let directory: Option = Option("dir", value: "DIR", help: "The data folder (default .latchkey)")

    static func run(_ arguments: Arguments) throws {
        let port = try arguments.number(port, in: 1...65_535) ?? 8080
        let folder = try ServerFolder(arguments.value(directory) ?? ".latchkey")
        let mariaDB = try LocalMariaDB(in: folder)
        var defaults = LocalNginx.defaults(in: folder, port: port)
        defaults[.database] = mariaDB.url(database: "latchkey")
        defaults[.adminGroup] = "admin"
        defaults[.helpdeskGroup] = "helpdesk"
        defaults[.oidc] = "true"
        defaults[.secretFile] = folder.path + "/secret"
        let values = try SettingValues(
            defaults: defaults, file: arguments.value(.config), environment: ChildProcess.inheritedEnvironment
        ).openingSignup()
        let settings = try Settings(values)
        let apps = try TrialApps(arguments, port: port)
        var nginx = try LocalNginx(in: folder, port: port, settings: settings)
        nginx.apps = apps.blocks
        nginx.site.isTrial = settings.rpID == "localhost"
        if settings.secretFile == defaults[.secretFile] { try SecretFile(settings).createIfAbsent() }
        try folder.save(values)

        Console.note("\(mariaDB.isInstalled ? "Starting" : "Creating") the database in \(folder.realPath)")
        var database = try mariaDB.start()
        defer { database.stop() }
        try MigrateCommand.migrate(settings: settings)
        try apps.register(under: settings)
        nginx.site.hasGatedApp = settings.gatedHosts().map { !$0.isEmpty }
        try checkFirstHost(of: nginx.site)

        let stopSignals = StopSignals()
        Console.note("Starting the pool and nginx")
        let pool = try Pool(settings: settings, isTrial: nginx.site.isTrial)
        try pool.start()
        defer { pool.stop() }
        var web = try nginx.start()
        defer { web.stop(with: SIGQUIT) }
        for fault in try NginxFolder(folder.path).gateFaults { Console.note("Warning: \(fault)") }
        if settings.basePath != "/", !settings.dialects.isEmpty {
            Console.note(
                "The dialects also take these paths from your site: \(nginx.site.dialectPaths.joined(separator: " "))\n"
                    + "To keep them for the site, set \(Key.dialects.name)=none.")
        }
        try offerAdministration(settings)
        try Console.print("Latchkey is ready at http://localhost:\(port)\(settings.basePath)")

        stopSignals.wait {
            database = database.revived(named: "MariaDB") { try mariaDB.start() }
            web = web.revived(named: "nginx", by: nginx.start)
        }
        Console.note("Stopping")
    }

    private static func checkFirstHost(of site: NginxSite) throws {
        let stranded = site.contentWithNoHost
        guard stranded.isEmpty else { throw Failure(site.fault(forSharingHostWith: stranded).description) }
        var installed = site
        installed.isTrial = false
        guard site.isTrial, installed.hasHostOfItsOwn, !site.operatorsContent.isEmpty else { return }
        Console.note(
            "Your files and locations share this host with administration and OpenID Connect. Only a trial with the "
                + "RP ID localhost allows both: on a real domain, those need a host of their own.")
    }

    /// Prints an invitation that makes the first administrator, until there is one.
    private static func offerAdministration(_ settings: Settings) throws {
        guard let group = settings.adminGroup else { return }
        let administrator = try settings.administrator()
        if try !administrator.directory.hasAdministrator() {
            var invitee = Invitee()
            invitee.groups = [group]
            let grant = try administrator.grants.invite(invitee, for: 86_400).grant
            Console.note("To become the first administrator, open \(settings.invitationURL(of: grant))")
        }
        Console.note("The administration pages are at \(settings.adminURL)")
    }
}

import Accounts
import Addresses
import LatchkeyServer
import NginxSite
import Pages
import Posix
import Settings

/// Takes a machine from the installed package to a running site. Each step leaves alone what is already right, so it
/// can be run again after a failure.
package struct Installation {
    private let choices: SetupChoices
    private let note: (String) -> Void

    /// `note` is told of each step as it begins.
    package init(_ choices: SetupChoices, note: @escaping (String) -> Void) {
        self.choices = choices
        self.note = note
    }

    package func run() throws -> Settings {
        guard Systemd.isRunning, Files.exists(SettingsFile.defaultPath) else {
            throw SetupError(
                "Setting up needs systemd and the Debian package.",
                fix: "Install the package on a booted Debian, use the container image, or try latchkey dev.")
        }
        guard !PreviousRelease.awaitsRetirement else {
            throw SetupError("An upgrade is not finished.", fix: "Run latchkey upgrade")
        }
        let draft = try SettingsDraft(choices)
        let settings = draft.settings
        try settings.checkFiles()
        var site = NginxSite(settings: settings)
        site.listen = try choices.listen.isEmpty ? NginxFolder(NginxFolder.defaultPath).siteListen : choices.listen
        let needsCertbot = site.usesTLS && Certbot.mustObtain(settings.site.certificate, for: choices.origin.host)

        note("Checking DNS, the ports and nginx")
        Certbot.removeChallengeBlock()
        try Preflight(settings: settings, site: site, needsCertbot: needsCertbot).check()
        try prepareDatabase(settings)
        if needsCertbot {
            note(Certbot.notice(for: choices.origin.host))
            try Certbot(webRoot: settings.site.root, email: choices.email)
                .obtainCertificate(for: settings.origins.map(\.host))
        }

        note("Writing nginx's files and \(SettingsFile.defaultPath)")
        let nginx = try NginxFolder(NginxFolder.defaultPath)
        _ = try NginxInstaller(of: site, in: nginx).install(nginx.plan(for: site), then: draft.save)

        note("Starting Latchkey, and reloading nginx")
        try SocketGroup.follow(nginx)
        try Systemd.run("enable", "--now", unit: "latchkey.service")
        try Systemd.run("enable", unit: "nginx")
        try Systemd.run("reload-or-restart", unit: "nginx")
        return settings
    }

    private func prepareDatabase(_ settings: Settings) throws {
        note("Preparing the database \(settings.database)")
        if settings.database.userForRoot != nil { try Systemd.run("start", unit: "mariadb") }
        let database = DatabaseSetup(settings, administrator: choices.databaseAdministrator)
        try database.create()
        try database.check()
        try database.migrate { _ in }
    }
}

extension Settings {
    /// Throws what would stop the pool as it reads the files that the settings name.
    func checkFiles() throws {
        _ = try Policy(self)
        _ = try Pages(loading: self)
    }
}

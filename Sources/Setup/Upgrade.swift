import Addresses
import LatchkeyServer
import LatchkeyWire
import NginxSite
import Posix
import Settings

/// Puts a newly installed release into service. Whatever needs the operator's hand stops it before the schema changes,
/// and so while the previous release can still serve.
package struct Upgrade {
    package enum Outcome: String {
        case serving, stopped
        case notSetUp = "not_set_up"
    }

    private let databaseAdministrator: DatabaseAddress?
    private let note: (String) -> Void

    package init(databaseAdministrator: DatabaseAddress?, note: @escaping (String) -> Void) {
        self.databaseAdministrator = databaseAdministrator
        self.note = note
    }

    package func run() throws -> Outcome {
        // The service reads the file alone.
        let values = try SettingValues(file: SettingsFile.defaultPath, environment: [:])
        guard values.texts[.rpID]?.trimmed.isEmpty == false else {
            try PreviousRelease.retire()
            return .notSetUp
        }
        let settings = try Settings(values)
        try settings.checkFiles()
        let database = DatabaseSetup(settings, administrator: databaseAdministrator)
        try database.check()

        // A pool may have no nginx on its own machine.
        let hasUsualFile = Files.exists(NginxFolder.defaultPath + "/" + NginxSite.Part.site.usualPath)
        let nginx = (try? NginxFolder(NginxFolder.defaultPath)).flatMap { $0.usesLatchkey || hasUsualFile ? $0 : nil }
        if let nginx {
            var site = NginxSite(settings: settings)
            site.hasGatedApp = settings.gatedHosts().map { !$0.isEmpty }
            let result = try NginxInstaller(of: site, in: nginx).install(nginx.plan(for: site)) {
                try migrate(database)
            }
            if !result.warnings.isEmpty { note(result.warnings) }
        } else {
            try migrate(database)
        }
        try PreviousRelease.retire()

        guard Systemd.isRunning else { return .stopped }
        try Systemd.run("try-restart", unit: "latchkey.service")
        if let nginx {
            try SocketGroup.follow(nginx)
            try Systemd.run("try-reload-or-restart", unit: "nginx")
        }
        return Systemd.isActive("latchkey.socket") ? .serving : .stopped
    }

    private func migrate(_ database: DatabaseSetup) throws {
        do {
            try database.migrate(note: note)
        } catch {
            throw SetupError(
                "The migration stopped part of the way. \(error)",
                fix: "Put that right now. No release can start on a schema that is partly migrated.")
        }
    }
}

import Addresses
import Glibc
import LatchkeyServer
import LatchkeyWire
import NginxSite
import Posix
import Settings

/// Puts a newly installed release into service. Whatever needs the operator's hand stops it before the schema changes,
/// and so while the previous release can still serve. If it is cut short after that, the service's next start finishes it.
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
        let lock = try Self.lock()
        defer { close(lock) }
        let values = try Self.settingValues()
        let isSetUp = values.texts[.rpID]?.trimmed.isEmpty == false
        let nginx = isSetUp ? try bringUpToDate(values) : nil
        try PreviousRelease.retire()

        guard Systemd.isRunning else { return isSetUp ? .stopped : .notSetUp }
        try Systemd.readUnitsAgain()
        guard isSetUp else { return .notSetUp }
        try Systemd.run("try-restart", unit: "latchkey.service")
        if let nginx {
            try SocketGroup.follow(nginx)
            try Systemd.run("try-reload-or-restart", unit: "nginx")
        }
        return Systemd.isActive("latchkey.socket") ? .serving : .stopped
    }

    /// Runs as a step of the service's own start, and so neither restarts it nor waits for another unit.
    package func finishAtStart() throws {
        guard PreviousRelease.awaitsRetirement else { return }
        let lock = try Self.lock()
        defer { close(lock) }
        let nginx = try bringUpToDate(Self.settingValues())
        if nginx != nil { try Systemd.run("try-reload-or-restart", "--no-block", unit: "nginx") }
        try PreviousRelease.retire()
    }

    /// The service reads the file alone.
    private static func settingValues() throws -> SettingValues {
        try SettingValues(file: SettingsFile.defaultPath, environment: [:])
    }

    /// The service may start while the command is migrating.
    private static func lock() throws -> Int32 {
        let path = SettingsFile.defaultPath
        let descriptor = try SystemError.check(open(path, O_RDONLY | O_CLOEXEC), "read \(path)")
        try SystemError.check(flock(descriptor, LOCK_EX), "lock \(path)")
        return descriptor
    }

    /// Gives nginx's folder, if its files were refreshed.
    private func bringUpToDate(_ values: SettingValues) throws -> NginxFolder? {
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
        return nginx
    }

    private func migrate(_ database: DatabaseSetup) throws {
        try PreviousRelease.handOver()
        try database.migrate(note: note)
    }
}

import Addresses
import Posix
import Settings
import Setup

extension Arguments {
    /// Whether the command is about the machine's own installation, whose upgrade is unfinished.
    var isAmidUpgrade: Bool { !has(.config) && PreviousRelease.awaitsRetirement }

    /// For the commands that work on the package's own files and service.
    func requireTheMachinesOwnInstallation() throws {
        guard !has(.config) else { throw UsageError("This command always uses \(SettingsFile.defaultPath).") }
        guard SystemUser.isRoot else { throw Failure("Run this command as root, with sudo.") }
    }

    /// The account that the environment names. The service reads only the file, so it serves this command alone.
    func databaseAdministrator() throws -> DatabaseAddress? {
        do {
            return try ChildProcess.inheritedEnvironment[Key.database.name].map(DatabaseAddress.init(url:))
        } catch {
            throw SettingsError(.database, "\(error)")
        }
    }
}

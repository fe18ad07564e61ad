import Glibc
import MariaDB
import Posix
import Settings

/// Recognises a command that failed only because of who ran it.
enum WrongUser {
    /// MariaDB's numbers for an account that is known by its system user, and for a statement that it may not run.
    private static let denials: [String] = ["MariaDB error 1698", "MariaDB error 1142", "MariaDB error 1044"]

    static func advice(for error: any Error, arguments: Arguments) -> String? {
        guard !SystemUser.isRoot else { return nil }
        let cannotReadSettings =
            error is SettingsError && arguments.settingsFile == SettingsFile.defaultPath
            && access(SettingsFile.defaultPath, R_OK) != 0
        let isDenied = error is DatabaseError && denials.contains { "\(error)".contains($0) }
        return cannotReadSettings || isDenied ? "Run this command as root, with sudo." : nil
    }
}

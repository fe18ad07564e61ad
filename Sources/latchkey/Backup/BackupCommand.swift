import Backup
import Glibc
import LatchkeyServer
import LatchkeyWire
import Posix
import Settings

enum BackupCommand: Command {
    static let name: String = "backup"
    static let summary: String = "Write the database and the settings to a file, while the pool serves"
    static let operands: String = "FILE"
    static let options: [Option] = [.json]
    static let details: String = """
        FILE is replaced only once the new backup is whole; - is standard output. It holds personal data, so only you
        can read it. The secret file and the database's password are left out: keep those apart.
        """

    static func run(_ arguments: Arguments) throws {
        let path = try arguments.onlyOperand("FILE")
        guard path != "-" || !arguments.has(.json) else { throw UsageError("--json needs a FILE other than -.") }
        let (settings, lines) = (try arguments.settings(), try arguments.settingsToKeep())
        let progress = Progress()
        defer { progress.clear() }
        var size = 0
        try open(path) { descriptor in
            try BackupWriter(of: settings.commandDatabase()).write(withSettings: lines) { bytes in
                try Files.write(bytes, descriptor: descriptor, named: path)
                size += bytes.count
                progress.show("Wrote \(size >> 20) MiB")
            }
        }
        progress.clear()
        if arguments.has(.json) { return try Console.print((["file": path, "bytes": size] as JSON).text) }
        Console.note("Wrote \(size) bytes. Keep a copy of the secret file \(settings.secretFile) somewhere else.")
    }

    private static func open(_ path: String, _ write: (Int32) throws -> Void) throws {
        guard path != "-" else { return try write(STDOUT_FILENO) }
        try requirePlainPlace(path)
        let draft = try ScratchFile(prefix: path + ".unfinished-")
        try write(draft.descriptor)
        try draft.replace(path)
    }

    /// Somebody else may have put a link or a pipe there, to have root replace another file or hand over the database.
    private static func requirePlainPlace(_ path: String) throws {
        var status = stat()
        if lstat(path, &status) == 0, status.st_mode & S_IFMT != S_IFREG {
            throw Failure("\(path) is a link, folder, pipe or device. Name a file, or - for standard output.")
        }
        for folder in path.indices.filter({ path[$0] == "/" }).map({ String(path[..<$0]) }) {
            guard lstat(folder, &status) == 0, status.st_mode & S_IFMT == S_IFLNK else { continue }
            guard status.st_uid == 0 || status.st_uid == geteuid() else {
                throw Failure("\(folder) is a link that another user owns. Name the folder itself.")
            }
        }
    }
}

extension Arguments {
    /// The settings as lines of a file, without the one that can hold a password.
    func settingsToKeep() throws(SettingsError) -> [String] {
        let texts = try settingValues().texts.filter { $0.key != .database }.mapValues(\.trimmed)
        return SettingsFile.text(texts.filter { !$0.value.isEmpty }).split(separator: "\n").map(String.init)
    }
}

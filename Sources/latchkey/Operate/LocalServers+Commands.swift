import LocalServers
import Posix
import Settings

extension ServerFolder {
    /// Writes the settings where other commands can read them.
    func save(_ values: SettingValues) throws {
        let text = "# Rewritten each time Latchkey starts.\n" + SettingsFile.text(values.texts)
        try Files.write(Array(text.utf8), to: path + "/latchkey.env", mode: 0o600)
    }
}

extension ChildProcess {
    /// This server while it runs, or else one that `start` has put in its place.
    func revived(named name: String, by start: () throws -> ChildProcess) -> ChildProcess {
        guard let status else { return self }
        Console.note("\(name) ended with status \(status). Starting it again.")
        kill()
        do {
            return try start()
        } catch {
            Console.note("\(error)")
            return self
        }
    }
}

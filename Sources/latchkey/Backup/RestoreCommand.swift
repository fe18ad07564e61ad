import Accounts
import Addresses
import Backup
import Glibc
import LatchkeyServer
import LatchkeyWire
import MariaDB
import Posix
import Schema
import Settings

enum RestoreCommand: Command {
    private static let yes: Option = Option("yes", help: "Do not ask before replacing the database")
    private static let namesShown: Int = 20

    static let name: String = "restore"
    static let summary: String = "Put a backup into use, without giving back any access"
    static let operands: String = "FILE"
    static let options: [Option] = [yes, .json]
    static let details: String = """
        FILE is from latchkey backup or mariadb-dump, of this release or an older one; - is standard input. The pool can
        keep running. Every session, link, code and token ends, and whatever was taken away since the backup stays away.
        A restore that fails or is interrupted changes nothing.
        """

    static func run(_ arguments: Arguments) throws {
        let path = try arguments.onlyOperand("FILE")
        guard arguments.has(yes) || (path != "-" && isatty(STDIN_FILENO) == 1) else {
            throw UsageError("A restore replaces the database, and there is no terminal to ask at. Add --yes.")
        }
        guard !arguments.isAmidUpgrade else { throw Failure("An upgrade is not finished. Run latchkey upgrade first.") }
        let settings = try arguments.settings()
        let site = try Site(settings)
        let progress = Progress()
        defer { progress.clear() }

        let backup = try stage(path, beside: settings, progress)
        let restore = Restore(backup, policy: site.policy)
        if !arguments.has(yes) { try ask(about: backup, try restore.preview()) }
        try restore.prepare()
        let report = try restore.apply {
            progress.show("Restoring the table \($0)")
        } record: {
            try site.work(on: $0, for: .command).audit.record(.restoreBackup, about: nil, detail: backup.takenAt)
        }
        progress.clear()

        let present = try arguments.settingsToKeep()
        let otherSettings = backup.settings.filter { !present.contains($0) }
        guard !arguments.has(.json) else { return try Console.print(json(of: report, backup, otherSettings).text) }
        try Console.print("Restored \(summary(of: report, backup))")
        guard !otherSettings.isEmpty else { return }
        try Console.print(list("The backup was taken with these other settings, which are not applied", otherSettings))
    }

    private static func stage(_ path: String, beside settings: Settings, _ progress: Progress) throws -> StagedBackup {
        let descriptor = try SystemError.check(
            path == "-" ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC), "read \(path)")
        defer { close(descriptor) }
        defer { progress.clear() }
        do {
            let backup = try StagedBackup(beside: settings.administrativeAddress())
            try backup.load(descriptor: descriptor, named: path) { progress.show("Read \($0 >> 20) MiB") }
            try backup.migrate { progress.show("Applying \($0.name) to the backup") }
            return backup
        } catch let error as BackupError {
            throw Failure("\(error) Nothing was changed.")
        }
    }

    private static func ask(about backup: StagedBackup, _ preview: RestoreReport?) throws {
        let plan =
            preview.map { summary(of: $0, backup) } ?? "the backup. The database in use is made or repaired first."
        Console.note("This will restore \(plan)\nType yes to go on.")
        guard readLine()?.trimmed.lowercased() == "yes" else { throw Failure("Nothing was changed.") }
    }

    private static func summary(of report: RestoreReport, _ backup: StagedBackup) -> String {
        let time = backup.takenAt.map { " of \($0.printable)" } ?? ""
        var lines = [
            "the backup\(time), with \(report.accounts) \(report.accounts == 1 ? "account" : "accounts").",
            "Every session, invitation, link, recovery code and token ends.",
        ]
        if !report.knowsRevocations {
            lines.append(
                "This database is another installation's, is older than the backup, or has lost tables. "
                    + "So Latchkey cannot know of later revocations. "
                    + "Disable or remove again any account, passkey, membership, app or webhook that was taken away since."
            )
        }
        return (lines + report.lists.filter { !$0.names.isEmpty }.map { list($0.heading, $0.names) })
            .joined(separator: "\n")
    }

    private static func list(_ heading: String, _ names: [String]) -> String {
        let rest = names.count > namesShown ? ["and \(names.count - namesShown) more, which --json lists"] : []
        return ([heading + ":"] + (names.prefix(namesShown) + rest).map { "  " + $0.printable }).joined(separator: "\n")
    }

    private static func json(of report: RestoreReport, _ backup: StagedBackup, _ otherSettings: [String]) -> JSON {
        let facts: JSON = [
            "takenAt": backup.takenAt, "accounts": report.accounts, "knowsRevocations": report.knowsRevocations,
            "otherSettings": otherSettings,
        ]
        return .object((facts.members ?? []) + report.lists.flatMap { ([$0.key: $0.names] as JSON).members ?? [] })
    }
}

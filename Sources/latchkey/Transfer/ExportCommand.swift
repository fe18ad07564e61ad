import Accounts
import Glibc
import LatchkeyServer
import LatchkeyWire
import Settings
import Transfer

enum ExportCommand: Command {
    static let name: String = "export"
    static let summary: String = "Write every account to standard output as JSON Lines"
    static let details: String = """
        Each line is an account with its passkeys, groups and recovery-code hashes, all from one moment. Sessions, links
        and events are left out. The server can keep running.
        """

    static func run(_ arguments: Arguments) throws {
        let progress = Progress(isWanted: Console.isInteractive && isatty(STDOUT_FILENO) == 0)
        defer { progress.clear() }
        var written = 0
        try Exporter(from: arguments.settings().commandWork().database).export { lines, total in
            try Console.write(lines.flatMap { $0.bytes + [UInt8(ascii: "\n")] })
            written += lines.count
            progress.show("Exported \(written) of \(total) lines")
        }
        progress.clear()
        if Console.isInteractive { Console.note("Exported \(written) lines.") }
    }
}

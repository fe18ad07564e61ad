import FoundationEssentials
import Glibc
import LatchkeyServer
import LatchkeyWire

@main
enum Latchkey {
    /// In the order that `--help` lists them.
    private static var commands: [any Command.Type] {
        [
            SetupCommand.self, UpgradeCommand.self, ContainerCommand.self,
            DevCommand.self, ServeCommand.self, MigrateCommand.self, NginxCommand.self, DoctorCommand.self,
            InspectCommand.self,
            BackupCommand.self, RestoreCommand.self, ExportCommand.self, ImportCommand.self,
            UsersCommand.self, GroupsCommand.self, EventsCommand.self, KeysCommand.self, InviteCommand.self,
            InvitationsCommand.self,
            LinkCommand.self, TestSessionCommand.self, TestTicketCommand.self,
            AppsCommand.self, TokensCommand.self, WebhooksCommand.self,
        ]
    }

    static func main() {
        let words = Array(CommandLine.arguments.dropFirst())
        do {
            try requireUTF8()
            try run(words)
        } catch let status as ExitStatus {
            exit(status.rawValue)
        } catch {
            let failure = CommandFailure(error)
            Console.note("latchkey: \(failure.message)")
            if let advice = advice(for: error, words: words) { Console.note(advice) }
            // The words are searched, not parsed, because the failure may be that they could not be parsed.
            if words.prefix(while: { $0 != "--" }).contains("--json") { try? Console.print(failure.json.text) }
            exit(failure.status.rawValue)
        }
    }

    /// Swift replaces bytes that are not UTF-8, and the damaged text would be stored.
    private static func requireUTF8() throws(UsageError) {
        let advice = "is not UTF-8. Set your terminal, or save your script, to UTF-8."
        for index in 0..<Int(CommandLine.argc)
        where CommandLine.unsafeArgv[index].flatMap({ String(validatingCString: $0) }) == nil {
            throw UsageError("The argument \"\(CommandLine.arguments[index])\" \(advice)")
        }
        for (name, value) in ProcessInfo.processInfo.environment where name.hasPrefix("LATCHKEY_") {
            if value.unicodeScalars.contains("\u{fffd}") { throw UsageError("\(name) \(advice)") }
        }
    }

    private static func run(_ words: [String]) throws {
        switch words.first {
        case nil:
            Console.note(Help.overview(of: commands))
            throw ExitStatus.wrongUsage
        case "help" where words.count > 1: try run([words[1], "--help"])
        case "help", "--help", "-h": try Console.print(Help.overview(of: commands))
        case "--version": try Console.print("latchkey \(Release.version)")
        case let name?:
            let command = try command(named: name)
            let arguments = try Arguments(words.dropFirst(), for: command)
            try arguments.has(.help) ? Console.print(Help.page(for: command)) : command.run(arguments)
        }
    }

    private static func advice(for error: any Error, words: [String]) -> String? {
        guard let name = words.first, let arguments = try? Arguments(words.dropFirst(), for: command(named: name))
        else {
            return nil
        }
        return WrongUser.advice(for: error, arguments: arguments)
    }

    private static func command(named name: String) throws(UsageError) -> any Command.Type {
        if let command = commands.first(where: { $0.name == name }) { return command }
        guard !name.hasPrefix("-") else { throw UsageError("Options go after the command. See latchkey --help.") }
        let hint = name.nearest(in: commands.map { $0.name }).map { "Did you mean \($0)?" } ?? "See latchkey --help."
        throw UsageError("\"\(name)\" is not a command. \(hint)")
    }
}

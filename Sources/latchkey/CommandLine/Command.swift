/// One of `latchkey`'s commands. Throwing `UsageError` or `SettingsError` exits with 2, and any other error with 1.
protocol Command {
    static var name: String { get }
    /// One line for the list of commands.
    static var summary: String { get }
    /// The operands as `--help` shows them, such as `FILE`. A command that shows none is given none.
    static var operands: String { get }
    /// Besides `--config` and `--help`, which every command takes.
    static var options: [Option] { get }
    /// Further paragraphs for `--help`.
    static var details: String { get }

    static func run(_ arguments: Arguments) throws
}

extension Command {
    static var operands: String { "" }
    static var options: [Option] { [] }
    static var details: String { "" }
    static var allOptions: [Option] { options + [.config, .help] }
}

/// `--name`, or with a `value` placeholder, `--name VALUE` and `--name=VALUE`.
struct Option: Sendable {
    static let config: Option = Option("config", value: "FILE", help: "Read settings from FILE, under the environment")
    static let help: Option = Option("help", help: "Show this help")
    static let json: Option = Option("json", help: "Print JSON, for scripts")

    let name: String
    let value: String?
    let help: String

    init(_ name: String, value: String? = nil, help: String) {
        self.name = name
        self.value = value
        self.help = help
    }
}

/// The command was called wrongly, or given a file it cannot use.
struct UsageError: Error, CustomStringConvertible {
    let description: String

    init(_ description: String) {
        self.description = description
    }
}

/// Thrown to exit with nothing more said, once a command has printed its own verdict.
enum ExitStatus: Int32, Error {
    case failed = 1
    case wrongUsage = 2
}

/// The text of `--help`, made from what each command declares.
enum Help {
    static func overview(of commands: [any Command.Type]) -> String {
        """
        Latchkey is a passkey sign-in server.

        Usage: latchkey COMMAND [options]

        Commands:
        \(columns(commands.map { ($0.name, $0.summary) }))

        latchkey COMMAND --help describes one, and latchkey --version prints the version.
        Exit status: 0 done, 1 refused or failed, 2 wrong usage or settings.
        """
    }

    static func page(for command: any Command.Type) -> String {
        let usage = ["Usage: latchkey", command.name, "[options]", command.operands].filter { !$0.isEmpty }
        let options = command.allOptions.map { option in
            ("--" + option.name + (option.value.map { " " + $0 } ?? ""), option.help)
        }
        let paragraphs = [
            command.summary, usage.joined(separator: " "), command.details, "Options:\n" + columns(options),
        ]
        return paragraphs.filter { !$0.isEmpty }.joined(separator: "\n\n")
    }

    private static func columns(_ rows: [(String, String)]) -> String {
        let width = rows.map(\.0.count).max() ?? 0
        return rows.map { "  \($0)\(String(repeating: " ", count: width - $0.count))  \($1)" }.joined(separator: "\n")
    }
}

import FoundationEssentials
import LatchkeyWire
import Posix
import Settings

/// The words after a command's name. Options may come anywhere before `--`; a lone `-` is an operand.
struct Arguments {
    private(set) var operands: [String] = []
    private var given: [String: [String]] = [:]
    private let seeHelp: String

    init(_ words: ArraySlice<String>, for command: any Command.Type) throws(UsageError) {
        seeHelp = "See latchkey \(command.name) --help."
        var rest = words
        while let word = rest.popFirst() {
            if word == "--" {
                operands += rest
                break
            } else if word.hasPrefix("-"), word != "-" {
                try readOption(word == "-h" ? "--help" : word, from: command.allOptions, rest: &rest)
            } else {
                operands.append(word)
            }
        }
        guard operands.isEmpty || !command.operands.isEmpty || has(.help) else {
            throw UsageError("\(command.name) takes only options. \(seeHelp)")
        }
    }

    private mutating func readOption(
        _ word: String, from options: [Option], rest: inout ArraySlice<String>
    ) throws(UsageError) {
        let name = String(word.prefix { $0 != "=" })
        let attached = name == word ? nil : String(word.dropFirst(name.count + 1))
        guard let option = options.first(where: { "--\($0.name)" == name }) else {
            let hint = name.nearest(in: options.map { "--\($0.name)" }).map { "Did you mean \($0)?" }
            throw UsageError("\(name) is not an option. \(hint ?? seeHelp)")
        }
        guard let placeholder = option.value else {
            guard attached == nil else { throw UsageError("\(name) takes no value.") }
            given[option.name] = []
            return
        }
        guard let value = attached ?? (rest.first?.hasPrefix("--") == true ? nil : rest.popFirst()) else {
            throw UsageError("\(name) needs a value: \(name) \(placeholder)")
        }
        given[option.name, default: []].append(value)
    }

    func has(_ option: Option) -> Bool {
        given[option.name] != nil
    }

    /// Every value of an option that may be repeated.
    func values(_ option: Option) -> [String] {
        given[option.name] ?? []
    }

    func value(_ option: Option) -> String? {
        values(option).last
    }

    func number(_ option: Option, in range: ClosedRange<Int>) throws(UsageError) -> Int? {
        guard let text = value(option) else { return nil }
        guard let number = Int(text), range.contains(number) else {
            throw UsageError("--\(option.name) takes a whole number from \(range.lowerBound) to \(range.upperBound).")
        }
        return number
    }

    /// The value of an option that takes one of a few words.
    func choice<Choice: RawRepresentable<String> & CaseIterable>(_ option: Option) throws(UsageError) -> Choice? {
        guard let text = value(option) else { return nil }
        guard let choice = Choice(rawValue: text.lowercased()) else {
            throw UsageError("--\(option.name) is one of: \(Choice.allCases.map(\.rawValue).joined(separator: ", ")).")
        }
        return choice
    }

    /// The operand of a command that takes exactly one.
    func onlyOperand(_ placeholder: String) throws(UsageError) -> String {
        guard operands.count == 1 else { throw UsageError("Give exactly one \(placeholder). \(seeHelp)") }
        return operands[0]
    }

    /// The file of `--config`, or else the default file if there is one.
    var settingsFile: String? {
        value(.config) ?? (Files.exists(SettingsFile.defaultPath) ? SettingsFile.defaultPath : nil)
    }

    func settingValues() throws(SettingsError) -> SettingValues {
        try SettingValues(file: settingsFile, environment: ProcessInfo.processInfo.environment)
    }

    func settings() throws(SettingsError) -> Settings {
        try Settings(settingValues())
    }
}

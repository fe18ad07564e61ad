import LatchkeyWire
import Posix

/// The text of each setting, gathered from its sources and read by type. An empty value means the default.
package struct SettingValues: Sendable {
    package var texts: [Key: String]

    package init(_ texts: [Key: String] = [:]) {
        self.texts = texts
    }

    /// `defaults`, under the file, under the environment.
    package init(defaults: [Key: String] = [:], file: String?, environment: [String: String]) throws(SettingsError) {
        texts = defaults
        if let file {
            let bytes: [UInt8]
            do {
                bytes = try Files.read(file, limit: SettingsFile.sizeLimit)
            } catch {
                throw SettingsError("\(error) Name a readable settings file with --config.")
            }
            // A file may be shared with other programs, but a name that lacks only our prefix was meant for us.
            let ours = try SettingsFile.parse(bytes, path: file).filter { name, _ in
                name.uppercased().hasPrefix("LATCHKEY") || Key(rawValue: name) != nil
                    || Key.allCases.contains { $0.name.nearest(in: [name]) != nil && name.hasSuffix($0.rawValue) }
            }
            try add(ours, from: file)
        }
        try add(environment.filter { $0.key.hasPrefix(Key.prefix) }, from: "the environment")
    }

    /// The same for a trial, where anyone may make a personal account unless the settings say otherwise.
    package func openingSignup() -> SettingValues {
        let isStaff = texts[.accounts]?.trimmed.lowercased() == Settings.AccountKind.staff.rawValue
        guard !isStaff, texts[.signup]?.trimmed ?? "" == "" else { return self }
        return SettingValues(texts.merging([.signup: Settings.Signup.open.rawValue]) { $1 })
    }

    private mutating func add(_ assignments: [String: String], from source: String) throws(SettingsError) {
        for (name, value) in assignments.sorted(by: { $0.key < $1.key }) {
            guard !Key.removedNames.contains(name) else {
                throw SettingsError(
                    "\(name) in \(source) has been removed. Follow the upgrade steps in docs/changelog.md, which the "
                        + "Debian package installs in /usr/share/doc/latchkey/.")
            }
            guard let key = Key.allCases.first(where: { $0.name == name }) else {
                let fix = Self.suggestion(for: name).map { "Did you mean \(Key.prefix)\($0)?" } ?? "Remove it."
                throw SettingsError("\(name.printable) in \(source) is not a setting. \(fix)")
            }
            texts[key] = value
        }
    }

    private static func suggestion(for name: String) -> String? {
        let name = name.uppercased()
        let bare = name.hasPrefix(Key.prefix) ? String(name.dropFirst(Key.prefix.count)) : name
        let known = Key.allCases.map(\.rawValue)
        return bare.nearest(in: known) ?? known.first { bare.hasPrefix($0) || bare.hasSuffix($0) }
    }

    func value<Value>(_ key: Key, _ read: (String) throws -> Value) throws(SettingsError) -> Value? {
        guard let text = texts[key]?.trimmed, !text.isEmpty else { return nil }
        guard !text.unicodeScalars.contains(where: \.steersDisplay) else {
            throw SettingsError(key, "The value holds a line break or another control character. Remove it.")
        }
        do {
            return try read(text)
        } catch let error as SettingsError {
            throw error
        } catch {
            throw SettingsError(key, key == .database ? "\(error)" : "\"\(text)\" cannot be used. \(error)")
        }
    }

    func text(_ key: Key) throws(SettingsError) -> String? {
        try value(key) { $0 }
    }

    /// The items of a comma-separated list, each once.
    func list<Item: Equatable>(_ key: Key, _ read: (String) throws -> Item) throws(SettingsError) -> [Item] {
        guard let list = try text(key) else { return [] }
        var items: [Item] = []
        for text in list.split(separator: ",") {
            if let item = try SettingValues([key: String(text)]).value(key, read), !items.contains(item) {
                items.append(item)
            }
        }
        guard !items.isEmpty else { throw SettingsError(key, "The list holds only commas. Fill it in, or remove it.") }
        return items
    }

    func number(_ key: Key, in range: ClosedRange<Int>) throws(SettingsError) -> Int? {
        try value(key) { text in
            guard let number = Int(text), range.contains(number) else {
                throw InvalidValue("Give a whole number from \(range.lowerBound) to \(range.upperBound).")
            }
            return number
        }
    }

    func flag(_ key: Key) throws(SettingsError) -> Bool? {
        try value(key) { text in
            switch text.lowercased() {
            case "true", "yes", "on", "1": true
            case "false", "no", "off", "0": false
            default: throw InvalidValue("Write true or false.")
            }
        }
    }
}

/// A setting whose value is one of a few words.
protocol Choice: RawRepresentable<String>, CaseIterable {}

extension Choice {
    init(word: String) throws(InvalidValue) {
        guard let choice = Self(rawValue: word.lowercased()) else {
            throw InvalidValue("Choose from: \(Self.allCases.map(\.rawValue).joined(separator: ", ")).")
        }
        self = choice
    }
}

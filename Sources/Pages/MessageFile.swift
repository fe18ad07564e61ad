import LatchkeyWire
import Settings

/// One JSON file of messages in one language.
struct MessageFile: Sendable {
    private static let advice: String = #"Save it as UTF-8 JSON, such as {"signIn.title": "Hello"}."#

    let name: String
    let language: Language
    let messages: [JSON.Member]

    /// The language is the part of the name before `.json`, as in `pages/de.json` or `messages.pt-BR.json`.
    init(_ bytes: [UInt8], named name: String) throws(SettingsError) {
        let tag = name.split { $0 == "." || $0 == "/" }.dropLast().last ?? ""
        guard let language = Language(String(tag)) else {
            throw SettingsError(.pages, "\(name) names no language. Call it messages.it.json or messages.pt-BR.json.")
        }
        let parsed: JSON
        do {
            parsed = try JSON(parsing: bytes)
        } catch {
            let line = 1 + bytes.prefix(error.offset).count { $0 == UInt8(ascii: "\n") }
            throw SettingsError(.pages, "\(name) has an error on line \(line): \(error.reason). \(Self.advice)")
        }
        guard let messages = parsed.members else {
            throw SettingsError(.pages, "\(name) is not an object. \(Self.advice)")
        }
        self.name = name
        self.language = language
        self.messages = messages
    }
}

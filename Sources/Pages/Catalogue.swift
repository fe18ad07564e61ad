import HTTP
import LatchkeyWire

/// Every sentence that people see, in every language.
///
/// The built-in messages are in `nginx/pages/messages/AREA/LANGUAGE.json`. The operator's `messages.LANGUAGE.json`
/// changes messages of any area, or adds a language.
struct Catalogue: Sendable {
    /// A message is text, or an object of plural forms.
    typealias Messages = [String: JSON]

    /// In bytes of HTML. A problem page's three messages must fit in one word of nginx's configuration.
    private static let sizeLimit: Int = 1000

    /// Each language has every key: what it lacks comes from its more general language, and then from English.
    private(set) var languages: [Language: Messages] = [:]
    /// The keys of each area, in the order of its English file.
    private(set) var areas: [String: [String]] = [:]
    /// Mistakes in the operator's files that leave the pages working. A message with one is ignored.
    private(set) var warnings: [String] = []

    init(_ files: PageFiles) {
        warnings = files.unused.map {
            "\($0) is not used. Call a file of messages messages.it.json, say, and end other names in .html, .css, "
                + ".js, .svg, .png, .jpg, .webp or .woff2."
        }
        var written: [Language: Messages] = [:]
        for file in PageFiles.builtInMessages {
            written[file.language, default: [:]].merge(file.messages.map { ($0.name, $0.value) }) { $1 }
            guard file.language == .english, let area = file.name.split(separator: "/").dropLast().last else {
                continue
            }
            areas[String(area)] = file.messages.map(\.name)
        }
        let english = written[.english] ?? [:]
        for file in files.customMessages {
            var messages = written[file.language] ?? [:]
            for message in file.messages {
                if let mistake = Self.mistake(in: message, english: english) {
                    warnings.append("In \(file.name), “\(message.name.clipped(to: 100))” \(mistake)")
                } else {
                    messages[message.name] = message.value
                }
            }
            written[file.language] = messages
        }
        for language in written.keys {
            let layers = (language.fallbacks + [.english]).compactMap { written[$0] }
            languages[language] = layers.reduce([:]) { $0.merging($1) { closer, _ in closer } }
        }
    }

    func language(of request: Request) -> Language {
        Language.best(for: request["HTTP_ACCEPT_LANGUAGE"]) { languages[$0] != nil }
    }

    /// A message as HTML, with each `{name}` replaced by the markup that `markup` gives for it.
    func html(_ key: String, in language: Language, markup: (String) -> String?) -> String? {
        languages[language]?[key]?.string.map { Template($0.htmlEscaped, .message).fill(markup) }
    }

    /// One area as an ES module, for `messages.js`.
    func module(of area: String, in language: Language) -> [UInt8] {
        let messages = (areas[area] ?? []).map { JSON.Member($0, languages[language]?[$0] ?? .null) }
        let catalogue: JSON = ["language": language.description, "messages": JSON.object(messages)]
        return Array("export default ".utf8) + catalogue.bytes + Array(";\n".utf8)
    }

    private static func mistake(in member: JSON.Member, english: Messages) -> String? {
        guard let original = english[member.name] else {
            // The operator's own pages may have messages of their own.
            guard member.name.hasPrefix("custom.") else { return "is not the key of any message." }
            return member.value.string == nil ? "must be text." : nil
        }
        let hasPlurals = original.members != nil && member.value["other"] != nil
        guard hasPlurals || member.value.string != nil, forms(of: member.value).allSatisfy({ $0.string != nil }) else {
            return original.members == nil ? "must be text." : "must be text, or plural forms that include “other”."
        }
        guard forms(of: member.value).allSatisfy({ ($0.string ?? "").htmlEscaped.utf8.count <= sizeLimit }) else {
            return "is longer than \(sizeLimit) bytes."
        }
        let unknown = placeNames(in: member.value).subtracting(placeNames(in: original))
        return unknown.sorted().first.map { "has the placeholder {\($0)}, which this message is not given." }
    }

    private static func forms(of message: JSON) -> [JSON] {
        message.members?.map(\.value) ?? [message]
    }

    private static func placeNames(in message: JSON) -> Set<String> {
        Set(forms(of: message).flatMap { Template($0.string ?? "", .message).names })
    }
}

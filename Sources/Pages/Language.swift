import LatchkeyWire

/// A language tag such as `de` or `pt-br`, in lower case.
package struct Language: Hashable, Sendable, CustomStringConvertible {
    package static let english: Language = Language(checked: "en")

    private static let rightToLeft: Set<Substring> = ["ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"]
    /// Browsers send a handful of languages. The rest of a longer header is ignored.
    private static let headerLimit: Int = 400

    package let description: String

    /// Takes a language with an optional script and region, which every browser's `Intl` accepts.
    init?(_ tag: String) {
        let tag = tag.asciiLowercased.replacing("_", with: "-")
        guard tag.wholeMatch(of: /[a-z]{2,3}(-[a-z]{4})?(-[a-z]{2}|-[0-9]{3})?/) != nil else { return nil }
        self.init(checked: tag)
    }

    private init(checked tag: String) {
        description = tag
    }

    /// The value for HTML's `dir` attribute.
    package var direction: String { Self.rightToLeft.contains(description.prefix { $0 != "-" }) ? "rtl" : "ltr" }

    /// This language and each more general one: `zh-hant-tw`, `zh-hant`, `zh`.
    var fallbacks: [Language] {
        let parts = description.split(separator: "-")
        return parts.indices.reversed().map { Language(checked: parts[...$0].joined(separator: "-")) }
    }

    /// The best of the available languages for an `Accept-Language` header, by the lookup of RFC 4647 §3.4.
    static func best(for header: String?, where isAvailable: (Language) -> Bool) -> Language {
        var best: (language: Language, weight: Double) = (.english, 0)
        for entry in (header ?? "").clipped(to: headerLimit).asciiLowercased.split(separator: ",") {
            let fields = entry.filter { !$0.isWhitespace }.split(separator: ";")
            let weight = fields.first { $0.hasPrefix("q=") }.map { Double($0.dropFirst(2)) ?? 0 } ?? 1
            guard weight > best.weight, let tag = fields.first,
                let language = Language(checked: String(tag)).fallbacks.first(where: isAvailable)
            else { continue }
            best = (language, weight)
        }
        return best.language
    }
}

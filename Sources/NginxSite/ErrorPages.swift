import Pages
import Settings

/// The `map` blocks that give `$latchkey_page`: the page for `$latchkey_problem`, in the browser's language.
struct ErrorPages {
    /// nginx reads no word longer than 4,096 bytes.
    private static let pieceSize: Int = 4000

    let pages: StandalonePages

    var text: String {
        let languages = pages.languages
        // Browsers list languages best first, so the leftmost match is the best. A longer tag must be tried first.
        let tags = languages.map(\.description).sorted(by: >).joined(separator: "|")
        let contents = languages.flatMap { language in
            Problem.allCases.map { problem in
                let key = problem == .unavailable ? "\"~*^\(language):\"" : "\(language):\(problem.rawValue)"
                // Each server block says where people sign in to its host.
                let content = pages.content(of: problem, in: language, signInURL: "{home}")
                    .replacing("\"{home}\"", with: "\"$latchkey_home\"")
                return "\(key) '\(Self.escaped(content).joined())';"
            }
        }
        let pieces = Self.escaped(pages.style)
        let names = pieces.indices.map { "latchkey_css\($0)" }
        let page = pages.page(
            language: "$latchkey_lang", style: names.map { "${\($0)}" }.joined(), content: "$latchkey_text")
        var values = [
            "languages": tags, "contents": contents.joined(separator: "\n"),
            "style": zip(names, pieces).map { "map \"\" $\($0) { default '\($1)'; }" }.joined(separator: "\n"),
            "page": Self.escaped(page).joined(), "policy": pages.policy,
        ]
        if pages.lacksCustomFiles { values["unreadSetting"] = Key.pages.name }
        return Template.fill("error-pages", with: values)
    }

    /// The text as it goes between single quotes, cut into pieces that nginx can read.
    private static func escaped(_ text: String) -> [String] {
        var pieces = [""]
        for scalar in text.unicodeScalars {
            if pieces[pieces.count - 1].utf8.count >= pieceSize { pieces.append("") }
            pieces[pieces.count - 1] += scalar == "'" || scalar == "\\" ? "\\\(scalar)" : "\(scalar)"
        }
        return pieces
    }
}

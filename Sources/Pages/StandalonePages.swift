import LatchkeyWire
import Settings

/// The parts of the problem pages that nginx serves by itself, and that gated hosts show. They load nothing, since the
/// pool may be down or on another host.
///
/// No part holds a `$`, which nginx's configuration cannot quote.
package struct StandalonePages: Sendable {
    /// A larger style sheet or image is left out, because it would become part of nginx's configuration.
    private static let fileLimit: Int = 24 * 1024

    /// The site's style sheets, with their images inside them.
    package let style: String
    package let policy: String
    package let lacksCustomFiles: Bool
    private let renderer: PageRenderer
    private let settings: Settings

    /// A host that runs only nginx may lack the operator's folder. The pages then have the built-in look.
    package init(_ settings: Settings) {
        let files = try? PageFiles(folder: settings.pages)
        self.init(
            settings, renderer: PageRenderer(settings, files: files ?? PageFiles()), lacksCustomFiles: files == nil)
    }

    init(_ settings: Settings, renderer: PageRenderer, lacksCustomFiles: Bool = false) {
        self.lacksCustomFiles = lacksCustomFiles
        self.renderer = renderer
        self.settings = settings
        style = Self.style(of: renderer)
        policy = ContentSecurityPolicy(settings).forInline(style, as: "style-src")
    }

    package var languages: [Language] { renderer.catalogue.languages.keys.sorted { $0.description < $1.description } }

    /// The whole page. Each argument is put in as it is, so it can be one of nginx's variables.
    package func page(language: String, style: String, content: String) -> String {
        let site = Self.withoutDollars(settings.rpName.htmlEscaped)
        return #"<!doctype html><html lang="\#(language)"><meta charset="utf-8">"#
            + #"<meta name="viewport" content="width=device-width, initial-scale=1">"#
            + #"<meta name="color-scheme" content="light dark"><link rel="icon" href="data:,">"#
            + #"<title>\#(site)</title><style>\#(style)</style>"#
            + #"<main data-showing="notice"><p class="site"><span class="logo"></span>\#(site)</p>\#(content)</main>"#
    }

    /// What the page says about one problem.
    package func content(of problem: Problem, in language: Language, signInURL: String) -> String {
        let notice = problem.notice(status: 0, baseURL: settings.baseURL, signInURL: signInURL)
        let markup = renderer.markup(of: notice, in: language)
        let section = #"<section dir="{{dir}}"><h1>{{title}}</h1><p class="lead">{{text}}</p>{{actions}}</section>"#
        return Self.withoutDollars(renderer.fill(Template(section), in: language, markup: markup))
    }

    /// By scalar, because a `$` can be part of a longer character, where `replacing` would miss it.
    private static func withoutDollars(_ text: String, using escape: String = "&#36;") -> String {
        text.unicodeScalars.map { $0 == "$" ? escape : String($0) }.joined()
    }

    private static func style(of renderer: PageRenderer) -> String {
        let assets = renderer.assets
        let sheets = (renderer.sharedStyleSheets + ["door.css"]).filter { assets.text($0).utf8.count <= fileLimit }
        // A browser reads CR LF as LF before it checks the policy's hash, so line ends must go.
        let lines = sheets.flatMap { assets.text($0).split(whereSeparator: \.isNewline) }.map { String($0).trimmed }
        let css = lines.filter { !($0.hasPrefix("/*") && $0.hasSuffix("*/")) }.joined(separator: " ")
        var included: Set<String> = []
        return Template(withoutDollars(css, using: #"\24 "#), Assets.inStyles).fill { name in
            guard let bytes = assets.contents[name], bytes.count <= fileLimit, let type = PageFiles.mediaType(of: name),
                type.hasPrefix("image/"), included.insert(name).inserted
            else { return "none" }
            return #"url("data:\#(type);base64,\#(Base64.standard(bytes))")"#
        }
    }
}

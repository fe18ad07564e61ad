import Accounts
import LatchkeyWire
import Settings

/// Turns the HTML files into pages, by filling in settings, messages and the addresses of assets.
struct PageRenderer: Sendable {
    /// How a page refers to its assets.
    enum Addresses {
        /// For a page directly under the base path.
        case relative
        /// For a page at any other path.
        case absolute
        /// As written in the file, with no version.
        case unchanged
    }

    private static let assetLink: Template.Delimiters = Template.Delimiters(open: "=\"latchkey/", close: "\"")
    private static let moduleTag: Template.Delimiters = Template.Delimiters(
        open: #"<script type="module" src="latchkey/"#, close: "\"></script>")

    let files: PageFiles
    let catalogue: Catalogue
    let assets: Assets
    private let basePath: String
    /// As HTML, by placeholder.
    private let settingValues: [String: String]

    init(_ settings: Settings, files: PageFiles) {
        self.files = files
        catalogue = Catalogue(files)
        assets = Assets(files, catalogue: catalogue, accent: settings.accent)
        basePath = settings.basePath
        settingValues = [
            "base": settings.basePath, "rpId": settings.rpID, "signup": settings.signup.rawValue,
            "site": settings.rpName.htmlEscaped, "accounts": settings.accounts.rawValue,
            "administeringGroups": [settings.adminGroup, settings.helpdeskGroup].compactMap {
                try? $0.map(GroupName.init)?.text
            }.joined(separator: ",").htmlEscaped,
            "oidc": String(settings.isOpenIDProvider),
            "adminBase": settings.origins.count == 1 ? settings.basePath : settings.baseURL,
            "adminHost": settings.origins[0].host,
        ]
    }

    /// A page with its shared parts and its assets' addresses in place, ready to be filled for any language.
    func template(_ name: String, addresses: Addresses) -> Template {
        let parts = ["head": linking("head.html", addresses), "feedback": linking("feedback.html", addresses)]
        return Template(Template(linking(name + ".html", addresses)).fill { parts[$0] })
    }

    /// - Parameter markup: The HTML for further placeholders.
    func fill(_ template: Template, in language: Language, markup: [String: String] = [:]) -> String {
        let own = ["lang": language.description, "dir": language.direction]
        return template.fill { name in
            markup[name] ?? own[name] ?? settingValues[name]
                // A script fills the message's other places, as text.
                ?? catalogue.html(name, in: language) { settingValues[$0] ?? #"<bdi data-text="\#($0)"></bdi>"# }
        }
    }

    /// The HTML for the placeholders `title`, `text` and `actions`.
    func markup(of notice: Notice, in language: Language) -> [String: String] {
        func message(_ key: String) -> String {
            catalogue.html(key, in: language) { notice.values[$0]?.htmlEscaped ?? settingValues[$0] } ?? key.htmlEscaped
        }
        return [
            "title": message(notice.title), "text": message(notice.text),
            "actions": notice.actionMarkup(label: message),
        ]
    }

    /// The style sheets that `head.html` links, in order.
    var sharedStyleSheets: [String] {
        Template(files.text("head.html"), Self.assetLink).names.filter { $0.hasSuffix(".css") }
    }

    /// The operator's own files keep their plain addresses, because their scripts import by those.
    private func linking(_ name: String, _ addresses: Addresses) -> String {
        guard addresses != .unchanged else { return files.text(name) }
        let isBuiltIn = files.custom[name] == nil
        let folder = (addresses == .absolute ? basePath : "") + "latchkey/"
        return Template(isBuiltIn ? preloadingImports(in: files.text(name)) : files.text(name), Self.assetLink).fill {
            "=\"\(folder)\(isBuiltIn ? assets.address(of: $0, language: "{{lang}}") : $0)\""
        }
    }

    /// Names every module in the page itself, so that the browser fetches them all in one round trip.
    private func preloadingImports(in html: String) -> String {
        Template(html, Self.moduleTag).fill { script in
            let links = assets.imports(of: script).map { #"<link rel="modulepreload" href="latchkey/\#($0)">"# }
            return (links + [Self.moduleTag.open + script + Self.moduleTag.close]).joined(separator: "\n  ")
        }
    }
}

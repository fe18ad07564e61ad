import Endpoints
import HTTP
import LatchkeyWire
import Settings

/// The web pages: those of `nginx/pages`, under any that the operator supplies.
package struct Pages: Sendable {
    /// Each page's file without `.html`, by its path under the base path.
    private static let paths: KeyValuePairs<String, String> = [
        "": "index", "account": "account", "join": "join", "link": "link", "recover": "recover",
        "latchkey/sign-out": "sign-out", "latchkey/admin": "admin",
    ]
    private static let htmlType: String = "text/html; charset=utf-8"

    private let settings: Settings
    private let renderer: PageRenderer
    private let policy: ContentSecurityPolicy
    private let noticeTemplate: Template
    private let contentTemplate: Template
    private let standalone: StandalonePages

    /// Reads the operator's folder, if the settings name one.
    package init(loading settings: Settings) throws(SettingsError) {
        self.init(settings, files: try PageFiles(folder: settings.pages))
    }

    /// The built-in pages alone.
    package init(_ settings: Settings) {
        self.init(settings, files: PageFiles())
    }

    private init(_ settings: Settings, files: PageFiles) {
        self.settings = settings
        renderer = PageRenderer(settings, files: files)
        policy = ContentSecurityPolicy(settings)
        noticeTemplate = renderer.template("notice", addresses: .absolute)
        contentTemplate = renderer.template("content", addresses: .unchanged)
        standalone = StandalonePages(settings, renderer: renderer)
    }

    /// Mistakes in the operator's message files. The pages ignore each message that has one.
    package var warnings: [String] { renderer.catalogue.warnings }

    package var endpoints: [Endpoint] {
        let pages = Self.paths.map { path, name in
            page(at: path, renderer.template(name, addresses: path.contains("/") ? .absolute : .relative))
        }
        // The pages' relative addresses need the slash.
        let basePath = settings.basePath
        let bare = Endpoint.file(at: .ownLocation(String(basePath.dropLast()))) { _ in .redirect(to: basePath) }
        let assets = AssetEndpoints(renderer: renderer, headers: Self.headers(policy: policy.forPage())).all
        return pages + [continuePage] + assets + (basePath == "/" ? [] : [bare])
    }

    /// Answers with the page `name.html`, for an endpoint that decides when to show it.
    package func page(named name: String) -> @Sendable (Request) -> Response {
        let template = renderer.template(name, addresses: .absolute)
        return { request in
            let html = renderer.fill(template, in: renderer.catalogue.language(of: request))
            return Self.response(html, status: 200, policy: policy.forPage())
        }
    }

    /// A notice in the language that the request asks for.
    package func response(_ notice: Notice, to request: Request) -> Response {
        let language = renderer.catalogue.language(of: request)
        let html = renderer.fill(noticeTemplate, in: language, markup: renderer.markup(of: notice, in: language))
        return Self.response(html, status: notice.status, policy: policy.forPage(formTargets: notice.formTargets))
    }

    /// The page that tells a person of a failure.
    package func response(_ error: APIError, to request: Request) -> Response {
        let problem = Problem(status: error.status, code: error.code)
        guard request.isForGate else {
            return response(problem.notice(status: error.status, baseURL: settings.baseURL), to: request)
        }
        let language = renderer.catalogue.language(of: request)
        let content = standalone.content(of: problem, in: language, signInURL: "/.latchkey/sign-in")
        let html = standalone.page(language: language.description, style: standalone.style, content: content)
        return Self.response(html, status: error.status, policy: standalone.policy)
    }

    /// The hanko dialect's page, which names who is signed in.
    package func content(naming name: String, to request: Request) -> Response {
        let language = renderer.catalogue.language(of: request)
        let html = renderer.fill(contentTemplate, in: language, markup: ["name": name.htmlEscaped])
        return Self.response(html, status: 200, policy: policy.forPage())
    }

    /// Its script is inline, so that this step between the gate and the sign-in page costs one round trip.
    private var continuePage: Endpoint {
        let script = renderer.files.text("continue.js").replacing("\r\n", with: "\n")
        return page(
            at: "latchkey/continue", renderer.template("continue", addresses: .unchanged), markup: ["script": script],
            policy: policy.forInline(script, as: "script-src"), referrers: "no-referrer")
    }

    private func page(
        at path: String, _ template: Template, markup: [String: String] = [:], policy: String? = nil,
        referrers: String = "same-origin"
    ) -> Endpoint {
        let headers = Self.headers(policy: policy ?? self.policy.forPage(), referrers: referrers)
        let file = TranslatedFile(renderer.catalogue, type: Self.htmlType, headers: headers) {
            Array(renderer.fill(template, in: $0, markup: markup).utf8)
        }
        return .file(at: .underBase(path), file.response(to:))
    }

    private static func response(_ html: String, status: Int, policy: String) -> Response {
        Response(
            status: status, headers: [("Content-Type", htmlType)] + headers(policy: policy), body: Array(html.utf8))
    }

    private static func headers(policy: String, referrers: String = "same-origin") -> [(name: String, value: String)] {
        [("Content-Security-Policy", policy), ("Referrer-Policy", referrers)]
    }
}

import Accounts
import Endpoints
import HTTP
import LatchkeyWire
import Settings

/// The three paths that Latchkey answers on every gated host.
///
/// A browser with no cookie for the host is given a cookie that marks it, and is sent to `Authorization`. It comes back
/// to the callback with a code, which only that browser can exchange for the host's cookie.
struct HostVisit {
    static let signInPath: String = "/.latchkey/sign-in"
    static let callbackPath: String = "/.latchkey/callback"
    static let signOutPath: String = "/.latchkey/sign-out"

    private let context: RequestContext
    private let request: GatedRequest
    private let app: GatedApp
    private let cookies: HostCookies

    init(_ context: RequestContext, _ request: GatedRequest) throws {
        guard case .app(let name) = request.place else { throw APIError.notFound }
        self.context = context
        self.request = request
        app = try name.app(in: context.work.database)
        cookies = HostCookies(of: context.request)
    }

    var takesTokens: Bool { app.takesTokens }

    /// Starts a sign-in that returns to the page that was asked for.
    func redirectToBegin() throws -> Response {
        // Under another of the server block's names, the cookie would land on a host that the code does not go to.
        if let address = request.address, address.host != app.origin.host {
            return .found("\(origin)\(Self.signInPath)?return=\(PercentEncoding.encode(request.uri))")
        }
        return begin(returningTo: request.uri, maxAge: try request.maxAge())
    }

    func signIn() -> Reply { Reply(begin(returningTo: queryValue("return") ?? "/", maxAge: nil)) }

    /// A failure is always a page, never a new beginning, so that no browser goes round in a loop.
    func callback() throws -> Reply {
        guard let code = queryValue("code").flatMap(GateCode.init),
            let delivery = try context.work.passes.spend(code, at: app)
        else { throw GateRefusal.invalidCode.error }
        let marks = cookies.marks(for: app.origin)
        guard !marks.isEmpty else { throw GateRefusal.cookieRefused.error }
        guard marks.contains(where: { $0.hash == delivery.browser }) else { throw GateRefusal.invalidCode.error }
        let cookie = HostCookies.setting(delivery.pass, for: context.settings.sessionSeconds, on: app.origin)
        return Reply(.found(origin.description + delivery.returnPath, settingCookie: cookie))
    }

    /// The app may hold this host's cookie, so the cookie ends only itself. The session ends on Latchkey's own page.
    func signOut() throws -> Reply {
        let passes = try context.work.passes
        if let found = try passes.find(cookies.passes, for: .clientID(app.id)) {
            try passes.end(found.pass, of: found.session, at: app)
        }
        let cookie = HostCookies.setting(nil, for: 0, on: app.origin)
        return Reply(.found(context.settings.baseURL + "latchkey/sign-out", settingCookie: cookie))
    }

    private var origin: WebOrigin { app.origin.withPort(of: request.address) }

    private func begin(returningTo path: String, maxAge: Int?) -> Response {
        let mark = cookies.marks(for: app.origin).first ?? HostMark()
        let asked = PassRequest(
            clientID: app.id, browser: mark.hash, returnPath: path, port: origin.port, maxAge: maxAge)
        return .found(asked.url(under: context.settings), settingCookie: HostCookies.setting(mark, on: app.origin))
    }

    private func queryValue(_ name: String) -> String? {
        let query = Array(request.uri.utf8.drop { $0 != UInt8(ascii: "?") }.dropFirst())
        return PercentEncoding.fields(query, plus: .literal)?.first { $0.name == name }?.value
    }
}

extension WebOrigin {
    /// A host is registered once, whatever its port, and a visitor stays on the port that they chose.
    func withPort(of address: HostAndPort?) -> WebOrigin {
        address?.host == host ? withPort(address?.port ?? port) : self
    }
}

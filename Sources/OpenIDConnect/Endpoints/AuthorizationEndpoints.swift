import Accounts
import Apps
import Endpoints
import FoundationEssentials
import HTTP
import LatchkeyWire
import OAuth
import OtherDevice
import Pages
import Settings

/// The authorization endpoint (OpenID Connect Core §3.1.2), and the form by which a person approves a native app.
struct AuthorizationEndpoints: Sendable {
    let provider: Provider

    var endpoints: [Endpoint] {
        [
            .forBrowsers("oidc_authorize", at: .authorize, methods: ["GET", "POST"], of: provider) { context, session in
                try Authorizing(provider, context) { try context.request.formOrQuery() }.answer(in: session)
            }.batched(as: Batching(lane: { _ in .appCodes }, announce: Self.announce)),
            .forBrowsers("oidc_approve", at: .approve, methods: ["POST"], of: provider) { context, session in
                try Authorizing(provider, context) { try Parameters(parsing: context.request.query) }.answer(
                    in: session)
            },
        ]
    }

    private static func announce(_ context: RequestContext) throws {
        let work = try context.work
        if let cookie = context.cookies.session { work.sessions.announce(cookie.sessionID) }
        work.announce(appID: try context.request.formOrQuery().required("client_id"))
    }
}

/// One authorization request whose app and redirect URI are known to be right, so that its errors may go to the app.
private struct Authorizing {
    /// How much the clocks of two hosts may differ without a passkey check seeming older than its request.
    private static let clockSkew: TimeInterval = 2

    private let provider: Provider
    private let context: RequestContext
    private let work: Work
    private let parameters: Parameters
    private let app: App
    private let wayBack: WayBack

    /// What this throws becomes a page, never a redirect (RFC 6749 §4.1.2.1).
    init(_ provider: Provider, _ context: RequestContext, reading read: () throws -> Parameters) throws {
        let work = try context.work
        self.provider = provider
        self.context = context
        self.work = work
        (parameters, app, wayBack) = try AppAudit(work: work, provider: provider).attempt(.appSignIn) {
            attempt in
            let parameters = try read()
            let app = try work.app(namedBy: parameters.optional("client_id"))
            attempt.app = app
            let redirectURI = try app.redirectURI(parameters.optional("redirect_uri"))
            return (parameters, app, try WayBack(to: redirectURI, for: parameters, from: provider))
        }
    }

    func answer(in session: Session?) throws -> Reply {
        do {
            return try AppAudit(work: work, provider: provider).attempt(.appSignIn) { attempt in
                attempt.app = app
                return Reply(try decide(in: session))
            }
        } catch let error as OAuthError {
            var reply = Reply(wayBack.response(with: error, to: context.request))
            reply.failure = APIError(400, error.code.rawValue, error.description)
            return reply
        }
    }

    private func decide(in session: Session?) throws -> Response {
        let request = try AuthorizationRequest(parameters, requiresPKCE: app.isPublic)
        let hint = try request.idTokenHint.map { try IDTokens(work: work, provider: provider).hint($0, for: app.id) }
        // An approval from another device meets no maximum age.
        let secret = session == nil && !request.limitsAge ? context.deviceSecret : nil
        let approval = try work.deviceCodes.approval(with: secret, to: app.id, for: .authorization)
        // A POST from the app's site carries no SameSite=Lax cookie, and the GET that follows it does.
        if session == nil, approval == nil, context.request.method == "POST" {
            return .seeOther(try url(of: .authorize, kept))
        }
        let visitor: (any SignedInVisitor)? = if let approval { approval.session } else { session }
        guard let visitor, request.accepts(checkAt: visitor.checkedAt, now: work.now) else {
            return try askToSignIn(for: request, confirming: session)
        }
        guard hint?.names(visitor.account) != false else {
            throw OAuthError(.loginRequired, "The account that is signed in is not the one in id_token_hint.")
        }
        guard visitor.isAdmitted(byAnyOf: app.settings.groups) else {
            return try refuseNonMember(visitor, isSilent: request.isSilent)
        }
        if let question = try askForApproval(of: visitor, isSilent: request.isSilent) { return question }
        if let approval, try !work.deviceCodes.spend(approval) { return try askToSignIn(for: request, confirming: nil) }
        let issuance = TokenIssuance(work: work, provider: provider)
        let code = try issuance.issueCode(for: request, to: wayBack.redirectURI, of: app, in: visitor)
        return wayBack.response(with: code, to: context.request)
    }

    /// The request travels in the sign-in page's fragment and comes back whole, so nothing is stored meanwhile.
    private func askToSignIn(for request: AuthorizationRequest, confirming session: Session?) throws -> Response {
        guard !request.isSilent else {
            return wayBack.response(with: OAuthError(.loginRequired, "The person must sign in."), to: context.request)
        }
        var resumed = kept
        if request.limitsAge {
            let after = max(work.now - Self.clockSkew, session?.checkedAt ?? .distantPast)
            resumed = resumed.setting(
                AuthorizationRequest.checkedAfterName, to: String(AuthorizationRequest.milliseconds(after)))
        }
        let fragment = Parameters(["return": try url(of: .authorize, resumed), "confirm": session == nil ? nil : "1"])
        return .seeOther(context.settings.baseURL + "#" + fragment.encoded)
    }

    private func refuseNonMember(_ session: any Visitor, isSilent: Bool) throws -> Response {
        let error = OAuthError(
            .accessDenied, "The account is not in any of the app's groups.",
            expected: app.settings.groups.joined(separator: ","),
            received: session.groups.isEmpty ? "no group" : session.groups.joined(separator: ","))
        try AppAudit(work: work, provider: provider).record(
            error, of: Attempt(action: .appSignIn, app: app, account: session.account.id))
        guard !isSilent else { return wayBack.response(with: error, to: context.request) }
        let notice = Notice.notMember(
            session.account, of: app, back: wayBack, error: error, signInPage: context.settings.baseURL)
        return provider.pages.response(notice, to: context.request)
    }

    /// Any program on the device can claim a scheme, or a public app's id and port, so a code goes there only after a
    /// click (RFC 8252 §8.6). Nil if no click is needed, or if this request is the click.
    private func askForApproval(of session: any Visitor, isSilent: Bool) throws -> Response? {
        let hasPrivateScheme = wayBack.redirectURI.origin == nil
        let isPublicOnLoopback = app.isPublic && !wayBack.redirectURI.isHTTPS
        guard hasPrivateScheme || isPublicOnLoopback else { return nil }
        guard !isSilent else { throw OAuthError(.consentRequired, "The person must approve each sign-in to this app.") }
        let form = FormToken(for: try url(of: .approve, kept), in: context)
        guard !form.wasPosted(in: context) else { return nil }
        let notice = Notice.approval(by: session.account, of: app, form: form, back: wayBack)
        return provider.pages.response(notice, to: context.request)
    }

    private var kept: Parameters { parameters.keeping(AuthorizationRequest.parameterNames) }

    private func url(of path: Issuer.Path, _ parameters: Parameters) throws(OAuthError) -> String {
        try provider.issuer.url(path, with: parameters)
    }
}

import Accounts
import Apps
import Endpoints
import HTTP
import LatchkeyWire
import OAuth
import Pages
import Settings

/// OpenID Connect RP-Initiated Logout, and the form by which a person confirms it.
struct LogoutEndpoints: Sendable {
    private static let parameterNames: [String] = ["id_token_hint", "client_id", "post_logout_redirect_uri", "state"]

    /// A request that has been checked.
    private struct Logout {
        let parameters: Parameters
        let hint: IDTokenHint?
        let redirectURI: RedirectURI?
        let state: String?
    }

    let provider: Provider

    var endpoints: [Endpoint] {
        [
            .forBrowsers("oidc_logout", at: .logout, methods: ["GET", "POST"], of: provider) { context, session in
                guard !Self.isFromApp(context.request) else {
                    return Reply(try TokenEndpoints(provider: provider).signOut(context))
                }
                return try answer(context, in: session) { try context.request.formOrQuery() }
            },
            .forBrowsers("oidc_confirm_logout", at: .confirmLogout, methods: ["POST"], of: provider) {
                context, session in
                try answer(context, in: session) { try Parameters(parsing: context.request.query) }
            },
        ]
    }

    private static func isFromApp(_ request: Request) -> Bool {
        request.method == "POST" && (try? request.form().optional("refresh_token")) != nil
    }

    private func answer(_ context: RequestContext, in session: Session?, read: () throws -> Parameters) throws -> Reply
    {
        let work = try context.work
        let logout: Logout
        do {
            logout = try AppAudit(work: work, provider: provider).attempt(.appSignOut) {
                try check(read(), doing: work, &$0)
            }
        } catch let error as OAuthError {
            let form = try session.map { _ in try self.form(for: Parameters([:]), context) }
            return Reply(provider.pages.response(.logoutFailure(error.description, form: form), to: context.request))
        }
        try logout.hint?.endDeviceSession(doing: work)
        let signInPage = context.settings.baseURL
        let done = Response.seeOther(
            logout.redirectURI?.adding(Parameters(["state": logout.state])) ?? signInPage + "#signed-out")
        guard let session else {
            // From a frame or a script on another site, the cookie is withheld. Success would then be a lie.
            if let destination = context.request["HTTP_SEC_FETCH_DEST"], destination != "document" {
                let notice = Notice.logoutFailure(
                    "Signing out needs the whole window, not a frame or a script.", form: nil)
                return Reply(provider.pages.response(notice, to: context.request))
            }
            guard context.request.method == "POST" else { return Reply(done) }
            // A POST from the app's site carries no SameSite=Lax cookie, and the GET that follows it does.
            return Reply(.seeOther(try provider.issuer.url(.logout, with: logout.parameters)))
        }
        // Any site can link here, so the person is asked unless the app has shown an ID token of this very session.
        let form = try form(for: logout.parameters, context)
        guard logout.hint?.belongs(to: session) == true || form.wasPosted(in: context) else {
            let notice = Notice.logoutQuestion(
                to: session.account, form: form, then: logout.redirectURI, stay: signInPage)
            return Reply(provider.pages.response(notice, to: context.request))
        }
        do {
            try work.sessions.signOut(session)
        } catch Refusal.notSignedIn {
            // Another request ended the session first.
        }
        return Reply(done, cookies: .endSession(session.id))
    }

    private func check(_ parameters: Parameters, doing work: Work, _ attempt: inout Attempt) throws -> Logout {
        let clientID = try parameters.optional("client_id")
        let hint = try parameters.optional("id_token_hint").map {
            try IDTokens(work: work, provider: provider).hint($0, for: clientID)
        }
        var redirectURI: RedirectURI?
        if let requested = try parameters.optional("post_logout_redirect_uri") {
            guard let appID = hint?.appID ?? clientID else {
                throw OAuthError(
                    .invalidRequest, "post_logout_redirect_uri needs id_token_hint or client_id.", received: requested)
            }
            let app = try work.app(namedBy: appID)
            attempt.app = app
            redirectURI = try app.logoutURI(requested)
        }
        return Logout(
            parameters: parameters.keeping(Self.parameterNames), hint: hint, redirectURI: redirectURI,
            state: try parameters.optional("state", limit: AuthorizationRequest.stateLimit))
    }

    private func form(for parameters: Parameters, _ context: RequestContext) throws(OAuthError) -> FormToken {
        FormToken(for: try provider.issuer.url(.confirmLogout, with: parameters), in: context)
    }
}

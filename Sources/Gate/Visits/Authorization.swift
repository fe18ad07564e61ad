import Accounts
import Endpoints
import HTTP
import LatchkeyWire
import OAuth
import OtherDevice
import Settings

/// The step on Latchkey's own host: it sends someone who is signed in back to the gated host, with a code.
enum Authorization {
    @Sendable static func answer(_ context: RequestContext, _ session: Session?) throws -> Reply {
        let (work, settings) = (try context.work, context.settings)
        let asked = try PassRequest(query: context.arguments.query)
        let app = try AppName.clientID(asked.clientID).app(in: work.database)
        func signIn(confirming: Bool) -> Reply {
            let page = SignInPage(on: settings.origins[0], settings: settings, for: context.request)
            return Reply(page.redirect(returningTo: asked.url(under: settings), confirming: confirming))
        }

        guard let (session, cookie) = try identify(session, for: asked, in: context) else {
            return signIn(confirming: false)
        }
        do {
            let groups = app.groups.joined(separator: ",")
            let required = Requirements(group: groups, maxAge: asked.maxAge, isConfigured: true)
            try work.admission.admit(session, by: required, to: app.id)
        } catch Refusal.freshCheckRequired {
            return signIn(confirming: true)
        }
        guard let code = try work.passes.issueCode(for: asked, to: app, in: session, cookie: cookie) else {
            return signIn(confirming: false)
        }
        return Reply(.found("\(app.origin.withPort(asked.port))\(HostVisit.callbackPath)?code=\(code.text)"))
    }

    /// Who is signed in, with the cookie that shows it. Failing that, an approval from another device is spent.
    private static func identify(_ session: Session?, for asked: PassRequest, in context: RequestContext) throws
        -> (session: any SignedInVisitor, cookie: String)?
    {
        if let session, let cookie = context.cookies.session, cookie.sessionID == session.id {
            return (session, cookie.text)
        }
        let codes = try context.work.deviceCodes
        guard asked.maxAge == nil,
            let approval = try codes.approval(with: context.deviceSecret, to: asked.clientID, for: .gate),
            try codes.spend(approval)
        else { return nil }
        return (approval.session, approval.secret.text)
    }
}

extension Response {
    /// `location` must be absolute, because Traefik resolves any other against the address that it asked.
    static func found(_ location: String, settingCookie cookie: String? = nil) -> Response {
        Response(status: 302, headers: [("Location", location)] + (cookie.map { [("Set-Cookie", $0)] } ?? []))
    }
}

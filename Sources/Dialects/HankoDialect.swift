import Accounts
import Endpoints
import HTTP
import LatchkeyWire
import Pages
import PasskeyVerifier
import Settings

/// For the web and iOS examples teamhanko/apple-wwdc21-*.
enum HankoDialect {
    private static let dialect: Dialect = Dialect(number: 2)

    static func endpoints(pages: Pages) -> [Endpoint] {
        [
            .dialect("GET", at: "/registration_initialize", access: .anyone, beginSignUp).batched(as: .signUp),
            .dialect("POST", at: "/registration_finalize", access: .anyone, finishSignUp).batched(as: .signUp),
            .dialect("GET", "POST", at: "/authentication_initialize", access: .anyone, beginSignIn),
            .dialect("POST", at: "/authentication_finalize", access: .anyone, finishSignIn).batched(as: .signIn),
            .dialect("GET", at: "/content", hasOwnLocation: true, access: .cookieIfAny) {
                content($0, $1, from: pages)
            },
            .dialect("GET", at: "/logout", access: .cookieIfAny, logout),
        ]
    }

    private static func beginSignUp(_ context: RequestContext, _: Anyone) throws -> Reply {
        let username = try Username(context.arguments.requiredText("user_name"))
        let options = context.ceremonyOptions(dialect, .cookie)
        do {
            let begun = try context.work.signUp.begin(username: username, options)
            return try Reply(answer: ["publicKey": begun.publicKey], cookies: .bind(options))
        } catch let refusal as Refusal where refusal == .usernameTaken {
            throw APIError(400, refusal.code, refusal.description)
        }
    }

    private static func finishSignUp(_ context: RequestContext, _: Anyone) throws -> Reply {
        try FinishingStep.registering(context.arguments.body) {
            welcome(try context.work.signUp.finish($0, over: dialect))
        }
    }

    private static func beginSignIn(_ context: RequestContext, _: Anyone) throws -> Reply {
        let options = context.ceremonyOptions(dialect, .cookie)
        let begun = try context.work.signIn.begin(username: nil, options)
        return try Reply(answer: ["publicKey": begun.publicKey], cookies: .bind(options))
    }

    private static func finishSignIn(_ context: RequestContext, _: Anyone) throws -> Reply {
        try FinishingStep.authenticating(context.arguments.body) {
            welcome(try context.work.signIn.finish($0, over: dialect))
        }
    }

    private static func content(_ context: RequestContext, _ session: Session?, from pages: Pages) -> Reply {
        guard let session else { return Reply(.redirect(to: "/")) }
        return Reply(pages.content(naming: session.account.name, to: context.request))
    }

    private static func logout(_ context: RequestContext, _ session: Session?) throws -> Reply {
        guard let session, !mayBeFromElsewhere(context) else { return Reply(.redirect(to: "/")) }
        try context.work.sessions.signOut(session)
        return Reply(.redirect(to: "/"), cookies: .endSession(session.id))
    }

    /// A link on any site carries the `SameSite=Lax` cookie, and so does an image on a sibling subdomain.
    private static func mayBeFromElsewhere(_ context: RequestContext) -> Bool {
        let site = context.request["HTTP_SEC_FETCH_SITE"]
        if site == "cross-site" { return true }
        if site == "same-origin" || site == "none" || context.origin.isOurs { return false }
        // Apps send neither header, and old browsers only the referrer.
        guard let referrer = context.request["HTTP_REFERER"] else { return site != nil }
        return !context.settings.webOrigins.contains { referrer.utf8.starts(with: ($0 + "/").utf8) }
    }

    private static func welcome(_ signedIn: SignedIn) -> Reply {
        let account = signedIn.account
        let user: JSON = ["id": account.id.description, "name": account.name, "displayName": account.displayName]
        let credential: JSON = ["id": signedIn.credentialID.base64URL, "user": user]
        return Reply(
            .json(["credential": credential, "bearerToken": signedIn.token.text]), cookies: .startSession(signedIn))
    }
}

import Accounts
import Endpoints
import HTTP
import LatchkeyProtocol
import LatchkeyWire
import Settings

/// For the iOS app of an Express tutorial, which reads `status` in the body instead of the HTTP status.
enum ExpressDialect {
    static let endpoints: [Endpoint] = [
        .dialect("POST", at: "/register", access: .anyone, errors: failure, beginSignUp).batched(as: .signUp),
        .dialect("POST", at: "/challenge", access: .anyone, errors: failure, beginSignIn),
        .dialect("POST", at: "/finish", access: .anyone, errors: failure, finish).batched(as: .signIn),
    ]

    private static let dialect: Dialect = Dialect(number: 3, signsChallengeText: true)

    private static func beginSignUp(_ context: RequestContext, _: Anyone) throws -> Reply {
        let username = try Username(context.arguments.requiredText("username"))
        let options = context.ceremonyOptions(dialect, .cookie)
        // The app crashes on a user handle that is not an integer.
        let begun = try context.work.signUp.begin(id: .randomNumber(), username: username, options)
        var answer = beginning(begun.publicKey.challenge, in: context)
        answer["user"] = ["id": JSON.number(begun.account.id.description), "username": begun.account.name]
        return Reply(.json(answer), cookies: .bind(options))
    }

    private static func beginSignIn(_ context: RequestContext, _: Anyone) throws -> Reply {
        let options = context.ceremonyOptions(dialect, .cookie)
        let begun = try context.work.signIn.begin(username: nil, options)
        return Reply(.json(beginning(begun.publicKey.challenge, in: context)), cookies: .bind(options))
    }

    private static func finish(_ context: RequestContext, _: Anyone) throws -> Reply {
        let body = context.arguments.body
        let credential: JSON = [
            "id": body["credentialID"], "clientDataJSON": body["clientDataJSON"],
            "attestationObject": body["attestationObject"], "authenticatorData": body["authenticatorData"],
            "signature": body["signature"], "userHandle": try body["userID"].map(userHandle),
        ]
        if body["attestationObject"] != nil {
            return try FinishingStep.registering(credential) {
                welcome(try context.work.signUp.finish($0, over: dialect))
            }
        }
        return try FinishingStep.authenticating(credential) {
            welcome(try context.work.signIn.finish($0, over: dialect))
        }
    }

    private static func welcome(_ signedIn: SignedIn) -> Reply {
        Reply(.json(["status": "success", "bearerToken": signedIn.token.text]), cookies: .startSession(signedIn))
    }

    /// The app takes `rp.name` for the RP ID.
    private static func beginning(_ challenge: String, in context: RequestContext) -> JSON {
        ["status": "success", "challenge": challenge, "rp": ["name": context.settings.rpID] as JSON]
    }

    /// The handle that the app parsed to get its `userID`.
    private static func userHandle(of userID: JSON) throws -> String {
        switch userID {
        case .number(let digits), .string(let digits): return Base64.url(Array(digits.utf8))
        default: throw Refusal.invalidArgument("userID must be an integer.")
        }
    }

    /// Faults, and requests turned away unread, keep their status: those are for proxies and monitors to see.
    private static func failure(_ error: APIError) -> Response {
        let body: JSON = ["status": "failed", "message": error.message, "error": error.message, "code": error.code]
        let wasTurnedAway = [APIError.foreignOrigin.code, APIError.bodyTooLarge.code].contains(error.code)
        guard wasTurnedAway || error.status >= 500 else { return .json(body) }
        var response = error.response
        response.body = body.bytes
        return response
    }
}

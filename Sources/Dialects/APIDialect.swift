import Accounts
import Endpoints
import HTTP
import LatchkeyWire

/// For the iOS and macOS app pushpabrol/NativePasskeyLogin and its copies.
enum APIDialect {
    static let endpoints: [Endpoint] = [
        .dialect("PUT", at: "/api/register", access: .anyone, beginSignUp).batched(as: .signUp),
        .dialect("PUT", at: "/api/make-new-credential", access: .anyone, finishSignUp).batched(as: .signUp),
        .dialect("PUT", at: "/api/login", access: .anyone, beginSignIn),
        .dialect("PUT", at: "/api/verify-assertion", access: .anyone, finishSignIn).batched(as: .signIn),
    ]

    private static let dialect: Dialect = Dialect(number: 4)

    /// `useResidentKey` is not read: the app sends false, and then signs in without a name, which needs such a key.
    private static func beginSignUp(_ context: RequestContext, _: Anyone) throws -> Reply {
        let username = try Username(context.arguments.requiredText("login"))
        let options = context.ceremonyOptions(dialect, .cookie)
        let begun = try context.work.signUp.begin(username: username, options)
        return try Reply(answer: ["publicKey": begun.publicKey], cookies: .bind(options))
    }

    private static func finishSignUp(_ context: RequestContext, _: Anyone) throws -> Reply {
        let attestation = try decodable("attestation", in: context.arguments)
        // The id comes three times, and the verifier is to see that all agree.
        var credential = context.arguments.body
        credential["response"] = attestation
        credential["credentialId"] = attestation["id"]
        return try FinishingStep.registering(credential) { welcome(try context.work.signUp.finish($0, over: dialect)) }
    }

    private static func beginSignIn(_ context: RequestContext, _: Anyone) throws -> Reply {
        let options = context.ceremonyOptions(dialect, .cookie)
        let begun = try context.work.signIn.begin(username: try context.arguments.text("login"), options)
        return try Reply(answer: ["publicKey": begun.publicKey], cookies: .bind(options))
    }

    private static func finishSignIn(_ context: RequestContext, _: Anyone) throws -> Reply {
        let credential = try decodable("assertion", in: context.arguments)
        return try FinishingStep.authenticating(credential) {
            welcome(try context.work.signIn.finish($0, over: dialect))
        }
    }

    /// That member of the body, with its client data turned from the JSON text into the base64 that all others send.
    private static func decodable(_ name: String, in arguments: Arguments) throws(Refusal) -> JSON {
        guard var member = arguments.body[name], let text = member["clientDataJSON"]?.string else {
            throw .invalidArgument("\(name) must be an object whose clientDataJSON is the client data's text.")
        }
        member["clientDataJSON"] = .string(Base64.url(Array(text.utf8)))
        return member
    }

    private static func welcome(_ signedIn: SignedIn) -> Reply {
        let body: JSON = ["login": signedIn.account.name, "bearerToken": signedIn.token.text]
        return Reply(.json(body), cookies: .startSession(signedIn))
    }
}

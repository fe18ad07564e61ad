import Accounts
import Endpoints
import HTTP
import LatchkeyWire
import PasskeyVerifier

/// For the iOS and Android apps of a Vapor tutorial. They keep no cookies, so their sessions are tokens.
enum VaporDialect {
    static let endpoints: [Endpoint] = [
        .dialect("GET", at: "/signup", access: .anyone, beginSignUp).batched(as: .signUp),
        .dialect("POST", at: "/makeCredential", access: .anyone, finishSignUp).batched(as: .signUp),
        .dialect("GET", at: "/authenticate", access: .anyone, beginSignIn),
        .dialect("POST", at: "/authenticate", access: .anyone, finishSignIn).batched(as: .signIn),
    ]

    private static let dialect: Dialect = Dialect(number: 1, signsChallengeText: true, reencodesHandle: true)

    private static func beginSignUp(_ context: RequestContext, _: Anyone) throws -> Reply {
        let username = try Username(context.arguments.requiredText("username"))
        let begun = try context.work.signUp.begin(username: username, context.ceremonyOptions(dialect, .token))
        return Reply(.json(["userId": begun.account.id.description, "challenge": try JSON(encoding: begun.publicKey)]))
    }

    private static func finishSignUp(_ context: RequestContext, _: Anyone) throws -> Reply {
        try FinishingStep.registering(context.arguments.body) { received in
            var response = received
            // The Android app clears ED and sets AT, whatever follows them.
            response.infersDataFlags = true
            let expected = ExpectedAccount(userID: context.arguments.query["userId"]?.string)
            return try Reply(starting: context.work.signUp.finish(response, expecting: expected, over: dialect))
        }
    }

    private static func beginSignIn(_ context: RequestContext, _: Anyone) throws -> Reply {
        let username = try context.arguments.text("username")
        let begun = try context.work.signIn.begin(username: username, context.ceremonyOptions(dialect, .token))
        return try Reply(answer: begun.publicKey)
    }

    private static func finishSignIn(_ context: RequestContext, _: Anyone) throws -> Reply {
        try FinishingStep.authenticating(context.arguments.body) { response in
            let expected = ExpectedAccount(username: context.arguments.query["username"]?.string?.trimmed)
            return try Reply(starting: context.work.signIn.finish(response, expecting: expected, over: dialect))
        }
    }
}

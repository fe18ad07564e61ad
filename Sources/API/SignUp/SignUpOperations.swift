import Accounts
import Endpoints
import LatchkeyProtocol
import LatchkeyWire

enum SignUpOperations {
    static func begin(_ context: RequestContext, _: Anyone) throws -> Reply {
        let request = try context.arguments.readLeniently(BeginSignUpRequest.self)
        let id = try request.userId?.nonEmpty.map(UserID.init(chosen:))
        let username = try request.username?.nonEmpty.map(Username.init)
        let options = context.ceremonyOptions(.operations, try SessionMode(request.session))
        let begun = try context.work.signUp.begin(
            id: id, username: username, displayName: request.displayName, invitation: request.grant?.nonEmpty, options)
        return try Reply(answer: RegistrationOptionsAnswer(publicKey: begun.publicKey), cookies: .bind(options))
    }

    static func finish(_ context: RequestContext, _: Anyone) throws -> Reply {
        try FinishingStep.registering(context.arguments.credential) { response in
            // Only the id is compared, since an invitation may have given the account another name than was asked for.
            let request = try context.arguments.readLeniently(FinishSignUpRequest.self)
            let signedIn = try context.work.signUp.finish(
                response, expecting: ExpectedAccount(userID: request.userId), username: request.username,
                displayName: request.displayName, over: .operations)
            return try Reply(starting: signedIn)
        }
    }
}

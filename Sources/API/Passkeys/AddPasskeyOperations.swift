import Accounts
import Endpoints
import LatchkeyProtocol
import LatchkeyWire
import PasskeyVerifier

/// `addPasskey` takes either a session or a grant.
enum AddPasskeyOperations {
    static func begin(_ context: RequestContext, _ session: Session?, _ request: BeginAddPasskeyRequest) throws -> Reply
    {
        let name = request.name?.nonEmpty
        if let grant = request.grant?.nonEmpty {
            let options = context.ceremonyOptions(.operations, try SessionMode(request.session))
            let begun = try context.work.addPasskey.begin(named: name, grant: grant, options)
            return try Reply(answer: RegistrationOptionsAnswer(publicKey: begun.publicKey), cookies: .bind(options))
        }
        guard let session else { throw Refusal.notSignedIn }
        let begun = try context.work.addPasskey.begin(named: name, in: session)
        return try Reply(answer: RegistrationOptionsAnswer(publicKey: begun.publicKey))
    }

    static func finish(_ context: RequestContext, _ session: Session?) throws -> Reply {
        try FinishingStep.registering(context.arguments.credential) { response in
            let (passkey, signedIn) = try context.work.addPasskey.finish(response, in: session)
            guard let signedIn else {
                return try Reply(answer: PasskeyInfo(passkey, in: session), cookies: .remember(passkey.credentialID))
            }
            let account = signedIn.account
            let answer = AddedByGrantAnswer(
                userId: account.id.description, displayName: account.displayName, credo: account.credo,
                bearerToken: signedIn.token.text, passkeyId: passkey.credentialID.base64URL)
            return try Reply(answer: answer, cookies: .startSession(signedIn))
        }
    }
}

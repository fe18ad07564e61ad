import Accounts
import Endpoints
import LatchkeyProtocol

enum ConfirmOperations {
    struct BeginRequest: Decodable {
        /// Has no effect. The JavaScript module sends it with the first step of every ceremony.
        let session: SessionKind?
    }

    static func begin(_ context: RequestContext, _ session: Session, _: BeginRequest) throws -> Reply {
        try Reply(answer: BeginConfirmationAnswer(publicKey: context.work.confirmation.begin(in: session).publicKey))
    }

    static func finish(_ context: RequestContext, _ session: Session) throws -> Reply {
        try FinishingStep.authenticating(context.arguments.credential) { response in
            try context.work.confirmation.finish(response, in: session)
            return try Reply(answer: EmptyMessage())
        }
    }
}

import Accounts
import Endpoints
import LatchkeyProtocol

enum ProfileOperations {
    static func read(_ context: RequestContext, _ session: Session) throws -> Reply {
        try Reply(answer: ProfileAnswer(session.account))
    }

    static func update(_ context: RequestContext, _ session: Session) throws -> Reply {
        let request = try context.arguments.readLeniently(UpdateProfileRequest.self)
        let account = try context.work.profile.update(
            username: request.username, displayName: request.displayName, credo: request.credo, in: session)
        return try Reply(answer: ProfileAnswer(account))
    }

    static func delete(_ context: RequestContext, _ session: Session) throws -> Reply {
        try context.work.profile.deleteAccount(of: session)
        return try Reply(answer: EmptyMessage(), cookies: .endSession(session.id))
    }
}

extension ProfileAnswer {
    init(_ account: Account) {
        self.init(
            userId: account.id.description, username: account.username ?? "", displayName: account.displayName,
            credo: account.credo, email: account.email ?? "", externalId: account.externalID?.text)
    }

    /// The answer cannot say that an address is unverified, and an app would trust it, so such an address is left out.
    init(forApp account: Account) {
        self.init(account)
        if !account.isEmailVerified { email = "" }
    }
}

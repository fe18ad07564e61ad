import Accounts
import Endpoints
import LatchkeyProtocol
import PasskeyVerifier

/// What the server of a site that has its own users calls.
enum BackendOperations {
    static func enroll(_ context: RequestContext, _ key: APIKey, _ request: EnrollRequest) throws -> Reply {
        var enrollee = try Enrollee(
            externalID: request.externalId, username: request.username, displayName: request.displayName,
            email: request.email)
        enrollee.personalName = try PersonalName.Change(givenName: request.givenName, familyName: request.familyName)
        let (id, grant) = try context.work.enrollment.enroll(
            enrollee, conditionally: request.conditional ?? false, by: key)
        return try Reply(answer: EnrollAnswer(userId: id.description, grant: grant.secret, expiresAt: grant.expiresAt))
    }

    static func redeem(_ context: RequestContext, _ key: APIKey, _ request: RedeemRequest) throws -> Reply {
        try context.arguments.refuseDoubtful("userId", "username", "externalId")
        guard ![request.userId, request.username, request.externalId].contains("") else {
            throw Refusal.invalidArgument("An id or username is empty. Leave it out to accept any account.")
        }
        let expected = ExpectedAccount(
            userID: request.userId, username: request.username, externalID: try request.externalId.map(ExternalID.init))
        let (ticket, groups) = try context.work.tickets.redeem(
            TicketSecret(request.ticket), for: try TicketContext(request.context), expecting: expected, by: key)
        let account = ticket.account
        let answer = RedeemAnswer(
            userId: account.id.description, externalId: account.externalID?.text, username: account.username ?? "",
            displayName: account.displayName, email: account.email ?? "", groups: groups,
            passkeyId: ticket.credentialID.base64URL, userVerified: ticket.userVerified, at: ticket.createdAt)
        return try Reply(answer: answer)
    }
}

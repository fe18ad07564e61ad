import Accounts
import Endpoints
import HTTP
import LatchkeyProtocol
import LatchkeyWire
import PasskeyVerifier
import Settings

enum SignInOperations {
    static func begin(_ context: RequestContext, _: Anyone) throws -> Reply {
        let request = try context.arguments.readLeniently(BeginSignInRequest.self)
        let site = try context.work.sites.site(namedBy: request.app?.nonEmpty)
        if request.session == .ticket {
            let begun = try context.work.tickets.begin(
                username: request.username, for: try ticketContext(of: context), at: site)
            return try Reply(answer: answer(to: begun, in: context))
        }
        guard site == nil else { throw Refusal.siteOnly }
        let options = context.ceremonyOptions(.operations, try SessionMode(request.session))
        let begun = try context.work.signIn.begin(username: request.username, options)
        return try Reply(answer: answer(to: begun, in: context), cookies: .bind(options))
    }

    static func finish(_ context: RequestContext, _: Anyone) throws -> Reply {
        try FinishingStep.authenticating(context.arguments.credential) { response in
            let request = try context.arguments.readLeniently(FinishSignInRequest.self)
            let expected = ExpectedAccount(userID: request.userId, username: request.username)
            let tickets = try context.work.tickets
            if tickets.isClaimed(by: response) {
                let ticket = try tickets.finish(response, for: try ticketContext(of: context), expecting: expected)
                return try Reply(answer: TicketAnswer(ticket: ticket.text))
            }
            let signedIn = try context.work.signIn.finish(response, expecting: expected, over: .operations)
            return context.request.accepts("application/json")
                ? try Reply(starting: signedIn) : Reply(.text(signedIn.token.text), cookies: .startSession(signedIn))
        }
    }

    /// Both steps carry it in the same way.
    private static func ticketContext(of context: RequestContext) throws -> TicketContext {
        try context.arguments.refuseInQuery("context")
        return try TicketContext(context.arguments.readLeniently(FinishTicketRequest.self).context)
    }

    private static func answer(to begun: BegunAuthentication, in context: RequestContext) throws -> BeginSignInAnswer {
        let allowedIDs =
            begun.allowed.isEmpty && !begun.isForSite ? try candidates(for: context) : begun.allowed.map(\.id)
        return BeginSignInAnswer(
            challenge: begun.publicKey.challenge, allowedIDs: allowedIDs.map { Base64.standard($0.bytes) },
            publicKey: begun.publicKey)
    }

    /// For the PassKeysDemo app, which offers only the passkeys that it finds in this list.
    private static func candidates(for context: RequestContext) throws -> [CredentialID] {
        let recent = context.cookies.recentCredentials
        guard context.settings.listCredentials else { return recent }
        return try recent + context.work.passkeys.allCredentialIDs().filter { !recent.contains($0) }
    }
}

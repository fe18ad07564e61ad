import Accounts
import Endpoints
import LatchkeyProtocol
import Settings

enum GrantOperations {
    static func createRecoveryCodes(_ context: RequestContext, _ session: Session) throws -> Reply {
        try Reply(answer: RecoveryCodesAnswer(codes: context.work.grants.createRecoveryCodes(in: session)))
    }

    static func createLink(_ context: RequestContext, _ session: Session) throws -> Reply {
        let link = try context.work.grants.createLink(in: session)
        return try Reply(
            answer: LinkAnswer(url: context.settings.linkURL(of: link), expiresAt: link.expiresAt))
    }

    static func read(_ context: RequestContext, _: Anyone, _ request: ReadGrantRequest) throws -> Reply {
        guard !request.grant.isEmpty else { throw Refusal.invalidArgument("grant is missing.") }
        let (grant, account) = try context.work.grants.describe(request.grant)
        // The finish would refuse too, but by then the device has made a passkey that opens nothing.
        if context.isFromPageOnOtherOrigin, try context.work.firstOrigin.isNeeded(for: grant) {
            throw Refusal.adminOriginRequired(context.settings.webOrigins[0])
        }
        let answer = GrantAnswer(
            kind: grant.kind.rawValue, username: account?.username ?? grant.invitee.username ?? "",
            displayName: account?.displayName ?? grant.invitee.displayName ?? "")
        return try Reply(answer: answer)
    }
}

/// A grant goes in the fragment, which browsers send to no server and so to no log.
extension Settings {
    package func linkURL(of grant: IssuedGrant) -> String { url(of: grant, onPage: "link") }
    package func invitationURL(of grant: IssuedGrant) -> String { url(of: grant, onPage: "join") }

    private func url(of grant: IssuedGrant, onPage page: String) -> String {
        "\(baseURL)\(page)#grant=\(grant.secret)"
    }
}

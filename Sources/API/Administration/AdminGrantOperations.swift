import Accounts
import Administration
import Endpoints
import FoundationEssentials
import LatchkeyWire
import Settings

enum AdminGrantOperations {
    struct InviteRequest: Decodable {
        let username: String?
        let displayName: String?
        let givenName: String?
        let familyName: String?
        let email: String?
        let groups: [String]?
        let expiresIn: Int?
    }

    struct LinkRequest: NamesAccount {
        let userId: String?
        let externalId: String?
        let app: String?
        let expiresIn: Int?
    }

    struct RevokeRequest: Decodable {
        let id: String
    }

    static func createLink(_ context: RequestContext, _ administrator: Administrator, _ request: LinkRequest) throws
        -> JSON
    {
        let (link, _) = try administrator.grants.link(try request.account(), for: try life(request.expiresIn))
        return context.settings.json(ofLink: link)
    }

    static func invite(_ context: RequestContext, _ administrator: Administrator, _ request: InviteRequest) throws
        -> JSON
    {
        var invitee = try Invitee(
            username: request.username, displayName: request.displayName, email: request.email,
            groups: Set(try (request.groups ?? []).map(GroupName.init)))
        let name = try PersonalName.Change(givenName: request.givenName, familyName: request.familyName)
        invitee.personalName = PersonalName().applying(name)
        return context.settings.json(of: try administrator.grants.invite(invitee, for: try life(request.expiresIn)))
    }

    static func listInvitations(_: RequestContext, _ administrator: Administrator, _ request: PageRequest) throws
        -> JSON
    {
        let page = try administrator.grants.invitations(try request.paging())
        return ["invitations": page.items.map(\.json), "next": page.next]
    }

    static func revokeInvitation(_: RequestContext, _ administrator: Administrator, _ request: RevokeRequest) throws
        -> JSON
    {
        try administrator.grants.revokeInvitation(request.id)
        return [:]
    }

    static func life(_ seconds: Int?) throws(Refusal) -> TimeInterval? {
        guard let seconds else { return nil }
        guard (1...AdministrativeGrants.longestLife).contains(seconds) else {
            throw .invalidArgument("expiresIn must be from 1 to \(AdministrativeGrants.longestLife) seconds.")
        }
        return TimeInterval(seconds)
    }
}

extension Settings {
    package func json(of invitation: NewInvitation) -> JSON {
        let grant = invitation.grant
        return invitation.invitee.json + [
            "id": String(invitation.id), "url": invitationURL(of: grant), "expiresAt": grant.expiresAt,
        ]
    }

    package func json(ofLink link: IssuedGrant) -> JSON {
        ["url": linkURL(of: link), "expiresAt": link.expiresAt]
    }
}

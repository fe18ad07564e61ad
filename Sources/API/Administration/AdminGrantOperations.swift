import Accounts
import Administration
import Endpoints
import FoundationEssentials
import LatchkeyWire
import Settings

enum AdminGrantOperations {
    private struct InviteRequest: Decodable {
        let username: String?
        let displayName: String?
        let email: String?
        let groups: [String]?
    }

    private struct LifeRequest: Decodable {
        let expiresIn: Int?
    }

    static func createLink(_ context: RequestContext, _ administrator: Administrator) throws -> JSON {
        let (link, _) = try administrator.grants.link(try context.arguments.account(), for: try life(context.arguments))
        return context.settings.json(ofLink: link)
    }

    static func invite(_ context: RequestContext, _ administrator: Administrator) throws -> JSON {
        try context.arguments.refuseMisspellings(of: "username", "displayName", "email", "groups", "expiresIn")
        let request = try context.arguments.decode(InviteRequest.self)
        let invitee = try Invitee(
            username: request.username, displayName: request.displayName, email: request.email,
            groups: Set(try (request.groups ?? []).map(GroupName.init(argument:))))
        let (id, grant) = try administrator.grants.invite(invitee, for: try life(context.arguments))
        return [
            "id": String(id), "url": context.settings.invitationURL(of: grant), "expiresAt": grant.expiresAt,
        ]
    }

    static func listInvitations(_ context: RequestContext, _ administrator: Administrator) throws -> JSON {
        let page = try administrator.grants.invitations(try context.arguments.paging())
        return ["invitations": page.items.map(\.json), "next": page.next]
    }

    static func revokeInvitation(_ context: RequestContext, _ administrator: Administrator) throws -> JSON {
        try administrator.grants.revokeInvitation(try context.arguments.requiredText("id"))
        return [:]
    }

    private static func life(_ arguments: Arguments) throws(Refusal) -> TimeInterval? {
        guard let seconds = try arguments.decode(LifeRequest.self).expiresIn else { return nil }
        guard (1...AdministrativeGrants.longestLife).contains(seconds) else {
            throw .invalidArgument("expiresIn must be from 1 to \(AdministrativeGrants.longestLife) seconds.")
        }
        return TimeInterval(seconds)
    }
}

extension Settings {
    package func json(ofLink link: IssuedGrant) -> JSON {
        ["url": linkURL(of: link), "expiresAt": link.expiresAt]
    }
}

import Accounts
import Administration
import Endpoints
import LatchkeyProtocol
import LatchkeyWire
import PasskeyVerifier
import Settings

enum AdminAccountOperations {
    private struct ListRequest: Decodable {
        let query: String?
        let group: String?
    }

    private struct UpdateRequest: Decodable {
        let username: String?
        let displayName: String?
        let email: String?
        let disabled: Bool?
        let groups: [String]?
        let cleanStart: Bool?
        let keepPasskeys: Bool?
    }

    private struct ReleaseRequest: Decodable {
        let username: String
    }

    private struct LogoutRequest: Decodable {
        let revokeCodes: Bool?
    }

    static func readRole(_ context: RequestContext, _ administrator: Administrator) -> JSON {
        let (actor, settings) = (administrator.identity, context.settings)
        return [
            "role": administrator.role.rawValue, "userId": actor.kind == .person ? actor.id : nil, "name": actor.name,
            "accounts": settings.accounts.rawValue, "adminGroup": settings.adminGroup,
            "helpdeskGroup": settings.helpdeskGroup, "adminOrigin": administrator.policy.firstOrigin,
            "hasOtherOrigins": administrator.policy.hasOtherWebOrigins,
        ]
    }

    static func list(_ context: RequestContext, _ administrator: Administrator) throws -> JSON {
        let request = try context.arguments.decode(ListRequest.self)
        let page = try administrator.directory.accounts(
            matching: request.query, in: try request.group?.nonEmpty.map(GroupName.init(argument:)),
            try context.arguments.paging())
        return ["users": page.items.map(json), "next": page.next]
    }

    static func read(_ context: RequestContext, _ administrator: Administrator) throws -> JSON {
        try json(of: administrator.directory.details(of: context.arguments.account()))
    }

    static func update(_ context: RequestContext, _ administrator: Administrator) throws -> JSON {
        let arguments = context.arguments
        try arguments.refuseMisspellings(
            of: "userId", "username", "displayName", "email", "disabled", "groups", "cleanStart", "keepPasskeys")
        let request = try arguments.decode(UpdateRequest.self)
        var update = try AccountUpdate(
            username: request.username, displayName: request.displayName, email: request.email)
        update.isDisabled = request.disabled
        update.groups = try request.groups.map { Set(try $0.map(GroupName.init(argument:))) }
        update.terms = PromotionTerms(
            cleanStart: request.cleanStart == true, keepPasskeys: request.keepPasskeys == true)
        let changed = try administrator.accounts.update(try arguments.account(), update)

        var answer = try json(of: administrator.directory.details(of: changed.overview))
        answer["warnings"] = changed.warnings.map(\.rawValue).json
        answer["link"] = changed.link.map(context.settings.json(ofLink:)).json
        return answer
    }

    static func delete(_ context: RequestContext, _ administrator: Administrator) throws -> JSON {
        _ = try administrator.accounts.delete(try context.arguments.account())
        return [:]
    }

    static func logout(_ context: RequestContext, _ administrator: Administrator) throws -> JSON {
        try context.arguments.refuseMisspellings(of: "revokeCodes")
        let revokesCodes = try context.arguments.decode(LogoutRequest.self).revokeCodes ?? false
        _ = try administrator.accounts.signOutEverywhere(try context.arguments.account(), revokingCodes: revokesCodes)
        return [:]
    }

    static func deletePasskey(_ context: RequestContext, _ administrator: Administrator) throws -> JSON {
        let id = try CredentialID(argument: try context.arguments.decode(DeletePasskeyRequest.self).id)
        _ = try administrator.accounts.removePasskey(id, of: try context.arguments.account())
        return [:]
    }

    static func releaseUsername(_ context: RequestContext, _ administrator: Administrator) throws -> JSON {
        try administrator.accounts.release(try Username(context.arguments.decode(ReleaseRequest.self).username))
        return [:]
    }

    static func listGroups(_ context: RequestContext, _ administrator: Administrator) throws -> JSON {
        let page = try administrator.directory.groups(try context.arguments.paging())
        return ["groups": page.items, "next": page.next]
    }

    private static func json(of overview: AccountOverview) -> JSON {
        let account = overview.account
        return [
            "userId": account.id.description, "externalId": account.externalID?.text, "username": account.username,
            "displayName": account.displayName, "email": account.email, "emailVerified": account.isEmailVerified,
            "disabled": overview.isDisabled, "groups": overview.groups, "role": overview.role?.rawValue,
            "passkeyCount": overview.passkeyCount, "createdAt": overview.createdAt, "lastUsedAt": overview.lastUsedAt,
            "openedByHelpdeskAt": overview.openedByHelpdeskAt,
        ]
    }

    private static func json(of details: AccountDetails) throws -> JSON {
        var answer = json(of: details.overview)
        answer["passkeys"] = try JSON(encoding: details.passkeys.map { PasskeyInfo($0, in: nil) })
        answer["sessions"] = try JSON(encoding: details.sessions.map { SessionInfo($0, in: nil) })
        answer["apps"] = details.apps.json
        answer["recoveryCodesLeft"] = details.recoveryCodesLeft.json
        return answer
    }
}

import Accounts
import Administration
import Endpoints
import LatchkeyProtocol
import LatchkeyWire
import PasskeyVerifier
import Settings

enum AdminAccountOperations {
    struct ListRequest: Decodable {
        let limit: Int?
        let after: String?
        let query: String?
        let group: String?
        let state: AccountState?
        let app: String?
    }

    struct UpdateRequest: NamesAccount {
        let userId: String?
        let externalId: String?
        let app: String?
        let username: String?
        let displayName: String?
        let givenName: String?
        let familyName: String?
        let email: String?
        let disabled: Bool?
        let groups: [String]?
        let addGroups: [String]?
        let cleanStart: Bool?
        let keepPasskeys: Bool?
    }

    struct ReleaseRequest: Decodable {
        let username: String
    }

    struct LogoutRequest: NamesAccount {
        let userId: String?
        let externalId: String?
        let app: String?
        let revokeCodes: Bool?
    }

    struct PasskeyRequest: NamesAccount {
        let userId: String?
        let externalId: String?
        let app: String?
        let id: String
    }

    struct RenameRequest: NamesAccount {
        let userId: String?
        let externalId: String?
        let app: String?
        let id: String
        let name: String
    }

    static func readRole(_ context: RequestContext, _ administrator: Administrator, _: NoArguments) -> JSON {
        let (actor, settings) = (administrator.identity, context.settings)
        return [
            "role": administrator.role.rawValue, "userId": actor.kind == .person ? actor.id : nil, "name": actor.name,
            "accounts": settings.accounts.rawValue, "adminGroup": administrator.policy.adminGroup?.text,
            "helpdeskGroup": administrator.policy.helpdeskGroup?.text, "adminOrigin": administrator.policy.firstOrigin,
            "hasOtherOrigins": administrator.policy.hasOtherWebOrigins,
        ]
    }

    static func list(_: RequestContext, _ administrator: Administrator, _ request: ListRequest) throws -> JSON {
        var filter = AccountFilter(
            query: request.query, group: try request.group?.nonEmpty.map(GroupName.init), app: request.app?.nonEmpty)
        filter.state = request.state
        let page = try administrator.directory.accounts(filter, try Paging(limit: request.limit, after: request.after))
        return ["users": page.items.map(\.answer), "next": page.next]
    }

    static func read(_: RequestContext, _ administrator: Administrator, _ request: AccountRequest) throws -> JSON {
        try administrator.directory.details(of: request.account()).answer()
    }

    static func update(_ context: RequestContext, _ administrator: Administrator, _ request: UpdateRequest) throws
        -> JSON
    {
        var update = try AccountUpdate(
            username: request.username, displayName: request.displayName, email: request.email)
        update.personalName = try PersonalName.Change(givenName: request.givenName, familyName: request.familyName)
        update.isDisabled = request.disabled
        update.groups = try request.groups.map { Set(try $0.map(GroupName.init)) }
        update.addedGroups = Set(try (request.addGroups ?? []).map(GroupName.init))
        guard request.groups == nil || request.addGroups == nil else {
            throw Refusal.invalidArgument("Give groups or addGroups, not both.")
        }
        update.terms = PromotionTerms(
            cleanStart: request.cleanStart == true, keepPasskeys: request.keepPasskeys == true)
        let changed = try administrator.accounts.update(try request.account(), update)

        var answer = try administrator.directory.details(of: changed.overview).answer()
        answer["warnings"] = changed.warnings.map(\.rawValue).json
        answer["link"] = changed.link.map(context.settings.json(ofLink:)).json
        return answer
    }

    static func delete(_: RequestContext, _ administrator: Administrator, _ request: AccountRequest) throws -> JSON {
        _ = try administrator.accounts.delete(try request.account())
        return [:]
    }

    static func logout(_: RequestContext, _ administrator: Administrator, _ request: LogoutRequest) throws -> JSON {
        _ = try administrator.accounts.signOutEverywhere(
            try request.account(), revokingCodes: request.revokeCodes == true)
        return [:]
    }

    static func deletePasskey(_: RequestContext, _ administrator: Administrator, _ request: PasskeyRequest) throws
        -> JSON
    {
        let id = try CredentialID(argument: request.id)
        _ = try administrator.accounts.removePasskey(id, of: try request.account())
        return [:]
    }

    static func renamePasskey(_: RequestContext, _ administrator: Administrator, _ request: RenameRequest) throws
        -> JSON
    {
        let id = try CredentialID(argument: request.id)
        let passkey = try administrator.accounts.renamePasskey(id, of: try request.account(), to: request.name)
        return try JSON(encoding: PasskeyInfo(passkey, in: nil))
    }

    static func releaseUsername(_: RequestContext, _ administrator: Administrator, _ request: ReleaseRequest) throws
        -> JSON
    {
        try administrator.accounts.release(try Username(request.username))
        return [:]
    }

    static func listGroups(_: RequestContext, _ administrator: Administrator, _ request: PageRequest) throws -> JSON {
        let page = try administrator.directory.groups(try request.paging())
        return ["groups": page.items, "next": page.next]
    }
}

// The commands print these too.

extension AccountOverview {
    package var answer: JSON {
        [
            "userId": account.id.description, "externalId": account.externalID?.text, "app": account.appID,
            "username": account.username,
            "displayName": account.displayName, "email": account.email, "emailVerified": account.isEmailVerified,
            "disabled": isDisabled, "groups": groups, "role": role?.rawValue, "passkeyCount": passkeyCount,
            "createdAt": createdAt, "lastUsedAt": lastUsedAt, "openedByHelpdeskAt": openedByHelpdeskAt,
            "givenName": account.personalName.given, "familyName": account.personalName.family,
            "lastSeenAt": lastSeenAt,
        ]
    }
}

extension AccountDetails {
    package func answer() throws -> JSON {
        var answer = overview.answer
        answer["passkeys"] = try JSON(encoding: passkeys.map { PasskeyInfo($0, in: nil) })
        answer["sessions"] = try JSON(encoding: sessions.map { SessionInfo($0, in: nil) })
        answer["recoveryCodesLeft"] = recoveryCodesLeft.json
        answer["apps"] = apps.json
        return answer
    }
}

import Accounts
import Administration
import Endpoints
import LatchkeyProtocol
import LatchkeyWire
import PersonalTokens

/// The operations on personal tokens, for their owners and for administrators.
enum TokenOperations {
    private struct AdminListRequest: NamesAccount {
        let userId: String?
        let externalId: String?
        let app: String?
        let limit: Int?
        let after: String?
    }

    static let endpoints: [Endpoint] = [
        .operation("createToken", access: .session, create),
        .operation("listTokens", access: .session, writes: false, list),
        .operation("revokeToken", access: .session, revoke),
        AdminOperations.operation("adminListTokens", needing: .read, adminList),
        AdminOperations.operation("adminRevokeToken", needing: .signOut, adminRevoke),
    ]

    private static func create(_ context: RequestContext, _ session: Session, _ request: CreateTokenRequest) throws
        -> Reply
    {
        let order = try TokenOrder(appID: request.clientId, name: request.name, seconds: request.expiresIn)
        return try Reply(answer: TokenService(work: context.work).create(order, in: session))
    }

    private static func list(_ context: RequestContext, _ session: Session, _ request: PageRequest) throws -> Reply {
        let service = TokenService(work: try context.work)
        let page = try service.all(in: session, request.paging())
        return try Reply(answer: TokenListAnswer(tokens: page.items, next: page.next, apps: service.apps(for: session)))
    }

    private static func revoke(_ context: RequestContext, _ session: Session, _ request: RevokeTokenRequest) throws
        -> Reply
    {
        try TokenService(work: context.work).revoke(request.id, in: session)
        return try Reply(answer: EmptyMessage())
    }

    private static func adminList(_: RequestContext, _ administrator: Administrator, _ request: AdminListRequest) throws
        -> JSON
    {
        let paging = try Paging(limit: request.limit, after: request.after)
        let page = try TokenAdministration(administrator).all(of: request.accountIfAny(), paging)
        return ["tokens": try JSON(encoding: page.items), "next": page.next]
    }

    private static func adminRevoke(_: RequestContext, _ administrator: Administrator, _ request: RevokeTokenRequest)
        throws -> JSON
    {
        _ = try TokenAdministration(administrator).revoke(request.id)
        return [:]
    }
}

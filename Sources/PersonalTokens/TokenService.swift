import Accounts
import Administration
import Apps
import FoundationEssentials
import LatchkeyProtocol
import LatchkeyWire
import MariaDB
import OAuth

/// Makes, lists and revokes a person's own tokens.
package struct TokenService: Service {
    package let work: Work

    package init(work: Work) { self.work = work }

    package func create(_ order: TokenOrder, in session: Session) throws -> NewTokenAnswer {
        try work.ownChanges.make(.createToken, in: session) { event in
            let app = try app(for: order)
            guard session.isAdmitted(byAnyOf: app.settings.groups) else { throw Refusal.notInGroup }
            try work.firstOrigin.requireRightToAddAccess(in: session)
            try work.sessions.requireFresh(session)
            return try store(order, at: app, for: session.account, noting: &event)
        }
    }

    package func all(in session: Session, _ paging: Paging) throws -> Page<TokenInfo> {
        try page(of: session.account.id, paging)
    }

    /// The apps for which the account could make a token.
    package func apps(for session: Session) throws -> [TokenApp] {
        guard !session.account.isManaged else { return [] }
        return try database.apps.all().compactMap { app in
            guard app.settings.takesTokens, session.isAdmitted(byAnyOf: app.settings.groups) else { return nil }
            return TokenApp(clientId: app.id, name: app.name, url: app.homeURL ?? "")
        }
    }

    package func revoke(_ id: String, in session: Session) throws {
        try work.ownChanges.make(.revokeToken, in: session) { event in
            _ = try delete(id, of: session.account.id, noting: &event)
        }
    }

    func app(for order: TokenOrder) throws -> App {
        guard let app = try database.apps.find(id: order.appID), app.settings.takesTokens else {
            throw TokenError.notAllowed
        }
        return app
    }

    /// The caller's transaction must have locked the account.
    func store(_ order: TokenOrder, at app: App, for owner: Account, noting event: inout Event) throws -> NewTokenAnswer
    {
        // Its site would not know of the token, and so could not take it back.
        guard !owner.isManaged, owner.site == nil else { throw Refusal.managedAccount }
        guard try database.personalTokens.countLive(of: owner.id, at: now) < TokenOrder.perAccount else {
            throw TokenError.tooMany
        }
        let token = OpaqueToken(.personal, idPrefix: now.sortableBytes)
        guard try database.personalTokens.insert(token, order, of: owner.id, at: now) else {
            throw TokenError.notAllowed
        }
        let id = Hex.encode(token.id)
        event.detail = "\(app.name): \(order.name) (\(id))"
        return NewTokenAnswer(id: id, token: token.text, expiresAt: now + order.life)
    }

    /// With no owner, those of every account.
    func page(of owner: UserID?, _ paging: Paging) throws -> Page<TokenInfo> {
        var condition: SQL = "TRUE"
        if let owner { condition = "t.user_id = \(owner)" }
        if let after = paging.after {
            guard let last = Hex.decode(after) else { throw Paging.invalidCursor }
            condition = "\(condition) AND t.id < \(last)"
        }
        let found = try database.personalTokens.live(where: condition, at: now, limit: paging.limit + 1)
        return Page(found, limit: paging.limit, cursor: \.id)
    }

    func find(_ id: String) throws -> (key: [UInt8], token: TokenInfo) {
        guard let key = Hex.decode(id),
            let token = try database.personalTokens.live(where: "t.id = \(key)", at: now, limit: 1).first
        else { throw TokenError.unknown }
        return (key, token)
    }

    /// The caller's transaction must have locked the account.
    func delete(_ id: String, of owner: UserID, noting event: inout Event) throws -> TokenInfo {
        let (key, token) = try find(id)
        guard token.userId.isIdentical(toText: owner.description) else { throw TokenError.unknown }
        try database.personalTokens.delete(key)
        event.detail = "\(token.appName): \(token.name) (\(token.id))"
        return token
    }
}

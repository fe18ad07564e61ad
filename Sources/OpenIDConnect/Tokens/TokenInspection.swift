import Accounts
import Apps
import FoundationEssentials
import MariaDB
import OAuth

/// A token that works at this request.
struct ActiveToken {
    let appID: String
    let scopes: Scopes
    let person: Person
    let appClaims: [GroupClaim]
    /// Nil for a refresh token, which lasts as long as its session.
    let expiresAt: Date?
}

/// Says whether a token works, and revokes it. Every answer comes from the database, so a revocation holds at once.
struct TokenInspection: Service {
    let work: Work

    func activeAccessToken(_ text: String) throws -> ActiveToken? {
        guard let token = OpaqueToken(text, kind: .access), let stored = try accessToken(token), now < stored.expiresAt,
            stored.session.objection(forGroups: stored.appGroups, cutoff: work.sessions.cutoff) == nil
        else { return nil }
        return ActiveToken(
            appID: stored.appID, scopes: stored.scopes, person: stored.session.person, appClaims: stored.appClaims,
            expiresAt: stored.expiresAt)
    }

    /// An access or refresh token of `app`. Another app's is as good as unknown.
    func activeToken(_ text: String, of app: App) throws -> ActiveToken? {
        guard let token = OpaqueToken(text, kind: .refresh) else {
            return try activeAccessToken(text).flatMap { $0.appID == app.id ? $0 : nil }
        }
        guard let stored = try database.authorizations.find(token.id), token.matches(stored.refreshHash),
            stored.appID == app.id,
            stored.session.objection(forGroups: app.settings.groups, cutoff: work.sessions.cutoff) == nil
        else { return nil }
        return ActiveToken(
            appID: app.id, scopes: stored.scopes, person: stored.session.person, appClaims: app.settings.claims,
            expiresAt: nil)
    }

    /// Signs out the session behind a refresh token of `app`. A token that no longer works ends nothing.
    func signOut(with text: String, by app: App) throws {
        guard let token = OpaqueToken(text, kind: .refresh), try activeToken(text, of: app) != nil,
            let session = try database.authorizations.find(token.id)?.session
        else { return }
        let id = session.person.account.id
        try database.transaction {
            try database.users.lock(id)
            guard try database.sessions.delete(session.id, of: id) else { return }
            try work.audit.record(.signOut, about: id, detail: app.name, app: app.id)
        }
    }

    /// RFC 7009: a refresh token takes its access tokens with it, and an unknown token is no error.
    func revoke(_ text: String, by app: App) throws {
        let notYours = OAuthError(.invalidGrant, "The token was issued to another app.")
        if let token = OpaqueToken(text, kind: .access), let stored = try accessToken(token) {
            guard stored.appID == app.id else { throw notYours }
            try database.accessTokens.delete(stored.id)
        } else if let token = OpaqueToken(text, kind: .refresh),
            let stored = try database.authorizations.find(token.id),
            stored.hasInChain(token)
        {
            guard stored.appID == app.id else { throw notYours }
            try database.authorizations.delete(stored.id)
        }
    }

    private func accessToken(_ token: OpaqueToken) throws -> StoredAccessToken? {
        let rows = try work.rows(for: token.id, in: StoredAccessToken.lookup)
        return try StoredAccessToken(rows).flatMap { token.matches($0.hash) ? $0 : nil }
    }
}

import Accounts
import Apps
import FoundationEssentials
import LatchkeyCrypto
import LatchkeyWire
import MariaDB
import OAuth

/// The token endpoint's answer. The tokens exist nowhere else.
struct IssuedTokens: JSONConvertible {
    let access: OpaqueToken
    let refresh: OpaqueToken
    let id: String
    let scopes: Scopes

    var json: JSON {
        [
            "access_token": access.text, "token_type": "Bearer", "expires_in": Int(ProviderLimits.tokenLife),
            "refresh_token": refresh.text, "id_token": id, "scope": scopes.description,
        ]
    }
}

/// Issues codes, and turns codes and refresh tokens into tokens. A refusal spends nothing, except that a replay
/// revokes everything that came of the same code.
struct TokenIssuance: Service {
    let work: Work
    let provider: Provider

    func issueCode(
        for request: AuthorizationRequest, to redirectURI: RedirectURI, of app: App, in session: any SignedInVisitor
    ) throws -> OpaqueToken {
        try issueCode(of: app, in: session, scopes: request.scopes, for: request, to: redirectURI)
    }

    /// For the device grant. It goes by way of a code that never leaves the pool, and so ends as any sign-in does.
    func issueTokens(to session: DeviceSession, of app: App, scopes: Scopes, attempt: inout Attempt) throws
        -> IssuedTokens
    {
        let code = try issueCode(of: app, in: session, scopes: scopes, for: nil, to: nil)
        guard let authorization = try database.authorizations.find(code.id) else { throw OAuthError.revoked }
        return try redeem(authorization, of: app, &attempt)
    }

    private func issueCode(
        of app: App, in session: any SignedInVisitor, scopes: Scopes, for request: AuthorizationRequest?,
        to redirectURI: RedirectURI?
    ) throws -> OpaqueToken {
        let code = OpaqueToken(.code, idPrefix: now.sortableBytes)
        try work.commit(
            NewCode(
                code: code, expiresAt: now + ProviderLimits.codeLife, scopes: scopes, request: request,
                redirectURI: redirectURI, app: app, session: session))
        return code
    }

    /// RFC 6749 §4.1.3, for an app that has authenticated.
    func exchange(_ form: Parameters, by app: App, attempt: inout Attempt) throws -> IssuedTokens {
        guard let code = OpaqueToken(try form.required("code"), kind: .code),
            let authorization = try Authorization(work.rows(for: code.id, in: Authorization.lookup)),
            code.matches(authorization.codeHash)
        else { throw OAuthError(.invalidGrant, "The code is unknown, has expired or has been revoked.") }
        // These come before the check for a replay, or anyone who found a used code in a log could end its sign-in.
        try requireOwner(app, of: authorization)
        try CodeChallenge.check(try form.optional("code_verifier"), against: authorization.challenge)
        guard let expiresAt = authorization.codeExpiresAt else { throw try revoke(authorization, .code, &attempt) }
        guard now < expiresAt else { throw OAuthError(.invalidGrant, "The code has expired.") }
        let redirectURI = try form.optional("redirect_uri")
        guard redirectURI?.isIdentical(toText: authorization.redirectURI) == true else {
            throw OAuthError(
                .invalidGrant, "redirect_uri is not the one in the authorization request.",
                expected: authorization.redirectURI, received: redirectURI ?? "nothing")
        }
        guard (try? app.redirectURI(redirectURI)) != nil else {
            throw OAuthError(.invalidGrant, "The redirect_uri has been removed from the app.", received: redirectURI)
        }
        return try redeem(authorization, of: app, &attempt)
    }

    private func redeem(_ authorization: Authorization, of app: App, _ attempt: inout Attempt) throws -> IssuedTokens {
        try requireLive(authorization, for: app, &attempt)

        let refresh = OpaqueToken(.refresh, idPrefix: authorization.id)
        let earned = try tokens(
            for: authorization, of: app, authorization.scopes, nonce: authorization.nonce, refresh: refresh)
        var event = work.audit.event(.appSignIn, about: authorization.session.person.account.id, detail: app.name)
        event.appID = app.id
        try spending(.code, of: authorization, &attempt) {
            try work.commit(CheckedCode(earned: earned, event: event, cutoff: work.sessions.cutoff))
        }
        return earned.tokens
    }

    /// RFC 6749 §6, for an app that has authenticated.
    func refresh(_ form: Parameters, by app: App, attempt: inout Attempt) throws -> IssuedTokens {
        try work.requireAlone()
        guard let old = OpaqueToken(try form.required("refresh_token"), kind: .refresh),
            let authorization = try database.authorizations.find(old.id), authorization.hasInChain(old)
        else { throw OAuthError(.invalidGrant, "The refresh token is unknown, or it or its session has ended.") }
        try requireOwner(app, of: authorization)
        guard old.matches(authorization.refreshHash) else {
            guard app.isPublic else { throw OAuthError(.invalidGrant, "The refresh token is unknown.") }
            throw try revoke(authorization, .refresh, &attempt)
        }
        let scopes = try authorization.scopes.narrowed(to: try form.words("scope"))
        try requireLive(authorization, for: app, &attempt)

        // A confidential app may refresh from several processes at once, and its secret protects the token.
        let new = app.isPublic ? old.rotated() : old
        let earned = try tokens(for: authorization, of: app, scopes, nonce: nil, refresh: new)
        work.sessions.noteUse(of: authorization.session.id, lastSeenAt: authorization.session.lastSeenAt)
        try spending(.refresh, of: authorization, &attempt) {
            try database.transaction {
                if app.isPublic, try !database.authorizations.replace(old, with: new) { throw AlreadySpent() }
                try database.accessTokens.makeRoom(for: [authorization.holder])
                try database.execute([AccessTokenStore.inserting([earned])])
            }
        }
        return earned.tokens
    }

    private func requireOwner(_ app: App, of authorization: Authorization) throws(OAuthError) {
        guard authorization.appID == app.id else {
            throw OAuthError(
                .invalidGrant, "The code or token was issued to another app.", expected: authorization.appID,
                received: app.id)
        }
    }

    private func requireLive(_ authorization: Authorization, for app: App, _ attempt: inout Attempt) throws {
        let session = authorization.session
        guard let objection = session.objection(forGroups: app.settings.groups, cutoff: work.sessions.cutoff) else {
            return
        }
        attempt.account = session.person.account.id
        // The app is about to end its own session, so these tokens must not work again if the person rejoins.
        try database.authorizations.delete(authorization.id)
        throw OAuthError(.invalidGrant, objection)
    }

    /// Signing comes before any write, so that a host which cannot sign spends nothing.
    private func tokens(
        for authorization: Authorization, of app: App, _ scopes: Scopes, nonce: String?, refresh: OpaqueToken
    ) throws -> NewTokens {
        let access = OpaqueToken(.access, idPrefix: now.sortableBytes)
        let id = try IDTokens(work: work, provider: provider)
            .issue(for: authorization, of: app, scopes: scopes, nonce: nonce, accessToken: access)
        let tokens = IssuedTokens(access: access, refresh: refresh, id: id, scopes: scopes)
        return NewTokens(tokens: tokens, authorization: authorization, issuedAt: now)
    }

    /// Turns the failure of a write into its refusal.
    private func spending(
        _ kind: OpaqueToken.Kind, of authorization: Authorization, _ attempt: inout Attempt, by write: () throws -> Void
    ) throws {
        do {
            try write()
        } catch is AlreadySpent {
            throw try revoke(authorization, kind, &attempt)
        } catch is AppSignIn.TooManyWaiting {
            throw OAuthError(
                .temporarilyUnavailable, "Too many of this account's sign-outs are waiting to be delivered.")
        } catch let error as DatabaseError where error.kind == .missingParent {
            throw OAuthError.revoked
        }
    }

    /// Two parties hold the same code or token, and there is no telling which is the app (RFC 9700 §4.14.2).
    private func revoke(
        _ authorization: Authorization, _ replayed: OpaqueToken.Kind, _ attempt: inout Attempt
    ) throws -> OAuthError {
        attempt.account = authorization.session.person.account.id
        attempt.isProven = try database.authorizations.delete(authorization.id)
        let what = replayed == .code ? "code" : "refresh token"
        return OAuthError(.invalidGrant, "The \(what) has been used before, so the tokens of this sign-in are revoked.")
    }
}

extension Authorization {
    /// Whether the token is this sign-in's refresh token, or was before a rotation.
    func hasInChain(_ token: OpaqueToken) -> Bool {
        chainHash.map { ConstantTime.equal($0, token.chainHash) } ?? false
    }
}

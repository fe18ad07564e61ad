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
        let code = OpaqueToken(.code, idPrefix: now.sortableBytes)
        try database.authorizations.insert(
            code, expiresAt: now + ProviderLimits.codeLife, scopes: request.scopes, for: request, to: redirectURI,
            of: app, in: session)
        return code
    }

    /// For the device grant. It goes by way of a code that never leaves the pool, and so ends as any sign-in does.
    func issueTokens(to session: DeviceSession, of app: App, scopes: Scopes, attempt: inout Attempt) throws
        -> IssuedTokens
    {
        let code = OpaqueToken(.code, idPrefix: now.sortableBytes)
        try database.authorizations.insert(
            code, expiresAt: now + ProviderLimits.codeLife, scopes: scopes, for: nil, to: nil, of: app, in: session)
        guard let authorization = try database.authorizations.find(code.id) else {
            throw OAuthError(.invalidGrant, "The sign-in has been revoked.")
        }
        return try redeem(authorization, of: app, &attempt)
    }

    /// RFC 6749 §4.1.3, for an app that has authenticated.
    func exchange(_ form: Parameters, by app: App, attempt: inout Attempt) throws -> IssuedTokens {
        guard let code = OpaqueToken(try form.required("code"), kind: .code),
            let authorization = try database.authorizations.find(code.id), code.matches(authorization.codeHash)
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
        let tokens = try tokens(
            for: authorization, of: app, authorization.scopes, nonce: authorization.nonce, refresh: refresh)
        try commit(tokens, of: authorization, spending: .code, &attempt) {
            // These two come first because they lock the account's row, and changes to an account lock that first too.
            try noteSignIn(of: authorization)
            try work.audit.record(
                .appSignIn, about: authorization.session.person.account.id, detail: app.name, app: app.id)
            guard try database.authorizations.spendCode(for: refresh) else { throw AlreadySpent() }
            try database.authorizations.trimSignIns(of: authorization.holder)
        }
        return tokens
    }

    /// RFC 6749 §6, for an app that has authenticated.
    func refresh(_ form: Parameters, by app: App, attempt: inout Attempt) throws -> IssuedTokens {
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
        let tokens = try tokens(for: authorization, of: app, scopes, nonce: nil, refresh: new)
        work.sessions.noteUse(of: authorization.session.id, lastSeenAt: authorization.session.lastSeenAt)
        try commit(tokens, of: authorization, spending: .refresh, &attempt) {
            if app.isPublic, try !database.authorizations.replace(old, with: new) { throw AlreadySpent() }
        }
        return tokens
    }

    /// Another request spent the code or refresh token between our reading it and our write.
    private struct AlreadySpent: Error {}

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

    /// No ID token leaves before its `sid` is on record, so that a revocation can tell the app of it.
    private func noteSignIn(of authorization: Authorization) throws {
        let session = authorization.session
        do {
            try work.appSessions.noteSignIn(of: session.id, by: session.person.account.id, to: authorization.appID) {
                guard let held = try database.authorizations.find(authorization.id, holding: true),
                    held.session.objection(forGroups: held.appGroups, cutoff: work.sessions.cutoff) == nil
                else { throw OAuthError(.invalidGrant, "The sign-in has been revoked.") }
            }
        } catch is AppSessionService.TooManyWaiting {
            throw OAuthError(
                .temporarilyUnavailable, "Too many of this account's sign-outs are waiting to be delivered.")
        }
    }

    /// Signing comes before any write, so that a host which cannot sign spends nothing.
    private func tokens(
        for authorization: Authorization, of app: App, _ scopes: Scopes, nonce: String?, refresh: OpaqueToken
    ) throws -> IssuedTokens {
        let access = OpaqueToken(.access, idPrefix: now.sortableBytes)
        let id = try IDTokens(work: work, provider: provider)
            .issue(for: authorization, of: app, scopes: scopes, nonce: nonce, accessToken: access)
        return IssuedTokens(access: access, refresh: refresh, id: id, scopes: scopes)
    }

    /// Stores the access token in one transaction with `spend`.
    private func commit(
        _ tokens: IssuedTokens, of authorization: Authorization, spending kind: OpaqueToken.Kind,
        _ attempt: inout Attempt, spend: () throws -> Void
    ) throws {
        do {
            try database.transaction {
                try spend()
                try database.accessTokens.insert(
                    tokens.access, of: authorization, scopes: tokens.scopes,
                    expiresAt: now + ProviderLimits.tokenLife)
            }
        } catch is AlreadySpent {
            throw try revoke(authorization, kind, &attempt)
        } catch let error as DatabaseError where error.kind == .missingParent {
            throw OAuthError(.invalidGrant, "The sign-in has been revoked.")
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

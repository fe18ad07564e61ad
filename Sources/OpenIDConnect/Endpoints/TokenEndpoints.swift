import Accounts
import Apps
import Endpoints
import FoundationEssentials
import HTTP
import LatchkeyWire
import OAuth
import OtherDevice
import Settings

/// The endpoints at which an app gets, uses, checks and revokes its tokens.
struct TokenEndpoints: Sendable {
    /// Refreshes and device codes go alone.
    private static let exchanges: Batching = Batching { request in
        request.mentions("authorization_code") ? .appTokens : nil
    } announce: { context in
        let (work, form) = (try context.work, try context.request.form())
        let credentials = try ClientCredentials(authorization: context.request["HTTP_AUTHORIZATION"], form: form)
        work.announce(appID: credentials.id)
        guard let code = OpaqueToken(try form.required("code"), kind: .code) else { return }
        work.announce(code.id, to: Authorization.lookup)
        work.announce(.all, to: StoredKey.lookup)
    }

    let provider: Provider

    var endpoints: [Endpoint] {
        [
            .forApps("oidc_device", at: .device, methods: ["POST"], writes: true, device),
            .forApps("oidc_token", at: .token, methods: ["POST"], writes: true, token).batched(as: Self.exchanges),
            .forApps("oidc_userinfo", at: .userinfo, methods: ["GET", "POST"], writes: false, userinfo)
                .batched(as: .reading(in: .accessTokens, announce: Self.announceAccessToken)),
            .forApps("oidc_introspect", at: .introspect, methods: ["POST"], writes: true, introspect),
            .forApps("oidc_revoke", at: .revoke, methods: ["POST"], writes: true, revoke),
        ]
    }

    private func device(_ context: RequestContext) throws -> Response {
        let grant = DeviceGrant(work: try context.work, provider: provider)
        guard try grant.work.deviceCodes.isAllowedByAnyApp() else { throw APIError.notFound }
        return .json(
            try asApp(.appSignIn, context) { app, form, _ in try grant.begin(form, by: app, under: context.settings) })
    }

    private func token(_ context: RequestContext) throws -> Response {
        let issuance = TokenIssuance(work: try context.work, provider: provider)
        let tokens = try asApp(.appSignIn, context) { app, form, attempt in
            do {
                switch try form.required("grant_type") {
                case "authorization_code":
                    return try issuance.exchange(form, by: app, attempt: &attempt)
                case "refresh_token":
                    attempt.action = .appRefresh
                    return try issuance.refresh(form, by: app, attempt: &attempt)
                case DeviceGrant.type:
                    let grant = DeviceGrant(work: issuance.work, provider: provider)
                    return try grant.exchange(form, by: app, attempt: &attempt)
                case let other:
                    throw OAuthError(
                        .unsupportedGrantType, "grant_type must be authorization_code or refresh_token.",
                        expected: "authorization_code or refresh_token", received: other)
                }
            } catch let error as SecretFileError {
                try AppAudit(work: issuance.work, provider: provider).record(
                    OAuthError(.temporarilyUnavailable, error.problem), of: attempt)
                throw error
            }
        }
        var response = Response.json(tokens.json)
        response.add("Pragma", "no-cache")
        return response
    }

    private static func announceAccessToken(_ context: RequestContext) throws {
        guard let token = context.request.bearerToken.flatMap({ OpaqueToken($0, kind: .access) }) else { return }
        try context.work.announce(token.id, to: StoredAccessToken.lookup)
    }

    /// OpenID Connect Core §5.3. A token in the query is not read, since URLs reach logs.
    private func userinfo(_ context: RequestContext) throws -> Response {
        let request = context.request
        let inHeader = AuthorizationHeader.credentials(in: request["HTTP_AUTHORIZATION"], scheme: "bearer")
        let inBody = request.method == "POST" ? try (try? request.form())?.optional("access_token") : nil
        guard inHeader == nil || inBody == nil else {
            throw OAuthError(
                .invalidRequest, "Send the access token in the Authorization header or in the body, not both.")
        }
        guard let text = inHeader ?? inBody else {
            // RFC 6750 §3.1: with no token at all, the challenge names no error.
            throw APIError(401, "invalid_token", "No access token was sent.", headers: [("WWW-Authenticate", "Bearer")])
        }
        guard let token = try TokenInspection(work: context.work).activeAccessToken(text) else {
            throw OAuthError(.invalidToken, "The access token is unknown, has expired or has been revoked.")
        }
        return .json(.object(token.person.claims(for: token.scopes, adding: token.appClaims)))
    }

    /// RFC 7662.
    private func introspect(_ context: RequestContext) throws -> Response {
        let inspection = TokenInspection(work: try context.work)
        let token = try asApp(.appIntrospect, context) { app, form, _ in
            guard !app.isPublic else { throw OAuthError(.invalidClient, "Introspection needs an app with a secret.") }
            return try inspection.activeToken(form.required("token"), of: app)
        }
        guard let token else { return .json(["active": false]) }
        var facts: JSON = [
            "active": true, "iss": provider.issuer.description, "client_id": token.appID, "aud": token.appID,
            "sub": token.person.account.id.subject, "scope": token.scopes.description,
        ]
        if token.scopes.contains(.profile) { facts["username"] = token.person.account.username?.json }
        facts["token_type"] = (token.expiresAt == nil ? "refresh_token" : "Bearer").json
        if let expiresAt = token.expiresAt {
            facts["iat"] = (expiresAt - ProviderLimits.tokenLife).unixSeconds.json
            facts["exp"] = expiresAt.unixSeconds.json
        }
        return .json(facts)
    }

    /// RFC 7009.
    private func revoke(_ context: RequestContext) throws -> Response {
        let inspection = TokenInspection(work: try context.work)
        try asApp(.appRevoke, context) { app, form, _ in try inspection.revoke(form.required("token"), by: app) }
        return .json([:])
    }

    /// The sign-out that MinIO's console posts from its server, with a refresh token in place of the person's browser.
    /// No specification has it. The app takes any status but 204 for a failure.
    func signOut(_ context: RequestContext) throws -> Response {
        let inspection = TokenInspection(work: try context.work)
        try asApp(.appSignOut, context) { app, form, _ in
            try inspection.signOut(with: form.required("refresh_token"), by: app)
        }
        return Response(status: 204)
    }

    /// Authenticates the app, and runs `body`. Any refusal is recorded.
    private func asApp<Result>(
        _ action: Event.Action, _ context: RequestContext, _ body: (App, Parameters, inout Attempt) throws -> Result
    ) throws -> Result {
        let work = try context.work
        return try AppAudit(work: work, provider: provider).attempt(action) { attempt in
            let form = try context.request.form()
            let credentials = try ClientCredentials(authorization: context.request["HTTP_AUTHORIZATION"], form: form)
            let app = try work.app(namedBy: credentials.id)
            attempt.app = app
            try app.authenticate(credentials)
            return try body(app, form, &attempt)
        }
    }
}

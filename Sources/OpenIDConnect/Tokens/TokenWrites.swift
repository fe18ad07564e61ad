import Accounts
import Apps
import FoundationEssentials
import MariaDB
import OAuth

/// A code that is ready to be stored.
struct NewCode: SharedWrite {
    let code: OpaqueToken
    let expiresAt: Date
    let scopes: Scopes
    /// The device grant has no request and no redirect URI.
    let request: AuthorizationRequest?
    let redirectURI: RedirectURI?
    let app: App
    let session: any SignedInVisitor

    var holder: Holder { Holder(session.account.id, at: app.id) }

    static func commit(_ codes: [NewCode], to database: Database) throws {
        try database.authorizations.makeRoom(forCodesOf: codes.map(\.holder))
        try database.execute([AuthorizationStore.inserting(codes)])
    }
}

/// Tokens that have been made and signed. They count only once they are stored.
struct NewTokens {
    let tokens: IssuedTokens
    let authorization: Authorization
    let issuedAt: Date
}

/// Another request spent the code or refresh token between our reading it and our write.
struct AlreadySpent: Error {}

/// A code that has passed every check, with the tokens and the event that it earns.
struct CheckedCode: SharedWrite {
    let earned: NewTokens
    let event: Event
    let cutoff: SessionCutoff

    static func commit(_ codes: [CheckedCode], to database: Database) throws {
        let earned = codes.map(\.earned)
        let holders = earned.map(\.authorization.holder)
        try database.transaction {
            // This comes first because it locks the accounts' rows, and changes to an account lock that first too.
            try rememberSignIns(of: codes, in: database)
            try database.authorizations.makeRoom(forSignInsOf: holders)
            try database.accessTokens.makeRoom(for: holders)
            try database.execute(
                EventStore.recording(codes.map(\.event)) + [
                    AuthorizationStore.spendingCodes(for: earned.map(\.tokens.refresh)),
                    AccessTokenStore.inserting(earned),
                ])
        }
    }

    /// No ID token leaves before its `sid` is on record, so that a revocation can tell the app of it.
    private static func rememberSignIns(of codes: [CheckedCode], in database: Database) throws {
        guard let now = codes.last?.earned.issuedAt else { return }
        let authorizations = codes.map(\.earned.authorization)
        let signIns = authorizations.map {
            AppSignIn(of: $0.session.id, by: $0.session.person.account.id, to: $0.appID)
        }
        try AppSignIn.remember(signIns, at: now, in: database) {
            for (code, held) in zip(codes, try database.authorizations.hold(authorizations.map(\.id))) {
                guard let held, held.session.objection(forGroups: held.appGroups, cutoff: code.cutoff) == nil else {
                    throw OAuthError.revoked
                }
            }
        }
    }
}

extension OAuthError {
    static var revoked: OAuthError { OAuthError(.invalidGrant, "The sign-in has been revoked.") }
}

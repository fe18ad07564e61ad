import Accounts
import Apps
import FoundationEssentials
import LatchkeyCrypto
import LatchkeyWire
import MariaDB
import OAuth

/// What an ID token that came back as a hint says. This provider signed it; it may have expired.
struct IDTokenHint {
    let appID: String
    private let subject: String
    private let sessionTag: String?

    fileprivate init?(_ claims: JSON) {
        guard let appID = claims["aud"]?.string, let subject = claims["sub"]?.string else { return nil }
        // A logout token is signed with the same key.
        guard claims["events"] == nil else { return nil }
        self.appID = appID
        self.subject = subject
        sessionTag = claims["sid"]?.string
    }

    func names(_ account: Account) -> Bool {
        subject.isIdentical(toText: account.id.subject)
    }

    /// A browser that another device let in has no cookie on Latchkey's host, so only this token names its session.
    func endDeviceSession(doing work: Work) throws {
        guard let owner = try work.database.users.id(spelled: subject) else { return }
        try work.sessions.endDeviceSession(of: owner, at: appID) { sessionTag == IDTokens.tag(of: $0, for: appID) }
    }

    func belongs(to session: Session) -> Bool {
        sessionTag == IDTokens.tag(of: session.id, for: appID)
    }
}

/// Signs ID tokens, and checks those that come back.
struct IDTokens: Service {
    static let claimNames: [String] = ["iss", "aud", "exp", "iat", "auth_time", "nonce", "sid", "at_hash"]

    let work: Work
    let provider: Provider

    func issue(
        for authorization: Authorization, of app: App, scopes: Scopes, nonce: String?, accessToken: OpaqueToken
    ) throws -> String {
        let accessTokenHash = SHA256.hash(Array(accessToken.text.utf8))
        var own: JSON = [
            "iss": provider.issuer.description, "aud": authorization.appID, "iat": now.unixSeconds,
            "exp": (now + ProviderLimits.tokenLife).unixSeconds, "auth_time": authorization.checkedAt.unixSeconds,
            "sid": Self.tag(of: authorization.session.id, for: authorization.appID),
            "at_hash": Base64.url(Array(accessTokenHash.prefix(16))),
        ]
        own["nonce"] = nonce?.json
        let claims = JSON.object(
            (own.members ?? []) + authorization.session.person.claims(for: scopes, adding: app.settings.claims))
        let signer = try provider.signer(doing: work)
        return try SignedToken.sign(claims, with: signer.key, id: signer.id)
    }

    /// `appID` is the app that the request names, if it names one.
    func hint(_ text: String, for appID: String?) throws -> IDTokenHint {
        guard let token = SignedToken(text),
            let key = try database.signingKeys.all().first(where: { $0.publicKey.id == token.keyID }),
            let claims = token.claims(verifiedBy: key.publicKey), claims["iss"]?.string == provider.issuer.description,
            let hint = IDTokenHint(claims)
        else { throw OAuthError(.invalidRequest, "id_token_hint is not an ID token from this provider.") }
        guard appID == nil || appID == hint.appID else {
            throw OAuthError(
                .invalidRequest, "id_token_hint was issued to another app.", expected: hint.appID, received: appID)
        }
        return hint
    }

    /// The `sid` claim. It differs for each app, so it does not tell apps the session's id.
    static func tag(of session: SessionID, for appID: String) -> String {
        Base64.url(Array(SHA256.hash(Array("\(appID) \(session)".utf8)).prefix(16)))
    }
}

extension Date {
    var unixSeconds: Int { Int(timeIntervalSince1970) }
}

import FoundationEssentials

/// What an app asks for at the authorization endpoint (OpenID Connect Core §3.1.2.1).
///
/// The app, its redirect URI and `state` are read first and apart, because they decide where an error may be sent.
package struct AuthorizationRequest: Sendable, Equatable {
    package static let stateLimit: Int = 2048
    package static let nonceLimit: Int = 512
    private static let loginHintLimit: Int = 512

    /// The parameters that are read, and so all that a request needs to keep while the person signs in.
    package static let parameterNames: [String] = [
        "client_id", "redirect_uri", "response_type", "response_mode", "scope", "state", "nonce", "code_challenge",
        "code_challenge_method", "prompt", "max_age", "id_token_hint", "login_hint", checkedAfterName,
    ]

    /// Latchkey's own parameter, in milliseconds since 1970. It marks a request that went to the sign-in page, and
    /// lets a later passkey check satisfy `prompt=login` or `max_age` with nothing stored meanwhile.
    package static let checkedAfterName: String = "latchkey_checked_after"
    /// How long such a check counts, so that the address cannot be used again much later.
    private static let checkLife: TimeInterval = 300

    package let scopes: Scopes
    package let nonce: String?
    package let challenge: CodeChallenge?
    /// `prompt=none`: no page may be shown.
    package let isSilent: Bool
    package let idTokenHint: String?
    /// In seconds. `prompt=login` is the same as zero.
    private let maxAge: Int?
    private let checkedAfter: Int?

    package init(_ parameters: Parameters, requiresPKCE: Bool) throws(OAuthError) {
        try Self.refuseUnsupported(in: parameters)
        let names = try parameters.words("scope")
        guard names.contains("openid") else {
            throw OAuthError(
                .invalidScope, "scope must include openid. Separate scopes with spaces.", expected: "openid",
                received: names.joined(separator: " "))
        }
        scopes = Scopes(names)
        nonce = try parameters.optional("nonce", limit: Self.nonceLimit)
        challenge = try CodeChallenge(in: parameters)
        guard challenge != nil || !requiresPKCE else {
            throw OAuthError(.invalidRequest, "A public app must send a code_challenge (PKCE).")
        }
        let prompts = try parameters.words("prompt")
        isSilent = prompts.contains("none")
        guard !isSilent || prompts.count == 1 else {
            throw OAuthError(.invalidRequest, "prompt=none cannot be combined with another value.")
        }
        let maxAge = try Self.number("max_age", in: parameters)
        self.maxAge = prompts.contains("login") ? 0 : maxAge
        checkedAfter = try Self.number(Self.checkedAfterName, in: parameters)
        idTokenHint = try parameters.optional("id_token_hint")
        _ = try parameters.optional("login_hint", limit: Self.loginHintLimit)
    }

    /// Whether the request limits the age of the person's last passkey check.
    package var limitsAge: Bool { maxAge != nil }

    /// Whether a session whose last passkey check was at `checkedAt` is recent enough.
    package func accepts(checkAt checkedAt: Date, now: Date) -> Bool {
        guard let maxAge else { return true }
        let age = now.timeIntervalSince(checkedAt)
        let isYoungEnough = maxAge > 0 && age <= TimeInterval(maxAge)
        let wasMadeForThisRequest = checkedAfter.map { Self.milliseconds(checkedAt) > $0 } ?? false
        return isYoungEnough || (wasMadeForThisRequest && age <= Self.checkLife)
    }

    package static func milliseconds(_ time: Date) -> Int {
        Int((time.timeIntervalSince1970 * 1000).rounded())
    }

    private static func refuseUnsupported(in parameters: Parameters) throws(OAuthError) {
        let unsupported: KeyValuePairs<String, OAuthError.Code> = [
            "request": .requestNotSupported, "request_uri": .requestURINotSupported,
            "registration": .registrationNotSupported,
        ]
        for (name, code) in unsupported where try parameters.optional(name) != nil {
            throw OAuthError(code, "The \(name) parameter is not supported.")
        }
        let responseType = try parameters.required("response_type")
        guard responseType == "code" else {
            throw OAuthError(
                .unsupportedResponseType, "response_type must be code.", expected: "code", received: responseType)
        }
    }

    private static func number(_ name: String, in parameters: Parameters) throws(OAuthError) -> Int? {
        guard let text = try parameters.optional(name) else { return nil }
        guard let number = Int(text), number >= 0 else {
            throw OAuthError(.invalidRequest, "\(name) must be a whole number.", received: text)
        }
        return number
    }
}

import LatchkeyWire

/// A refusal in OAuth's own terms. The app is told `code` and `description`; the operator's event has the rest too.
package struct OAuthError: ExplainedError, Equatable {
    /// From RFC 6749 §4.1.2.1 and §5.2, RFC 6750 §3.1, RFC 8628 §3.5 and OpenID Connect Core §3.1.2.6.
    package enum Code: String, Sendable {
        case invalidRequest = "invalid_request"
        case invalidClient = "invalid_client"
        case invalidGrant = "invalid_grant"
        case invalidScope = "invalid_scope"
        case invalidToken = "invalid_token"
        case accessDenied = "access_denied"
        case unsupportedGrantType = "unsupported_grant_type"
        case unsupportedResponseType = "unsupported_response_type"
        case loginRequired = "login_required"
        case consentRequired = "consent_required"
        case requestNotSupported = "request_not_supported"
        case requestURINotSupported = "request_uri_not_supported"
        case registrationNotSupported = "registration_not_supported"
        case temporarilyUnavailable = "temporarily_unavailable"
        case unauthorizedClient = "unauthorized_client"
        case authorizationPending = "authorization_pending"
        case slowDown = "slow_down"
        case expiredToken = "expired_token"
    }

    package let code: Code
    /// Never quotes the request, because OAuth allows only printable ASCII here, without `"` or `\`.
    package let description: String
    package let expected: String?
    /// What the request held instead, with anything that looks like a secret left out.
    package let received: String?

    package init(_ code: Code, _ description: String, expected: String? = nil, received: String? = nil) {
        self.code = code
        self.description = description
        self.expected = expected
        self.received = received.map(Self.withoutSecrets)
    }

    package var mismatch: (expected: String?, received: String?) { (expected, received) }

    package var explanation: Explanation {
        let status = [.invalidClient, .invalidToken].contains(code) ? 401 : code == .temporarilyUnavailable ? 503 : 400
        return (status, code.rawValue, description)
    }

    /// A misconfigured app can put its secret anywhere. `lk_` begins an API key, and `eyJ` a JWT.
    private static func withoutSecrets(_ text: String) -> String {
        let bytes = Array(text.utf8)
        let markers = OpaqueToken.Kind.allCases.map(\.rawValue) + ["lk_", "eyJ"]
        let start = bytes.indices.first { index in
            // A path such as /talk_room has a marker too, but no long run of base64 after it.
            markers.contains { bytes[index...].starts(with: $0.utf8) } && bytes.count - index >= 20
                && Base64.decode(String(decoding: bytes[index..<index + 16], as: UTF8.self)) != nil
        }
        return start.map { String(decoding: bytes[..<$0], as: UTF8.self) + "(a secret, left out)" } ?? text
    }
}

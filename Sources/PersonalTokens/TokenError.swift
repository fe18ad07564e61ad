import LatchkeyWire

/// Why a personal token was not made or revoked.
enum TokenError: ExplainedError {
    case notAllowed
    case tooMany
    case unknown

    var explanation: Explanation {
        switch self {
        case .notAllowed:
            (
                403, "tokens_not_allowed",
                "That is not an app that takes tokens. Its operator can allow them with --tokens."
            )
        case .tooMany:
            (409, "too_many_tokens", "An account can have \(TokenOrder.perAccount) tokens. Revoke one first.")
        case .unknown: (404, "unknown_token", "There is no such token.")
        }
    }
}

/// The failures that a person can meet in a browser, each with a page of its own.
package enum Problem: String, CaseIterable, Sendable {
    case badRequest = "bad_request"
    /// A request other than GET came without a session, so it cannot be repeated after a redirect to sign in.
    case sessionEnded = "session_ended"
    case notInGroup = "not_in_group"
    case notFound = "not_found"
    case tooLarge = "too_large"
    case rateLimited = "rate_limited"
    case unavailable
    case unregisteredHost = "unregistered_host"
    case gateClosed = "gate_closed"
    case crossOrigin = "cross_origin"
    case invalidCode = "invalid_code"
    case cookieRefused = "cookie_refused"

    /// The closest problem for a failure's status and code.
    package init(status: Int, code: String) {
        if let named = Self(rawValue: code) {
            self = named
            return
        }
        switch status {
        case 401: self = .sessionEnded
        case 404: self = .notFound
        case 413: self = .tooLarge
        case 429: self = .rateLimited
        case 500...: self = .unavailable
        default: self = .badRequest
        }
    }

    /// - Parameters:
    ///   - baseURL: The address of the sign-in page.
    ///   - signInURL: Where someone signs in to the host that shows this page, if that is not the same.
    package func notice(status: Int, baseURL: String, signInURL: String? = nil) -> Notice {
        let actions: [Notice.Action] =
            switch self {
            case .sessionEnded: [.link("common.signIn", to: signInURL ?? baseURL, inNewTab: true)]
            case .notInGroup: [.link("problem.otherAccount", to: baseURL)]
            case .notFound: [.link("common.goToSignIn", to: baseURL)]
            case .invalidCode, .cookieRefused: [.link("problem.tryAgain", to: "/")]
            case .badRequest, .tooLarge, .rateLimited, .unavailable, .unregisteredHost, .gateClosed, .crossOrigin: []
            }
        return Notice(
            status: status, title: "problem.\(rawValue).title", text: "problem.\(rawValue).text", actions: actions)
    }
}

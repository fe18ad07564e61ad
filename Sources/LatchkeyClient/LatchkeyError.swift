import Foundation

/// Why a call failed. Each case has an English `localizedDescription`.
public enum LatchkeyError: Error, Equatable, Sendable {
    /// The person closed the prompt, or the task was cancelled. Show nothing.
    case cancelled
    /// No answer came. The stored token is kept.
    case offline(URLError.Code)
    /// There is no session, or it has ended. The stored token is gone.
    case signedOut
    /// The server said no.
    case refused(Refusal)
    /// The server is busy or down, and was still so after the retries. The stored token is kept.
    case unavailable(retryAfter: Duration?)
    /// This device already has a passkey for the account, so it made none.
    case alreadyRegistered
    /// The account has passkeys, and this system is too old to avoid replacing one, so it made none.
    case mightReplacePasskey
    /// This system lacks the feature, or is not set up for passkeys.
    case unsupported
    /// The passkey provider failed, for the reason given.
    case device(String)
    /// The token could not be read or stored, for the reason given.
    case storage(String)
    /// The URL is not that of a Latchkey server, for the reason given.
    case wrongServer(String)

    /// The server's code, such as `username_taken`, if this is a refusal.
    public var code: String? {
        if case .refused(let refusal) = self { refusal.code } else { nil }
    }

    /// Errors of any other type come from a passkey provider.
    init(_ error: any Error) {
        // Before iOS 18, the system reports an excluded passkey with WebKit's number for `InvalidStateError`.
        guard ((error as NSError).domain, (error as NSError).code) != ("WKErrorDomain", 8) else {
            self = .alreadyRegistered
            return
        }
        self =
            error as? LatchkeyError ?? (error is CancellationError ? .cancelled : .device(error.localizedDescription))
    }
}

extension LatchkeyError: LocalizedError {
    /// A sentence to show.
    public var errorDescription: String? {
        switch self {
        case .cancelled: "No passkey was used."
        case .offline: "The server could not be reached. Check your connection and try again."
        case .signedOut: "You are signed out. Sign in first."
        case .refused(let refusal): refusal.message
        case .unavailable: "The server is busy or unavailable. Try again in a moment."
        case .alreadyRegistered: "This device already has a passkey for this account."
        case .mightReplacePasskey: "A new passkey might replace one that this device has. Update the system first."
        case .unsupported: "This device does not support that, or is not set up for passkeys."
        case .device(let reason), .storage(let reason), .wrongServer(let reason): reason
        }
    }
}

/// A request that the server understood and declined.
public struct Refusal: Equatable, Sendable {
    /// A stable name for the cause, such as `username_taken`.
    public let code: String
    /// An English sentence that names the cause.
    public let message: String
    /// The HTTP status.
    public let status: Int
    /// Whether this answers a retry after a 5xx. The first attempt may have succeeded, and so caused the refusal.
    public let followsServerFailure: Bool

    /// Makes one from its members, as for a preview.
    public init(code: String, message: String, status: Int, followsServerFailure: Bool = false) {
        self.code = code
        self.message = message
        self.status = status
        self.followsServerFailure = followsServerFailure
    }
}

import LatchkeyWire
import SoftwareAuthenticator

/// What the server told its clients during a run, and so what it can be held to.
package struct Ledger: Sendable {
    /// The finishing step of a ceremony. `label` goes out as the user agent, and so shows in the server's events.
    package struct Finish: Sendable {
        let label: String
        let operation: String
        let body: JSON
    }

    /// The user id of each sign-up that was acknowledged.
    package internal(set) var accounts: [(id: String, passkey: Passkey)] = []
    /// Every finish that was sent, whatever came of it.
    package internal(set) var finishes: [Finish] = []
    /// How often each finish was answered with 200, by label.
    var acceptances: [String: Int] = [:]
    /// The tokens of sessions whose end was acknowledged.
    package internal(set) var revokedTokens: [String] = []
    /// Those of them that were let in afterwards.
    var returnedTokens: Set<String> = []
    /// Answers that no fault excuses.
    package internal(set) var surprises: [String] = []
    package internal(set) var signIns: Int = 0
    package internal(set) var requests: Int = 0
    /// How many requests got 502 or 503, by status and code.
    package internal(set) var unavailable: [String: Int] = [:]
    package internal(set) var slowestAnswer: Duration = .zero
}

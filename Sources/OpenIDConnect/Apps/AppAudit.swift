import Accounts
import Apps
import FoundationEssentials
import LatchkeyWire
import MariaDB
import OAuth

/// What is known so far about a request from or for an app, for the event that its refusal would leave.
struct Attempt {
    var action: Event.Action
    var app: App?
    /// Set only where the event holds no text from the request, since any link can make a browser send one.
    var account: UserID?
    /// Whether the request used something up, so that it cannot be repeated. Other refusals are kept in bounded numbers.
    var isProven: Bool = false
}

/// Records why sign-ins to apps fail, so that a mistake in setting one up explains itself.
struct AppAudit: Service {
    let work: Work
    let provider: Provider

    /// Runs `body`, and records the `OAuthError` that it throws.
    func attempt<Result>(_ action: Event.Action, _ body: (inout Attempt) throws -> Result) throws -> Result {
        var attempt = Attempt(action: action)
        do {
            return try body(&attempt)
        } catch let error as OAuthError {
            try record(error, of: attempt)
            throw error
        }
    }

    func record(_ error: OAuthError, of attempt: Attempt) throws {
        try work.requireAlone()
        guard attempt.isProven || provider.refusalAllowance.take(at: now) else { return }
        let detail = (attempt.app.map { $0.name + ": " } ?? "") + error.description
        var event = work.audit.event(attempt.action, about: attempt.account, detail: detail)
        event.appID = attempt.app?.id
        event.refusal = error
        event.isProven = attempt.isProven
        try work.audit.recordRefusal(event)
    }
}

extension Work {
    /// The app that a request names.
    func app(namedBy clientID: String?) throws -> App {
        guard let clientID, let app = try app(withID: clientID), app.settings.isOpenID else {
            // A long value that is not one of our ids may be a secret, pasted into the wrong field.
            let shown = clientID.map {
                $0.utf8.count > 24 && Hex.decode($0)?.count != 16 ? $0.clipped(to: 4) + "…" : $0
            }
            throw OAuthError(
                .invalidClient, "No app is registered with this client_id.",
                expected: "a client id from latchkey apps list", received: shown ?? "nothing")
        }
        return app
    }
}

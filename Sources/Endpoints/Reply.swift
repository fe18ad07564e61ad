import Accounts
import HTTP
import LatchkeyWire
import PasskeyVerifier

/// What a handler returns: the response, and how the client's cookies are to change.
package struct Reply {
    package var response: Response
    package var cookies: [CookieChange]
    /// For the log and the metrics, when a handler answers a failure with a page or a redirect of its own.
    package var failure: APIError?

    package init(_ response: Response, cookies: CookieChange...) {
        self.response = response
        self.cookies = cookies
    }

    /// One of `LatchkeyProtocol`'s answers, as JSON.
    package init(answer: some Encodable, cookies: CookieChange...) throws {
        response = .json(try JSON(encoding: answer))
        self.cookies = cookies
    }
}

/// None of these sets a cookie for a client whose session is a token.
package enum CookieChange {
    /// Ties a ceremony that is beginning to this client.
    case bind(CeremonyOptions)
    case startSession(SignedIn)
    /// Does nothing if the client's cookie is another session's.
    case endSession(SessionID)
    /// Adds a passkey to those that this client is known to have.
    case remember(CredentialID)
}

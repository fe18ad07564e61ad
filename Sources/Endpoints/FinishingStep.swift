import Accounts
import LatchkeyWire
import PasskeyVerifier

/// The second step of a ceremony. The same refusal is 400 when it ends a registration, and 401 when it ends a sign-in.
package enum FinishingStep {
    case registration, authentication

    /// Reads a new passkey, and gives whatever `finish` throws the status that it has in a registration.
    package static func registering(_ credential: JSON, finish: (RegistrationResponse) throws -> Reply) throws -> Reply
    {
        try registration.run(reading: { try RegistrationResponse(json: credential) }, finish)
    }

    /// Reads an assertion, and gives whatever `finish` throws the status that it has in a sign-in.
    package static func authenticating(_ credential: JSON, finish: (AuthenticationResponse) throws -> Reply) throws
        -> Reply
    {
        try authentication.run(reading: { try AuthenticationResponse(json: credential) }, finish)
    }

    private func run<Credential>(reading read: () throws -> Credential, _ finish: (Credential) throws -> Reply)
        throws(APIError) -> Reply
    {
        let credential: Credential
        do {
            credential = try read()
        } catch {
            // What cannot be read at all is a bad request in either step.
            throw (error as? VerificationError)?.isMalformed == true ? APIError(error) : failure(error)
        }
        do {
            return try finish(credential)
        } catch {
            throw failure(error)
        }
    }

    private func failure(_ error: any Error) -> APIError {
        var failure = APIError(error)
        switch error as? Refusal ?? (error as? VerificationError).map(Refusal.verification) {
        case .signUpClosed, .invalidGrant: failure.status = 400
        case .verification, .challengeInvalid, .challengeExpired, .challengeUsed, .wrongAccount, .accountDisabled,
            .passkeyChanged:
            if self == .authentication { failure.status = 401 }
        default: break
        }
        return failure
    }
}

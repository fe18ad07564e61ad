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
            let isMalformed = (error as? VerificationError)?.isMalformed == true
            throw APIError(error, during: isMalformed ? nil : self)
        }
        do {
            return try finish(credential)
        } catch {
            throw APIError(error, during: self)
        }
    }
}

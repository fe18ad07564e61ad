import Accounts
import PasskeyVerifier
import WireFormats

enum FinishingStep {
    case registration, authentication
}

extension Call {
    /// The terms for a ceremony that is beginning. With cookies, this gives the client the one that binds it.
    func terms(_ dialect: Dialect, _ mode: SessionMode) -> Terms {
        if mode == .cookie { cookies.ensureBinding() }
        return Terms(dialect: dialect, mode: mode)
    }

    func registration(from json: JSON) throws -> RegistrationResponse {
        try read(.registration) { try RegistrationResponse(json: json) }
    }

    func assertion(from json: JSON) throws -> AuthenticationResponse {
        try read(.authentication) { try AuthenticationResponse(json: json) }
    }

    /// Sets a new session's cookies, if it has any, and returns the token to put in the answer.
    func start(_ signedIn: SignedIn) -> String {
        cookies.start(signedIn)
        return signedIn.token.text
    }

    /// What cannot be read at all is a bad request. Any refusal after that belongs to the step.
    private func read<Response>(_ step: FinishingStep, _ decode: () throws -> Response) throws -> Response {
        self.step = step
        do {
            return try decode()
        } catch let error as VerificationError where error.isMalformed {
            self.step = nil
            throw error
        }
    }
}

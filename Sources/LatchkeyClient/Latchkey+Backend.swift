import LatchkeyProtocol

// For apps whose own backend has the users and the sessions. None of these calls reads or changes `state`.
extension Latchkey {
    /// Makes a passkey for the user whom the app's backend has enrolled.
    ///
    /// - Parameters:
    ///   - grant: What the backend got from the operation `enroll`.
    ///   - mayReplace: Whether to go on where ``LatchkeyError/mightReplacePasskey`` would be thrown.
    /// - Returns: The new passkey.
    /// - Throws: ``LatchkeyError/alreadyRegistered`` if this device has a passkey for that user.
    @discardableResult
    public func enroll(grant: String, mayReplace: Bool = false) async throws(LatchkeyError) -> PasskeyInfo {
        let request = BeginAddPasskeyRequest(grant: grant, session: .token)
        return try await translatingErrors {
            try await ceremonies.register("addPasskey", request, mayReplace: mayReplace)
        }
    }

    /// Makes a passkey with no prompt, just after the password manager has filled in the user's password.
    ///
    /// - Parameter grant: What the backend got from `enroll` with `conditional: true`.
    /// - Returns: The new passkey, or nil if the device made none. That is usual, and needs no message.
    /// - Throws: Only what the server or the network causes.
    @discardableResult
    public func upgradeAutomatically(grant: String) async throws(LatchkeyError) -> PasskeyInfo? {
        let request = BeginAddPasskeyRequest(grant: grant, session: .token)
        do {
            return try await ceremonies.register("addPasskey", request, style: .automaticUpgrade) as PasskeyInfo
        } catch {
            switch LatchkeyError(error) {
            case .cancelled, .alreadyRegistered, .mightReplacePasskey, .unsupported, .device: return nil
            case let error: throw error
            }
        }
    }

    /// Checks a passkey, and returns a ticket that the app's backend redeems to learn whose it was.
    ///
    /// - Parameters:
    ///   - context: A random value from the backend, with a description of any action to approve. The ticket can be
    ///     redeemed only with the same text.
    ///   - username: If given, only that user's passkeys can answer.
    /// - Returns: The ticket, which works once and for two minutes.
    /// - Throws: ``LatchkeyError/cancelled`` if the person declines.
    public func ticket(context: String, username: String? = nil) async throws(LatchkeyError) -> String {
        try await ticket(context: context, username: username, preferImmediatelyAvailableCredentials: false)
    }

    /// Gets a ticket. With `true`, a device that has no passkey of its own shows nothing and throws
    /// ``LatchkeyError/cancelled``.
    public func ticket(context: String, username: String? = nil, preferImmediatelyAvailableCredentials: Bool)
        async throws(LatchkeyError) -> String
    {
        let answer: TicketAnswer = try await translatingErrors {
            try await ceremonies.authenticate(
                "login", ticketRequest(context, username), finishingWith: FinishTicketRequest(context: context),
                onlyIfAvailable: preferImmediatelyAvailableCredentials)
        }
        return answer.ticket
    }

    /// Offers passkeys as ``signInWithAutofill()`` does, and returns a ticket for the one that is chosen.
    public func ticketWithAutofill(context: String) async throws(LatchkeyError) -> String {
        let answer: TicketAnswer = try await translatingErrors {
            try await ceremonies.signInWithAutofill(
                ticketRequest(context, nil), finishingWith: FinishTicketRequest(context: context))
        }
        return answer.ticket
    }

    private func ticketRequest(_ context: String, _ username: String?) -> BeginTicketRequest {
        var request = BeginTicketRequest(context: context, username: username)
        request.app = app
        return request
    }
}

import Foundation
import LatchkeyProtocol

/// Runs the two requests of a ceremony, with the device's prompt between them.
@MainActor
final class Ceremonies {
    /// A credential and other arguments as one JSON object.
    private struct Finish<Credential: Encodable & Sendable, Arguments: Encodable & Sendable>: Encodable, Sendable {
        let credential: Credential
        let arguments: Arguments

        func encode(to encoder: any Encoder) throws {
            try credential.encode(to: encoder)
            try arguments.encode(to: encoder)
        }
    }

    /// The part of a challenge's life after which autofill gets a new one.
    private static let renewalPoint: Double = 0.8

    private let connection: Connection
    private let device: any PasskeyProvider
    private var autofill: Task<Assertion, any Error>?
    private var relyingPartyID: String?

    init(connection: Connection, device: any PasskeyProvider) {
        self.connection = connection
        self.device = device
    }

    func register<Answer: Decodable & Sendable>(
        _ operation: String, _ arguments: some Encodable, token: String? = nil, style: CreationRequest.Style = .prompt,
        mayReplace: Bool = false
    ) async throws -> Answer {
        await stopAutofill()
        let begun: RegistrationOptionsAnswer = try await connection.post(operation, arguments, token: token)
        relyingPartyID = begun.publicKey.rp.id
        let passkey = try await create(CreationRequest(begun.publicKey, style: style), mayReplace: mayReplace)
        let names = FinishSignUpRequest(username: passkey.username, displayName: passkey.displayName)
        do {
            return try await finish(operation, Finish(credential: passkey.credential, arguments: names), token: token)
        } catch LatchkeyError.refused(let refusal) where refusal.isCertainlyAboutTheName {
            // No account was made, and the device would otherwise offer this passkey under that name for ever.
            await report(.removed(id: passkey.id))
            throw LatchkeyError.refused(refusal)
        }
    }

    func authenticate<Answer: Decodable & Sendable>(
        _ operation: String, _ arguments: some Encodable,
        finishingWith last: some Encodable & Sendable = EmptyMessage(), token: String? = nil,
        onlyIfAvailable: Bool = false
    ) async throws -> Answer {
        await stopAutofill()
        let options = try await requestOptions(operation, arguments, token: token)
        let assertion = try await device.get(
            AssertionRequest(options, style: .prompt, onlyIfAvailable: onlyIfAvailable))
        return try await finish(operation, with: assertion, and: last, token: token)
    }

    func signInWithAutofill<Answer: Decodable & Sendable>(
        _ arguments: some Encodable & Sendable, finishingWith last: some Encodable & Sendable = EmptyMessage()
    ) async throws -> Answer {
        let earlier = autofill
        earlier?.cancel()
        let offer = Task {
            _ = await earlier?.result
            return try await keepOffering(arguments)
        }
        autofill = offer
        let assertion = try await withTaskCancellationHandler {
            try await offer.value
        } onCancel: {
            offer.cancel()
        }
        return try await finish("login", with: assertion, and: last, token: nil)
    }

    /// Names only the passkeys whose removal is on record. One that the list merely lacks may come back with a backup.
    func report(_ list: PasskeyListAnswer, ofAccountNamed name: String) async throws {
        let site = try await site()
        for id in list.removedIds { await device.report(.removed(id: try Data(base64URL: id)), relyingPartyID: site) }
        for handle in [list.userHandle] + list.otherUserHandles {
            await device.report(.account(userHandle: try Data(base64URL: handle), name: name), relyingPartyID: site)
        }
    }

    /// The server has already made the change, so a failure to tell the device is no failure of the call.
    func report(_ update: PasskeyUpdate) async {
        if let site = try? await site() { await device.report(update, relyingPartyID: site) }
    }

    /// The RP ID. After a launch with no ceremony, beginning a sign-in is the way to learn it. That stores nothing.
    private func site() async throws -> String {
        if let relyingPartyID { return relyingPartyID }
        return try await requestOptions("login", BeginSignInRequest(session: .token), token: nil).rpId
    }

    private func create(_ request: CreationRequest, mayReplace: Bool) async throws -> NewPasskey {
        do {
            return try await device.create(request)
        } catch LatchkeyError.mightReplacePasskey where mayReplace {
            var request = request
            request.excludedIDs = []
            return try await device.create(request)
        }
    }

    private func requestOptions(_ operation: String, _ arguments: some Encodable, token: String?) async throws
        -> PasskeyRequestOptions
    {
        let begun: BeginConfirmationAnswer = try await connection.post(operation, arguments, token: token)
        relyingPartyID = begun.publicKey.rpId
        return begun.publicKey
    }

    private func keepOffering(_ arguments: some Encodable) async throws -> Assertion {
        while true {
            let options = try await requestOptions("login", arguments, token: nil)
            let request = try AssertionRequest(options, style: .autofill)
            let chosen = try await withThrowingTaskGroup(of: Assertion?.self) { [device] group in
                group.addTask { try await device.get(request) }
                group.addTask { [renewal = Duration.milliseconds(options.timeout) * Self.renewalPoint] in
                    try await Task.sleep(for: renewal)
                    return nil
                }
                defer { group.cancelAll() }
                return try await group.next() ?? nil
            }
            if let chosen { return chosen }
        }
    }

    /// The system serves one request at a time.
    private func stopAutofill() async {
        autofill?.cancel()
        _ = await autofill?.result
    }

    private func finish<Answer: Decodable & Sendable>(
        _ operation: String, with assertion: Assertion, and arguments: some Encodable & Sendable, token: String?
    ) async throws -> Answer {
        do {
            return try await finish(
                operation, Finish(credential: assertion.credential, arguments: arguments), token: token)
        } catch let error as LatchkeyError where error.code == "credential_deleted" {
            // Not for `unknown_credential`: after a restored backup, that would destroy a passkey that could work again.
            await report(.removed(id: assertion.id))
            throw error
        }
    }

    /// In a task of its own, which cancellation does not reach: a passkey that the device has made must be registered.
    private func finish<Answer: Decodable & Sendable>(
        _ operation: String, _ body: some Encodable & Sendable, token: String?
    ) async throws -> Answer {
        try await Task { try await connection.post(operation, body, token: token) }.value
    }
}

extension Refusal {
    fileprivate var isCertainlyAboutTheName: Bool {
        !followsServerFailure && ["username_taken", "invalid_username"].contains(code)
    }
}

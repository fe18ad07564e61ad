import Foundation
import LatchkeyClient

/// A device for tests, which keeps its passkeys in memory and never shows a prompt. Do not ship it in an app.
///
/// Like a real device it keeps one passkey for each account: a new one for the same user handle replaces the old,
/// unless the request excludes that. Its keys are ES256, with no attestation.
@MainActor
public final class SoftwarePasskeys: PasskeyProvider {
    /// A passkey that the device holds.
    public struct Passkey {
        /// The credential id.
        public let id: Data
        /// The domain that it is for.
        public let relyingPartyID: String
        /// Names its account.
        public let userHandle: Data
        /// What the device lists it as.
        public fileprivate(set) var name: String
        fileprivate let key: SigningKey
    }

    /// Oldest first. When several could answer a request, the newest does.
    public private(set) var passkeys: [Passkey] = []
    /// Whether the person passes a PIN or biometric check.
    public var verifiesUser: Bool = true
    /// Set it to false to behave as iOS does before 17.4.
    public var canExclude: Bool = true
    /// What the person enters on the sheet of `signUpWithContactDetails`. With nil the device has no such sheet.
    public var contactDetails: (email: String, name: String)?
    /// Stands for the person, and runs before each prompt is answered. Throw `LatchkeyError.cancelled` to decline.
    public var onPrompt: @MainActor () async throws -> Void = {}

    private let origin: String

    /// `origin` must be one that the server allows, such as `http://localhost:8080` for `latchkey dev`.
    public init(origin: String) {
        self.origin = origin
    }

    /// Makes a passkey. An automatic upgrade has no prompt, and claims neither presence nor verification.
    public func create(_ request: CreationRequest) async throws -> NewPasskey {
        let details = request.style == .accountCreation ? contactDetails : nil
        guard request.style != .accountCreation || details != nil else { throw LatchkeyError.unsupported }
        guard canExclude || request.excludedIDs.isEmpty else { throw LatchkeyError.mightReplacePasskey }
        let isSilent = request.style == .automaticUpgrade
        if !isSilent { try await prompt() }
        guard !passkeys.contains(where: { request.excludedIDs.contains($0.id) }) else {
            throw LatchkeyError.alreadyRegistered
        }

        let passkey = Passkey(
            id: Data((0..<16).map { _ in UInt8.random(in: .min ... .max) }), relyingPartyID: request.relyingPartyID,
            userHandle: request.userHandle, name: details?.email ?? request.userName, key: try SigningKey())
        passkeys.removeAll { $0.relyingPartyID == passkey.relyingPartyID && $0.userHandle == passkey.userHandle }
        passkeys.append(passkey)

        let data = AuthenticatorData(
            relyingPartyID: passkey.relyingPartyID, userPresent: !isSilent, userVerified: verifiesUser && !isSilent)
        var answer = NewPasskey(
            id: passkey.id, clientDataJSON: try clientData("webauthn.create", challenge: request.challenge),
            attestationObject: try data.attestationObject(id: passkey.id, point: passkey.key.publicPoint()))
        answer.username = details?.email
        answer.displayName = details?.name
        return answer
    }

    /// Signs with the newest passkey that the request allows. With none, the person can only cancel.
    public func get(_ request: AssertionRequest) async throws -> Assertion {
        let fits = { (passkey: Passkey) in
            passkey.relyingPartyID == request.relyingPartyID
                && (request.allowedIDs.isEmpty || request.allowedIDs.contains(passkey.id))
        }
        if !request.prefersImmediatelyAvailableCredentials || passkeys.contains(where: fits) { try await prompt() }
        guard let passkey = passkeys.last(where: fits) else { throw LatchkeyError.cancelled }
        let clientData = try clientData("webauthn.get", challenge: request.challenge)
        let data = try AuthenticatorData(
            relyingPartyID: passkey.relyingPartyID, userPresent: true, userVerified: verifiesUser
        ).bytes()
        return Assertion(
            id: passkey.id, clientDataJSON: clientData, authenticatorData: data,
            signature: try passkey.key.sign(data + SigningKey.sha256(clientData)), userHandle: passkey.userHandle)
    }

    /// Drops and renames passkeys, as a password manager may.
    public func report(_ update: PasskeyUpdate, relyingPartyID: String) {
        passkeys = passkeys.compactMap { passkey in
            guard passkey.relyingPartyID == relyingPartyID else { return passkey }
            switch update {
            case .removed(let id):
                return passkey.id == id ? nil : passkey
            case .account(let userHandle, let name):
                guard passkey.userHandle == userHandle else { return passkey }
                var renamed = passkey
                renamed.name = name
                return renamed
            }
        }
    }

    private func prompt() async throws {
        try Task.checkCancellation()
        try await onPrompt()
    }

    private func clientData(_ type: String, challenge: Data) throws -> Data {
        try JSONEncoder().encode(["type": type, "challenge": challenge.base64URL, "origin": origin])
    }
}

#if canImport(AuthenticationServices)
    import AuthenticationServices
    import Foundation

    extension Latchkey {
        /// Makes a client that uses the system's passkeys and keeps its token in the keychain.
        public convenience init(url: URL) {
            self.init(url: url, passkeys: SystemPasskeys(), tokens: KeychainTokenStore(server: url))
        }
    }

    /// The passkeys of the system's password managers, and of a nearby phone, through AuthenticationServices.
    @MainActor
    public struct SystemPasskeys: PasskeyProvider {
        /// Prompts appear over the app's key window.
        public init() {}

        /// Excluding passkeys needs iOS 17.4 or macOS 13.5, and an automatic upgrade needs iOS 18 or macOS 15.
        public func create(_ request: CreationRequest) async throws -> NewPasskey {
            guard request.style != .accountCreation else { return try await createAccount(request) }
            let system = ASAuthorizationPlatformPublicKeyCredentialProvider(
                relyingPartyIdentifier: request.relyingPartyID
            )
            .createCredentialRegistrationRequest(
                challenge: request.challenge, name: request.userName, userID: request.userHandle)
            system.userVerificationPreference = .init(rawValue: request.userVerification)
            if !request.excludedIDs.isEmpty {
                guard #available(iOS 17.4, macOS 13.5, *) else { throw LatchkeyError.mightReplacePasskey }
                system.excludedCredentials = request.excludedIDs.map { .init(credentialID: $0) }
            }
            if request.style == .automaticUpgrade {
                guard #available(iOS 18.0, macOS 15.0, *) else { throw LatchkeyError.unsupported }
                system.requestStyle = .conditional
            }
            return try NewPasskey(
                await SystemPrompt(system).run(expecting: ASAuthorizationPlatformPublicKeyCredentialRegistration.self))
        }

        /// Autofill is for iOS only.
        public func get(_ request: AssertionRequest) async throws -> Assertion {
            let system = ASAuthorizationPlatformPublicKeyCredentialProvider(
                relyingPartyIdentifier: request.relyingPartyID
            )
            .createCredentialAssertionRequest(challenge: request.challenge)
            system.userVerificationPreference = .init(rawValue: request.userVerification)
            system.allowedCredentials = request.allowedIDs.map { .init(credentialID: $0) }
            let signed = try await SystemPrompt(system).run(
                expecting: ASAuthorizationPlatformPublicKeyCredentialAssertion.self,
                asAutofill: request.style == .autofill, onlyIfAvailable: request.prefersImmediatelyAvailableCredentials)
            return Assertion(
                id: signed.credentialID, clientDataJSON: signed.rawClientDataJSON,
                authenticatorData: signed.rawAuthenticatorData ?? Data(), signature: signed.signature ?? Data(),
                userHandle: signed.userID)
        }

        /// Has an effect from iOS 26 and macOS 26. The system does not say whether a password manager acted on it.
        nonisolated public func report(_ update: PasskeyUpdate, relyingPartyID: String) async {
            guard #available(iOS 26.0, macOS 26.0, *) else { return }
            // Version 26.2 prefers ASCredentialDataManager, which the first SDKs of version 26 lack.
            switch update {
            case .removed(let id):
                try? await ASCredentialUpdater().reportUnknownPublicKeyCredential(
                    relyingPartyIdentifier: relyingPartyID, credentialID: id)
            case .account(let userHandle, let name):
                try? await ASCredentialUpdater().reportPublicKeyCredentialUpdate(
                    relyingPartyIdentifier: relyingPartyID, userHandle: userHandle, newName: name)
            }
        }

        private func createAccount(_ request: CreationRequest) async throws -> NewPasskey {
            guard #available(iOS 26.0, macOS 26.0, *) else { throw LatchkeyError.unsupported }
            let system = ASAuthorizationAccountCreationProvider().createPlatformPublicKeyCredentialRegistrationRequest(
                acceptedContactIdentifiers: [.email], shouldRequestName: true,
                relyingPartyIdentifier: request.relyingPartyID, challenge: request.challenge, userID: request.userHandle
            )
            let account = try await SystemPrompt(system).run(
                expecting: ASAuthorizationAccountCreationPlatformPublicKeyCredential.self)
            var passkey = try NewPasskey(account.credentialRegistration)
            if case .email(let address) = account.contactIdentifier { passkey.username = address.value }
            passkey.displayName = account.name?.formatted()
            return passkey
        }
    }

    extension NewPasskey {
        fileprivate init(_ made: ASAuthorizationPlatformPublicKeyCredentialRegistration) throws {
            guard let object = made.rawAttestationObject else {
                throw LatchkeyError.device("The system gave no public key for the new passkey.")
            }
            self.init(id: made.credentialID, clientDataJSON: made.rawClientDataJSON, attestationObject: object)
        }
    }
#endif

import LatchkeyWire

/// What a client needs to make a passkey: WebAuthn Level 3's `PublicKeyCredentialCreationOptionsJSON`.
///
/// Encode it with `JSONEncoder`. A browser reads the result with `PublicKeyCredential.parseCreationOptionsFromJSON`.
public struct RegistrationOptions: Sendable, Encodable {
    /// The account that a passkey is made for.
    public struct User: Sendable {
        /// From 1 to 64 bytes that never change and say nothing about the person.
        public var handle: [UInt8]
        /// What the device lists the passkey as, such as a username.
        public var name: String
        /// A friendlier name, which some devices show too.
        public var displayName: String

        /// Without a `displayName`, devices show `name` alone.
        public init(handle: some Sequence<UInt8>, name: String, displayName: String = "") {
            self.handle = Array(handle)
            self.name = name
            self.displayName = displayName
        }
    }

    fileprivate struct Members: Encodable {
        let challenge: String
        let rp: [String: String]
        let user: [String: String]
        let pubKeyCredParams: [Parameters]
        let timeout: Int
        let excludeCredentials: [KnownCredential]
        let authenticatorSelection: Selection
        let attestation: String
    }

    fileprivate struct Parameters: Encodable {
        let type: String = "public-key"
        let alg: Int
    }

    fileprivate struct Selection: Encodable {
        let residentKey: String = "required"
        let requireResidentKey: Bool = true
        let userVerification: String
    }

    /// Keep it for the verification.
    public let challenge: Challenge
    fileprivate let members: Members

    /// Writes the standard JSON's members.
    public func encode(to encoder: any Encoder) throws {
        try members.encode(to: encoder)
    }
}

extension RelyingParty {
    /// Begins a registration of a discoverable credential.
    ///
    /// - Parameters:
    ///   - user: The account.
    ///   - existing: Every credential that the account has. A device that holds one of them then refuses. Were it
    ///     left out, the device would replace it, and the person would be locked out if the ceremony then failed.
    ///   - siteName: What the device calls the site. The default is ``id``.
    ///   - challenge: By default a new one.
    ///   - userVerification: Pass the same to the verification.
    ///   - policy: Pass the same to the verification. Attestation is asked for if the policy has a use for it.
    ///   - timeout: How long the client should wait. The caller must still let the challenge expire.
    /// - Returns: The options to send, which hold the challenge to keep.
    public func registrationOptions(
        for user: RegistrationOptions.User, excluding existing: [KnownCredential], siteName: String? = nil,
        challenge: Challenge = .random(), userVerification: UserVerification = .required,
        policy: AuthenticatorPolicy = .init(), timeout: Duration = .seconds(300)
    ) -> RegistrationOptions {
        let members = RegistrationOptions.Members(
            challenge: challenge.base64URL, rp: ["id": id, "name": siteName ?? id],
            user: ["id": Base64.url(user.handle), "name": user.name, "displayName": user.displayName],
            pubKeyCredParams: policy.algorithms.map { RegistrationOptions.Parameters(alg: $0.rawValue) },
            timeout: timeout.milliseconds, excludeCredentials: existing,
            authenticatorSelection: RegistrationOptions.Selection(userVerification: userVerification.rawValue),
            attestation: policy.judgesAttestation ? "direct" : "none")
        return RegistrationOptions(challenge: challenge, members: members)
    }
}

extension AuthenticatorPolicy {
    /// Browsers remove the statement, and may zero the AAGUID, unless the options ask for attestation.
    fileprivate var judgesAttestation: Bool {
        requiresTrustedAttestation || allowedAAGUIDs != nil || !deniedAAGUIDs.isEmpty || roots != nil || metadata != nil
    }
}

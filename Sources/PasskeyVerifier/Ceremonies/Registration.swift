import LatchkeyCrypto

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// A new credential that passed every check. Store it, unless its id is already stored for any account.
public struct VerifiedRegistration: Sendable {
    /// From the authenticator data.
    public let credentialID: CredentialID
    /// The key that will sign this credential's assertions.
    public let publicKey: CredentialPublicKey
    /// The counter's first value. Zero if the authenticator does not count.
    public let signCount: UInt32
    /// Whether a PIN or biometrics were checked.
    public let userVerified: Bool
    /// Whether the key may be synced to other devices.
    public let backupEligible: Bool
    /// Whether it is synced now.
    public let backedUp: Bool
    /// The model that the authenticator claims to be. To rely on it, use ``AuthenticatorPolicy/allowedAAGUIDs``.
    public let aaguid: AAGUID
    /// The attestation statement's format, such as `none` or `packed`.
    public let format: String
    /// Whether the statement, beyond being valid, has a chain that ends at one of the policy's roots.
    public let trusted: Bool
    /// Who vouches for the authenticator.
    public let attestationType: AttestationType
    /// To be repeated in `allowCredentials`.
    public let transports: [String]
    /// The model's name in the policy's metadata. It is a label: an untrusted authenticator can claim any model.
    public let authenticatorName: String?
    /// The origin in the client data, unless the ceremony ran in a frame of another.
    package let unframedOrigin: String?
}

extension RelyingParty {
    /// Verifies a new credential by §7.1. Pass what the ceremony asked for when it began.
    ///
    /// Certificates are judged at `time`. The caller spends the challenge and refuses an id that is already stored.
    public func verifyRegistration(
        _ response: RegistrationResponse, challenge: Challenge, userVerification: UserVerification = .required,
        policy: AuthenticatorPolicy = .init(), at time: Date
    ) throws(VerificationError) -> VerifiedRegistration {
        try verifyRegistration(
            response, challenge: challenge, userVerification: userVerification, policy: policy, at: time,
            checks: Checklist())
    }

    /// Verifies a credential that was requested with `mediation: "conditional"`: an automatic upgrade after a password
    /// sign-in. Nobody is prompted, so §7.1 does not require the UP flag, and the UV flag is not required either.
    ///
    /// Nothing in the response says how it was requested. Use this only if your server began the ceremony as a
    /// conditional one, for someone whom it has just authenticated, and start no session from the result.
    public func verifyConditionalRegistration(
        _ response: RegistrationResponse, challenge: Challenge, policy: AuthenticatorPolicy = .init(), at time: Date
    ) throws(VerificationError) -> VerifiedRegistration {
        try verifyRegistration(
            response, challenge: challenge, requiringPresence: false, userVerification: .preferred, policy: policy,
            at: time, checks: Checklist())
    }

    package func verifyRegistration(
        _ response: RegistrationResponse, challenge: Challenge, requiringPresence: Bool = true,
        userVerification: UserVerification, policy: AuthenticatorPolicy, at time: Date, checks: Checklist
    ) throws(VerificationError) -> VerifiedRegistration {
        try check(response.clientData, type: "webauthn.create", challenge: challenge, checks: checks)

        let object = try AttestationObject(
            parsing: response.attestationObject, inferringDataFlags: response.infersDataFlags)
        let flags = object.authenticatorData.flags
        try check(
            object.authenticatorData, requiringPresence: requiringPresence, userVerification: userVerification,
            checks: checks)
        try policy.checkDeviceBinding(backupEligible: flags.contains(.backupEligible), checks: checks)

        let id = try CredentialID(object.credential.id)
        try checks.require(
            (response.credentialID ?? id) == id, else: .credentialIDMismatch,
            "The response's id is not the one in the authenticator data.",
            expected: id.base64URL, received: response.credentialID?.base64URL)

        let publicKey = try CredentialPublicKey(cose: object.credential.publicKey)
        try checks.require(
            policy.algorithms.contains(publicKey.algorithm), else: .algorithmNotAllowed,
            "The credential uses an algorithm that was not offered.",
            expected: policy.algorithms.map(\.name).joined(separator: ", "), received: publicKey.algorithm.name)

        let verifier = StatementVerifier(
            data: object.authenticatorData, credential: object.credential, publicKey: publicKey,
            clientDataHash: SHA256.hash(response.clientDataJSON), time: time, checks: checks)
        let attestations = try verifier.verify(format: object.format, statement: object.statement)
        let assessment = try policy.assess(attestations, claiming: object.credential.aaguid, at: time, checks: checks)
        // Last, because it is the costliest step.
        try publicKey.validate(checks: checks)

        return VerifiedRegistration(
            credentialID: id, publicKey: publicKey, signCount: object.authenticatorData.signCount,
            userVerified: flags.contains(.userVerified), backupEligible: flags.contains(.backupEligible),
            backedUp: flags.contains(.backedUp), aaguid: object.credential.aaguid, format: object.format,
            trusted: assessment.isTrusted, attestationType: assessment.attestation.type,
            transports: response.transports, authenticatorName: assessment.authenticatorName,
            unframedOrigin: response.clientData.unframedOrigin)
    }
}

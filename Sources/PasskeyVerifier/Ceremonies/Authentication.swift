import LatchkeyCrypto

/// A sign-in that passed every check. The session belongs to the account that owns ``credentialID``.
public struct VerifiedAuthentication: Sendable {
    /// The credential that signed.
    public let credentialID: CredentialID
    /// As received. Store it only if it is higher than the stored one.
    public let signCount: UInt32
    /// Whether a PIN or biometrics were checked.
    public let userVerified: Bool
    /// Whether the key may be synced. Some password managers change this after registration, so store it.
    public let backupEligible: Bool
    /// Whether it is synced now.
    public let backedUp: Bool
    /// Whether a synced passkey's counter failed to rise. Its copies count apart, so this is only worth a note.
    public let counterRegressed: Bool
    /// The origin that was signed, unless the ceremony ran in a frame of another.
    package let unframedOrigin: String?
}

extension RelyingParty {
    /// Verifies a sign-in by §7.2. Pass what the ceremony asked for when it began.
    ///
    /// The caller spends the challenge and, if the ceremony named a user, makes sure that they own `credential`.
    public func verifyAuthentication(
        _ response: AuthenticationResponse, challenge: Challenge, credential: CredentialRecord,
        userVerification: UserVerification = .required, policy: AuthenticatorPolicy = .init()
    ) throws(VerificationError) -> VerifiedAuthentication {
        try verifyAuthentication(
            response, challenge: challenge, credential: credential, userVerification: userVerification, policy: policy,
            checks: Checklist())
    }

    package func verifyAuthentication(
        _ response: AuthenticationResponse, challenge: Challenge, credential: CredentialRecord,
        userVerification: UserVerification, policy: AuthenticatorPolicy, checks: Checklist
    ) throws(VerificationError) -> VerifiedAuthentication {
        try checks.require(
            response.credentialID == credential.id, else: .credentialIDMismatch,
            "The response is from another credential.",
            expected: credential.id.base64URL, received: response.credentialID.base64URL)
        if let handle = response.userHandle {
            try checks.require(
                credential.userHandles.contains(handle), else: .userHandleMismatch,
                "The user handle is not that of the passkey's owner.")
        }
        try check(response.clientData, type: "webauthn.get", challenge: challenge, checks: checks)

        let data = try AuthenticatorData(parsing: response.authenticatorData)
        try check(data, userVerification: userVerification, checks: checks)
        try checks.require(
            credential.publicKey.verifies(response.signature, of: data.bytes + SHA256.hash(response.clientDataJSON)),
            else: .badSignature, "The signature is not valid for this passkey.")

        // These follow the signature, so that a stranger cannot raise an alarm about someone else's key.
        let backupEligible = data.flags.contains(.backupEligible)
        let wasSynced = credential.backupEligible ?? backupEligible
        try policy.checkDeviceBinding(backupEligible: backupEligible || wasSynced, checks: checks)
        let regressed = credential.signCount > 0 && data.signCount <= credential.signCount
        try checks.require(
            !regressed || wasSynced, else: .counterRegressed,
            "The signature counter did not rise, so the key may have been cloned.",
            expected: "more than \(credential.signCount)", received: String(data.signCount))

        return VerifiedAuthentication(
            credentialID: credential.id, signCount: data.signCount, userVerified: data.flags.contains(.userVerified),
            backupEligible: backupEligible, backedUp: data.flags.contains(.backedUp), counterRegressed: regressed,
            unframedOrigin: response.clientData.unframedOrigin)
    }
}

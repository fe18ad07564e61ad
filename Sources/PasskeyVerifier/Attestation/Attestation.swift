import LatchkeyCrypto

/// Who vouches for an authenticator (§6.5.3).
public enum AttestationType: String, Sendable {
    /// Nobody.
    case none
    /// Only the credential's own key.
    case selfSigned = "self"
    /// A certificate that a batch of authenticators shares. `packed` and `fido-u2f` chains always count as this.
    case basic
    /// An authority that certified one of a TPM's attestation keys.
    case attestationCA = "attca"
    /// An authority that issues a certificate for each credential.
    case anonymizationCA = "anonca"
}

/// §8. Identifiers are case-sensitive.
enum AttestationFormat: String, CaseIterable {
    case none
    case packed
    case tpm
    case androidKey = "android-key"
    case androidSafetyNet = "android-safetynet"
    case apple
    case fidoU2F = "fido-u2f"
    case compound
}

/// What a valid statement shows. Whether to believe it is the policy's question.
struct Attestation {
    let type: AttestationType
    let chain: CertificateChain?
    /// The model that the statement's signature or certificate covers. A U2F statement may cover none.
    let aaguid: AAGUID?
    /// What the statement itself gives as a reason not to trust it.
    var doubt: String? = nil
}

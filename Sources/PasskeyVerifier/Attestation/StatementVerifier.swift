import LatchkeyCrypto

#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// Runs the verification procedures of WebAuthn Level 3 §8. Each format extends it in a file of its own.
struct StatementVerifier {
    private static let compoundLengths: ClosedRange<Int> = 2...4

    let data: AuthenticatorData
    let credential: AuthenticatorData.AttestedCredential
    let publicKey: CredentialPublicKey
    let clientDataHash: [UInt8]
    let time: Date
    let checks: Checklist

    /// What most formats sign or hash: `attToBeSigned`.
    var signedBytes: [UInt8] { data.bytes + clientDataHash }

    /// One attestation, or several for a compound statement.
    func verify(format name: String, statement: CBOR) throws(VerificationError) -> [Attestation] {
        switch AttestationFormat(rawValue: name) {
        case .none?: [try verifyNone(statement)]
        case .packed: [try verifyPacked(Statement(statement))]
        case .tpm: [try verifyTPM(Statement(statement))]
        case .androidKey: [try verifyAndroidKey(Statement(statement))]
        case .androidSafetyNet: [try verifySafetyNet(Statement(statement))]
        case .apple: [try verifyApple(Statement(statement))]
        case .fidoU2F: [try verifyU2F(Statement(statement))]
        case .compound: try verifyCompound(statement)
        case nil:
            throw VerificationError(
                .unsupportedFormat, "The attestation format is not supported.",
                expected: AttestationFormat.allCases.map(\.rawValue).joined(separator: ", "), received: name)
        }
    }

    /// §8.7.
    private func verifyNone(_ statement: CBOR) throws(VerificationError) -> Attestation {
        guard statement == .map([]) else { throw Part.statement.malformed("format none must have an empty map") }
        return Attestation(type: .none, chain: nil, aaguid: credential.aaguid)
    }

    /// §8.9 leaves it to the relying party how many must be valid. Here all must.
    private func verifyCompound(_ statement: CBOR) throws(VerificationError) -> [Attestation] {
        guard let items = statement.array, Self.compoundLengths.contains(items.count) else {
            throw Part.statement.malformed("a compound statement must be a list of 2 to 4 others")
        }
        var attestations: [Attestation] = []
        for item in items {
            guard let format = item["fmt"]?.text, format != AttestationFormat.compound.rawValue,
                let inner = item["attStmt"]
            else { throw Part.statement.malformed("each part needs attStmt and a fmt other than compound") }
            attestations += try verify(format: format, statement: inner)
        }
        return attestations
    }
}

/// The steps that several formats share.
extension StatementVerifier {
    /// The certificate's key, once it is known to suit the algorithm.
    func signingKey(of certificate: Certificate, for algorithm: COSEAlgorithm) throws(VerificationError) -> PublicKey {
        guard let key = certificate.publicKey, algorithm.suitsCertificate(key.material) else {
            throw VerificationError(
                .attestationAlgorithmMismatch, "The attestation certificate's key does not suit the algorithm.",
                expected: "a key for \(algorithm.name)")
        }
        return key
    }

    func requireSignature(_ isValid: Bool) throws(VerificationError) {
        try checks.require(isValid, else: .badAttestationSignature, "The attestation signature is not valid.")
    }

    /// Checks `sig` over ``signedBytes`` with `alg` and the first certificate of `x5c`.
    func verifyCertifiedSignature(of statement: Statement) throws(VerificationError) -> CertificateChain {
        let (algorithm, signature, chain) = try (statement.algorithm(), statement.bytes("sig"), statement.chain())
        let key = try signingKey(of: chain.leaf, for: algorithm)
        try requireSignature(algorithm.verifies(signature, of: signedBytes, by: key))
        return chain
    }

    func requireCredentialKey(_ attested: KeyMaterial?) throws(VerificationError) {
        try checks.require(
            attested == publicKey.key.material, else: .attestedKeyMismatch,
            "The attestation is for another key than the credential's.")
    }

    func requireNonce(_ nonce: [UInt8]?, toBe expected: [UInt8]) throws(VerificationError) {
        try checks.require(
            nonce == expected, else: .attestationNonceMismatch, "The attestation was made for other data.")
    }

    /// What §8.2.1 and §8.3.1 both ask of a certificate.
    func checkEndEntity(_ certificate: Certificate) throws(VerificationError) {
        try checks.require(
            certificate.version == 3, else: .certificateVersion, "The attestation certificate is not X.509 version 3.",
            expected: "3", received: String(certificate.version))
        try checks.require(
            !certificate.isAuthority, else: .certificateIsAuthority,
            "The attestation certificate is that of a certificate authority.")
        guard certificate[extension: OID.fidoAAGUID] != nil else { return }
        try checks.require(
            certificate.aaguid == credential.aaguid, else: .certificateAAGUIDMismatch,
            "The attestation certificate is for another model of authenticator.",
            expected: credential.aaguid.description, received: certificate.aaguid?.description)
    }
}

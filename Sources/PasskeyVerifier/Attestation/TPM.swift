import LatchkeyCrypto

extension StatementVerifier {
    /// §8.3.
    func verifyTPM(_ statement: Statement) throws(VerificationError) -> Attestation {
        let version = try statement.text("ver")
        try checks.require(
            version == "2.0", else: .tpmVersion, "The TPM's version is not supported.", expected: "2.0",
            received: version)
        let (algorithm, chain) = try (statement.algorithm(allowingSHA1: true), statement.chain())
        let (signature, certInfo) = try (statement.bytes("sig"), statement.bytes("certInfo"))
        let area = try TPMPublicArea(parsing: statement.bytes("pubArea"))
        try requireCredentialKey(area.key)
        try checkTPMCertificate(chain.leaf)

        // The specification asks for a TPMT_SIGNATURE, but Windows and the specification's own example send it bare.
        let key = try signingKey(of: chain.leaf, for: algorithm)
        let readings = [signature, TPMSignature.unwrap(signature, scheme: algorithm.scheme)].compactMap { $0 }
        try requireSignature(readings.contains { algorithm.verifies($0, of: certInfo, by: key) })

        guard let digest = algorithm.scheme.digest else {
            throw VerificationError(.unsupportedAlgorithm, "A TPM does not sign with EdDSA.", received: algorithm.name)
        }
        let attest = try TPMAttest(parsing: certInfo)
        try checks.require(attest.isGeneratedByTPM, else: .tpmNotGenerated, "The TPM did not generate certInfo.")
        try checks.require(attest.certifiedName != nil, else: .tpmNotCertification, "certInfo does not certify a key.")
        try requireNonce(attest.extraData, toBe: digest.hash(signedBytes))
        try checks.require(
            attest.certifiedName == area.name, else: .tpmNameMismatch, "certInfo certifies another key than pubArea.")
        return Attestation(type: .attestationCA, chain: chain, aaguid: credential.aaguid)
    }

    /// §8.3.1. The manufacturer is not looked up in a list: the root decides whom to believe.
    private func checkTPMCertificate(_ certificate: Certificate) throws(VerificationError) {
        try checkEndEntity(certificate)
        try checks.require(
            certificate.subject.isEmpty, else: .certificateSubject, "The TPM certificate's subject is not empty.",
            expected: "(empty)", received: certificate.subject.summary)
        let names = certificate.alternativeNameAttributes
        try checks.require(
            [OID.tpmManufacturer, OID.tpmModel, OID.tpmVersion].allSatisfy { names[oid: $0] != nil },
            else: .certificateAlternativeName,
            "The TPM certificate does not name the manufacturer, model and version.", received: names.summary)
        try checks.require(
            certificate.extendedKeyUsages.contains(OID.tpmAttestationKey), else: .certificateKeyUsage,
            "The TPM certificate is not for an attestation key.", expected: OID.tpmAttestationKey,
            received: certificate.extendedKeyUsages.joined(separator: ", "))
    }
}

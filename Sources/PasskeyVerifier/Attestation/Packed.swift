import LatchkeyCrypto

extension StatementVerifier {
    /// §8.2.
    func verifyPacked(_ statement: Statement) throws(VerificationError) -> Attestation {
        guard statement.has("x5c") else { return try verifySelfAttestation(statement) }
        let chain = try verifyCertifiedSignature(of: statement)
        try checkPackedCertificate(chain.leaf)
        return Attestation(
            type: .basic, chain: chain, aaguid: credential.aaguid, doubt: chain.leaf.doubtAsBatchCertificate)
    }

    private func verifySelfAttestation(_ statement: Statement) throws(VerificationError) -> Attestation {
        guard !statement.has("ecdaaKeyId") else {
            throw VerificationError(.unsupportedFormat, "ECDAA attestation was withdrawn from WebAuthn.")
        }
        let algorithm = try statement.algorithm()
        try checks.require(
            algorithm == publicKey.algorithm, else: .attestationAlgorithmMismatch,
            "Self attestation must use the credential's algorithm.",
            expected: publicKey.algorithm.name, received: algorithm.name)
        try requireSignature(publicKey.verifies(statement.bytes("sig"), of: signedBytes))
        return Attestation(type: .selfSigned, chain: nil, aaguid: credential.aaguid)
    }

    /// §8.2.1 and §8.2.2. String types are not checked: vendors mix PrintableString and UTF8String.
    private func checkPackedCertificate(_ certificate: Certificate) throws(VerificationError) {
        try checkEndEntity(certificate)
        let (subject, unit) = (certificate.subject, "Authenticator Attestation")
        let namesVendor = subject[oid: OID.country]?.utf8.count == 2 && subject[oid: OID.organization] != nil
        try checks.require(
            namesVendor && subject[oid: OID.organizationalUnit] == unit && subject[oid: OID.commonName] != nil,
            else: .certificateSubject, "The attestation certificate's subject is not that of an authenticator.",
            expected: "a two-letter C, an O, OU=\(unit) and a CN", received: subject.summary)
        let critical = [OID.fidoAAGUID, OID.fidoFirmwareVersion, OID.fidoSerialNumber].first {
            certificate[extension: $0]?.isCritical == true
        }
        try checks.require(
            critical == nil, else: .certificateExtensionCritical,
            "The attestation certificate marks a FIDO extension as critical.", received: critical)
    }
}

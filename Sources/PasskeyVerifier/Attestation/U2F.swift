import LatchkeyCrypto

extension StatementVerifier {
    /// §8.6.
    func verifyU2F(_ statement: Statement) throws(VerificationError) -> Attestation {
        let (signature, chain) = try (statement.bytes("sig"), statement.chain())
        guard chain.intermediates.isEmpty else { throw Part.statement.malformed("x5c must hold just one certificate") }
        let key = try signingKey(of: chain.leaf, for: .esp256)
        guard case .ellipticCurve(.p256, let x, let y) = publicKey.key.material else {
            throw VerificationError(
                .attestationAlgorithmMismatch, "A U2F credential must be a P-256 key.",
                expected: COSEAlgorithm.es256.name, received: publicKey.algorithm.name)
        }
        let registration: [[UInt8]] = [[0], data.rpIDHash, clientDataHash, credential.id, [4], x, y]
        try requireSignature(COSEAlgorithm.es256.verifies(signature, of: Array(registration.joined()), by: key))
        // The signature leaves out the authenticator data's AAGUID, so only the certificate can name the model.
        return Attestation(
            type: .basic, chain: chain, aaguid: chain.leaf.aaguid, doubt: chain.leaf.doubtAsBatchCertificate)
    }
}

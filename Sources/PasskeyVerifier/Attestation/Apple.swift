import LatchkeyCrypto

extension StatementVerifier {
    /// §8.8. There is no signature: Apple issues a certificate for this key and this nonce.
    func verifyApple(_ statement: Statement) throws(VerificationError) -> Attestation {
        let chain = try statement.chain()
        let fields = chain.leaf.decodedExtension(OID.appleNonce)?.children(of: .sequence) ?? []
        let nonce = fields.compactMap { $0.children(of: .explicit(1)) }.first?.first?.octets
        try requireNonce(nonce, toBe: SHA256.hash(signedBytes))
        try requireCredentialKey(chain.leaf.publicKey?.material)
        return Attestation(type: .anonymizationCA, chain: chain, aaguid: credential.aaguid)
    }
}

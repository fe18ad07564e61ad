import LatchkeyCrypto

/// A credential's public key, loaded and ready to verify. Store ``cose``.
public struct CredentialPublicKey: Sendable, Equatable {
    /// The COSE key, as the authenticator encoded it.
    public let cose: [UInt8]
    /// The one algorithm that the key signs with.
    public let algorithm: COSEAlgorithm
    let key: PublicKey

    /// Loads a stored key. This is cheap enough to do at every sign-in.
    public init(cose: [UInt8]) throws(VerificationError) {
        let map = try CBOR(decoding: cose, of: .publicKey)
        let algorithm = try COSEKey.algorithm(of: map)
        guard let material = try COSEKey.material(of: map), algorithm.suitsCredential(material) else {
            throw VerificationError(
                .invalidPublicKey, "The public key's type, curve or size does not suit its algorithm.")
        }
        guard let key = PublicKey(material) else {
            throw VerificationError(.invalidPublicKey, "The public key is not a point on its curve.")
        }
        self.cose = cose
        self.algorithm = algorithm
        self.key = key
    }

    /// Takes the first CBOR item, since some servers stored the extension data that followed the key.
    package init(coseWithTrailingBytes bytes: [UInt8]) throws(VerificationError) {
        var reader = ByteReader(bytes, of: .publicKey)
        try self.init(cose: reader.coseKey())
    }

    /// Converts a `PUBLIC KEY` block. It names no algorithm, so the default is the usual one for its type of key.
    package init(pem: String, algorithm: COSEAlgorithm? = nil) throws(VerificationError) {
        guard let material = PublicKey(pem: pem)?.material,
            let algorithm = algorithm ?? COSEAlgorithm.allCases.first(where: { $0.suitsCredential(material) })
        else { throw Part.publicKey.malformed("it is not a PEM public key of a supported type and size") }
        try self.init(cose: COSEKey.map(of: material, algorithm: algorithm).encoded)
    }

    /// The costly check that a key gets once, before it is stored.
    package func validate(checks: Checklist = Checklist()) throws(VerificationError) {
        try checks.require(key.isSound, else: .invalidPublicKey, "The public key's numbers do not make a sound key.")
    }

    func verifies(_ signature: [UInt8], of message: [UInt8]) -> Bool {
        algorithm.verifies(signature, of: message, by: key)
    }

    /// Keys are equal when their encodings are.
    public static func == (first: Self, second: Self) -> Bool { first.cose == second.cose }
}

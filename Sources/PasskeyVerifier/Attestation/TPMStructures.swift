import LatchkeyCrypto

/// `TPM_ALG_ID` values, from TPM 2.0 Part 2 §6.3.
private enum TPMAlgorithm {
    static let rsa: UInt16 = 0x01
    static let null: UInt16 = 0x10
    static let rsaSSA: UInt16 = 0x14
    static let rsaES: UInt16 = 0x15
    static let rsaPSS: UInt16 = 0x16
    static let ecdsa: UInt16 = 0x18
    static let ecdaa: UInt16 = 0x1a
    static let ecc: UInt16 = 0x23

    static let digests: [UInt16: Digest] = [0x04: .sha1, 0x0b: .sha256, 0x0c: .sha384, 0x0d: .sha512]
    static let curves: [UInt16: KeyMaterial.Curve] = [0x03: .p256, 0x04: .p384, 0x05: .p521]
}

/// `TPMT_PUBLIC` (Part 2 §12.2.4): a key as the TPM describes it.
package struct TPMPublicArea {
    /// Nil for a curve or size that no credential can have.
    let key: KeyMaterial?
    /// What the TPM calls the key (Part 1 §16): the number of a digest, then that digest of the whole structure.
    let name: [UInt8]

    package init(parsing bytes: [UInt8]) throws(VerificationError) {
        var reader = ByteReader(bytes, of: .statement)
        let (type, nameAlgorithm) = try (reader.integer(UInt16.self), reader.integer(UInt16.self))
        guard let digest = TPMAlgorithm.digests[nameAlgorithm] else {
            throw Part.statement.malformed("pubArea has an unknown nameAlg")
        }
        name = nameAlgorithm.bigEndianBytes + digest.hash(bytes)
        _ = try (objectAttributes: reader.bytes(4), authPolicy: reader.sizedBytes())
        if try reader.integer(UInt16.self) != TPMAlgorithm.null {
            _ = try (keyBits: reader.bytes(2), mode: reader.bytes(2))
        }
        try Self.skipScheme(&reader)
        switch type {
        case TPMAlgorithm.rsa: key = try Self.rsaKey(&reader)
        case TPMAlgorithm.ecc: key = try Self.ellipticCurveKey(&reader)
        default: throw Part.statement.malformed("pubArea is neither an RSA nor an ECC key")
        }
        try reader.finish()
    }

    private static func rsaKey(_ reader: inout ByteReader) throws(VerificationError) -> KeyMaterial? {
        let (keyBits, exponent) = try (reader.integer(UInt16.self), reader.integer(UInt32.self))
        let modulus = try reader.sizedBytes()
        guard (Int(keyBits) + 7) / 8 == modulus.count else { return nil }
        // Zero stands for the default exponent.
        return KeyMaterial(modulus: modulus, exponent: (exponent == 0 ? 65537 : exponent).bigEndianBytes)
    }

    private static func ellipticCurveKey(_ reader: inout ByteReader) throws(VerificationError) -> KeyMaterial? {
        let curve = TPMAlgorithm.curves[try reader.integer(UInt16.self)]
        try skipScheme(&reader)
        let (x, y) = try (reader.sizedBytes(), reader.sizedBytes())
        return curve.flatMap { KeyMaterial(curve: $0, x: x, y: y) }
    }

    /// A scheme is a selector, then details whose length depends on it: mostly the number of a digest.
    private static func skipScheme(_ reader: inout ByteReader) throws(VerificationError) {
        switch try reader.integer(UInt16.self) {
        case TPMAlgorithm.null, TPMAlgorithm.rsaES: break
        case TPMAlgorithm.ecdaa: _ = try reader.bytes(4)
        default: _ = try reader.bytes(2)
        }
    }
}

/// `TPMS_ATTEST` (Part 2 §10.12.8): what the TPM signed.
package struct TPMAttest {
    private static let generatedValue: UInt32 = 0xff54_4347
    private static let certifyType: UInt16 = 0x8017

    let isGeneratedByTPM: Bool
    let extraData: [UInt8]
    /// Nil if the structure attests something other than a key.
    package let certifiedName: [UInt8]?

    package init(parsing bytes: [UInt8]) throws(VerificationError) {
        var reader = ByteReader(bytes, of: .statement)
        isGeneratedByTPM = try reader.integer(UInt32.self) == Self.generatedValue
        let (type, _) = try (reader.integer(UInt16.self), qualifiedSigner: reader.sizedBytes())
        extraData = try reader.sizedBytes()
        _ = try (clockInfo: reader.bytes(17), firmwareVersion: reader.bytes(8))
        guard type == Self.certifyType else {
            certifiedName = nil
            return
        }
        (certifiedName, _) = try (reader.sizedBytes(), qualifiedName: reader.sizedBytes())
        try reader.finish()
    }
}

/// `TPMT_SIGNATURE` (Part 2 §11.3.4).
package enum TPMSignature {
    /// The signature inside, in WebAuthn's usual form. Nil unless the bytes are such a structure for this scheme.
    package static func unwrap(_ bytes: [UInt8], scheme: SignatureScheme) -> [UInt8]? {
        var reader = ByteReader(bytes, of: .statement)
        guard let algorithm = try? reader.integer(UInt16.self), let digest = try? reader.integer(UInt16.self),
            TPMAlgorithm.digests[digest] == scheme.digest, let first = try? reader.sizedBytes()
        else { return nil }
        switch (algorithm, scheme) {
        case (TPMAlgorithm.rsaSSA, .rsaPKCS1), (TPMAlgorithm.rsaPSS, .rsaPSS):
            return reader.isAtEnd ? first : nil
        case (TPMAlgorithm.ecdsa, .ecdsa):
            guard let second = try? reader.sizedBytes(), reader.isAtEnd else { return nil }
            return ECDSASignature.encode(r: first, s: second)
        default:
            return nil
        }
    }
}

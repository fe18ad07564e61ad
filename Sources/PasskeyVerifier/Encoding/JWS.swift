import LatchkeyCrypto
import LatchkeyWire

/// An RFC 7515 signed message in compact form that carries its certificates, as SafetyNet and FIDO metadata do.
package struct JWS {
    package let chain: CertificateChain
    package let payload: JSON
    private let algorithm: COSEAlgorithm
    private let signedBytes: [UInt8]
    private let signature: [UInt8]

    /// Nil if it cannot be decoded, names no supported algorithm, or demands an extension (`crit`).
    package init?(_ bytes: [UInt8]) {
        let texts = bytes.split(separator: UInt8(ascii: "."), maxSplits: 3, omittingEmptySubsequences: false)
        let parts = texts.compactMap { Base64.decode(String(decoding: $0, as: UTF8.self)) }
        guard texts.count == 3, parts.count == 3,
            let header = try? JSON(parsing: parts[0]), header["crit"] == nil,
            let algorithm = header["alg"]?.string.flatMap(COSEAlgorithm.init(name:)), algorithm != .rs1,
            let certificates = header["x5c"]?.array,
            let chain = CertificateChain(der: certificates.map { $0.string.flatMap(Base64.decode) ?? [] }),
            let payload = try? JSON(parsing: parts[1], loneSurrogates: .replace)
        else { return nil }
        self.chain = chain
        self.payload = payload
        self.algorithm = algorithm
        signedBytes = Array(bytes[..<texts[1].endIndex])
        signature = parts[2]
    }

    /// Whether the first certificate's key signed the message. That says nothing of who holds the key.
    var isSignedByLeaf: Bool {
        guard let key = chain.leaf.publicKey else { return false }
        guard case .ellipticCurve(let curve, _, _) = key.material else {
            return algorithm.verifies(signature, of: signedBytes, by: key)
        }
        // JWS writes the two numbers side by side, where WebAuthn uses DER.
        let half = curve.coordinateLength
        guard signature.count == 2 * half else { return false }
        let der = ECDSASignature.encode(r: Array(signature[..<half]), s: Array(signature[half...]))
        return algorithm.verifies(der, of: signedBytes, by: key)
    }
}

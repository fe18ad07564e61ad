import LatchkeyCrypto

/// Reads the members of an attestation statement. Unknown ones are ignored: early Apple devices sent an extra `alg`.
struct Statement {
    private let map: CBOR

    init(_ map: CBOR) throws(VerificationError) {
        guard map.entries != nil else { throw Part.statement.malformed("it is not a map") }
        self.map = map
    }

    func has(_ name: String) -> Bool { map[name] != nil }

    func bytes(_ name: String) throws(VerificationError) -> [UInt8] {
        guard let bytes = map[name]?.bytes else { throw Part.statement.malformed("\(name) is missing or not bytes") }
        return bytes
    }

    func text(_ name: String) throws(VerificationError) -> String {
        guard let text = map[name]?.text else { throw Part.statement.malformed("\(name) is missing or not text") }
        return text
    }

    func algorithm(allowingSHA1: Bool = false) throws(VerificationError) -> COSEAlgorithm {
        guard let number = map["alg"]?.integer else { throw Part.statement.malformed("alg is missing or not a number") }
        guard let algorithm = COSEAlgorithm(rawValue: number), algorithm != .rs1 || allowingSHA1 else {
            throw VerificationError(
                .unsupportedAlgorithm, "The attestation's algorithm is not supported.", received: String(number))
        }
        return algorithm
    }

    func chain() throws(VerificationError) -> CertificateChain {
        let certificates = map["x5c"]?.array?.map { Self.repairingSignature(of: $0.bytes ?? []) }
        guard let chain = certificates.flatMap(CertificateChain.init) else {
            throw Part.statement.malformed("x5c must hold 1 to \(CertificateChain.maximumLength) X.509 certificates")
        }
        return chain
    }

    /// Early YubiKeys' certificates say that their signature ends in unused bits, and then no chain can be built.
    /// That count is outside what the issuer signed, and is zero for every real signature.
    private static func repairingSignature(of certificate: [UInt8]) -> [UInt8] {
        guard let signature = DER(decoding: certificate)?.children(of: .sequence)?.last?.content,
            let unusedBits = signature.first, (1...7).contains(unusedBits)
        else { return certificate }
        return certificate.dropLast(signature.count) + [0] + signature.dropFirst()
    }
}

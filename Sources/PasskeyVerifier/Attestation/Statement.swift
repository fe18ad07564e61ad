import Cryptography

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
        guard let items = map["x5c"]?.array, let chain = CertificateChain(der: items.map { $0.bytes ?? [] }) else {
            throw Part.statement.malformed("x5c must hold 1 to \(CertificateChain.maximumLength) X.509 certificates")
        }
        return chain
    }
}

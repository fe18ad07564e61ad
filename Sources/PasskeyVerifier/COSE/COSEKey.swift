import LatchkeyCrypto

/// Translates between a key's numbers and its COSE map (RFC 9052 §7, RFC 9053 §7, RFC 8230 §4).
package enum COSEKey {
    private enum Label {
        static let type: Int = 1
        static let algorithm: Int = 3
        static let curve: Int = -1
        static let x: Int = -2
        static let y: Int = -3
        static let modulus: Int = -1
        static let exponent: Int = -2
    }

    private enum KeyType: Int {
        case octetKeyPair = 1
        case ellipticCurve = 2
        case rsa = 3
    }

    static func algorithm(of map: CBOR) throws(VerificationError) -> COSEAlgorithm {
        guard let number = map[Label.algorithm]?.integer else { throw Part.publicKey.malformed("it has no algorithm") }
        guard let algorithm = COSEAlgorithm(rawValue: number), algorithm != .rs1 else {
            throw VerificationError(
                .unsupportedAlgorithm, "The credential's algorithm is not supported.", received: String(number))
        }
        return algorithm
    }

    /// Nil for a type, curve or size that is not supported.
    static func material(of map: CBOR) throws(VerificationError) -> KeyMaterial? {
        func bytes(_ label: Int) throws(VerificationError) -> [UInt8] {
            guard let bytes = map[label]?.bytes else { throw Part.publicKey.malformed("\(label) is no byte string") }
            return bytes
        }
        let curveNumber = map[Label.curve]?.integer
        switch map[Label.type]?.integer.flatMap(KeyType.init) {
        case .ellipticCurve:
            guard let curve = KeyMaterial.Curve.allCases.first(where: { number(of: $0) == curveNumber }) else {
                return nil
            }
            return KeyMaterial(curve: curve, x: try bytes(Label.x), y: try bytes(Label.y))
        case .octetKeyPair:
            guard let curve = KeyMaterial.EdwardsCurve.allCases.first(where: { number(of: $0) == curveNumber }) else {
                return nil
            }
            return .edwards(curve, point: try bytes(Label.x))
        case .rsa:
            return KeyMaterial(modulus: try bytes(Label.modulus), exponent: try bytes(Label.exponent))
        case nil:
            return nil
        }
    }

    /// In CTAP2's canonical order.
    package static func map(of material: KeyMaterial, algorithm: COSEAlgorithm) -> CBOR {
        func map(_ type: KeyType, _ parameters: KeyValuePairs<Int, CBOR>) -> CBOR {
            let common: [(Int, CBOR)] = [
                (Label.type, .integer(type.rawValue)), (Label.algorithm, .integer(algorithm.rawValue)),
            ]
            return .map((common + parameters.map { ($0, $1) }).map { CBOR.Entry(.integer($0), $1) })
        }
        return switch material {
        case .ellipticCurve(let curve, let x, let y):
            map(.ellipticCurve, [Label.curve: .integer(number(of: curve)), Label.x: .bytes(x), Label.y: .bytes(y)])
        case .edwards(let curve, let point):
            map(.octetKeyPair, [Label.curve: .integer(number(of: curve)), Label.x: .bytes(point)])
        case .rsa(let modulus, let exponent):
            map(.rsa, [Label.modulus: .bytes(modulus), Label.exponent: .bytes(exponent)])
        }
    }

    private static func number(of curve: KeyMaterial.Curve) -> Int {
        switch curve {
        case .p256: 1
        case .p384: 2
        case .p521: 3
        }
    }

    private static func number(of curve: KeyMaterial.EdwardsCurve) -> Int {
        switch curve {
        case .ed25519: 6
        case .ed448: 7
        }
    }
}

extension ByteReader {
    /// Firefox 117 wrote a security key's Ed25519 key with names for numbers, in a map that counts three of its four
    /// entries: `{1: "OKP", 3: -8, -1: "Ed25519"} -2: x`. It wrote `x` as an array of 32 integers.
    private static let firefoxEd25519Prefix: [UInt8] =
        Array([[0xa3, 0x01], CBOR.text("OKP").encoded, [0x03, 0x27, 0x20], CBOR.text("Ed25519").encoded].joined())
        + [0x21]

    /// The next item, which should be a COSE key, as it was encoded. Only Firefox's broken form is rewritten.
    mutating func coseKey() throws(VerificationError) -> [UInt8] {
        if rest.starts(with: Self.firefoxEd25519Prefix) {
            _ = try bytes(Self.firefoxEd25519Prefix.count)
            return COSEKey.map(of: .edwards(.ed25519, point: try firefoxPoint()), algorithm: .edDSA).encoded
        }
        let start = rest
        _ = try cbor()
        return bytesRead(since: start)
    }

    private mutating func firefoxPoint() throws(VerificationError) -> [UInt8] {
        let x = try cbor()
        let point = x.bytes.map { $0.map(Optional.some) } ?? x.array?.map { $0.integer.flatMap(UInt8.init(exactly:)) }
        guard let point, point.count == 32, !point.contains(nil) else {
            throw Part.publicKey.malformed("its point is not 32 bytes")
        }
        return point.compactMap(\.self)
    }
}

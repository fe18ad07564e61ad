/// The numbers of a public key, in one spelling, so that equal keys compare equal.
package enum KeyMaterial: Sendable, Equatable {
    /// Big-endian coordinates, each as long as the curve's field.
    case ellipticCurve(Curve, x: [UInt8], y: [UInt8])
    case edwards(EdwardsCurve, point: [UInt8])
    /// Big-endian, without leading zeros.
    case rsa(modulus: [UInt8], exponent: [UInt8])

    package enum Curve: String, Sendable, CaseIterable {
        case p256 = "prime256v1"
        case p384 = "secp384r1"
        case p521 = "secp521r1"

        package var coordinateLength: Int {
            switch self {
            case .p256: 32
            case .p384: 48
            case .p521: 66
            }
        }
    }

    package enum EdwardsCurve: String, Sendable, CaseIterable {
        case ed25519 = "ED25519"
        case ed448 = "ED448"
    }

    /// 2,048 to 4,096 bits. Less is weak; more is used by no authenticator and lets a stranger buy a lot of CPU.
    private static let modulusLengths: ClosedRange<Int> = 256...512
    private static let exponentLengths: ClosedRange<Int> = 1...8

    /// Some authenticators drop leading zeros, and Java's big integers add one. Nil if a coordinate is too large.
    package init?(curve: Curve, x: [UInt8], y: [UInt8]) {
        let length = curve.coordinateLength
        guard (x.dropLast(length) + y.dropLast(length)).allSatisfy({ $0 == 0 }) else { return nil }
        func padded(_ bytes: [UInt8]) -> [UInt8] {
            bytes.count == length ? bytes : Array(([UInt8](repeating: 0, count: length) + bytes).suffix(length))
        }
        self = .ellipticCurve(curve, x: padded(x), y: padded(y))
    }

    /// Drops leading zeros. Nil if a size is out of bounds.
    package init?(modulus: [UInt8], exponent: [UInt8]) {
        let (modulus, exponent) = (Array(modulus.drop { $0 == 0 }), Array(exponent.drop { $0 == 0 }))
        guard Self.modulusLengths.contains(modulus.count), Self.exponentLengths.contains(exponent.count) else {
            return nil
        }
        self = .rsa(modulus: modulus, exponent: exponent)
    }
}

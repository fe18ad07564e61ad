internal import LatchkeyOpenSSL

extension KeyMaterial.EdwardsCurve {
    /// The curve a·x² + y² = 1 + d·x²·y² modulo a prime, with d as a fraction (RFC 8032 §5.1 and §5.2).
    private var equation: (prime: String, a: String, d: (numerator: String, denominator: String)) {
        let ones = { (count: Int) in String(repeating: "f", count: count) }
        return switch self {
        case .ed25519: ("0x7\(ones(61))ed", "-1", ("-121665", "121666"))
        case .ed448: ("0x\(ones(55))e\(ones(56))", "1", ("-39081", "1"))
        }
    }

    /// Whether the bytes are a point of the curve, and not one of the few of small order.
    ///
    /// OpenSSL loads any bytes as a key. Off the curve no signature ever verifies, and for a point of small order,
    /// such as all zeros, anyone can make one that does.
    func isSound(_ point: [UInt8]) -> Bool {
        var magnitude = Array(point.reversed())
        // The top bit is the sign of x, which does not matter here.
        if !magnitude.isEmpty { magnitude[0] &= 0x7f }
        guard let prime = BigNumber(text: equation.prime), let y = BigNumber(magnitude), let context = BN_CTX_new()
        else { return false }
        defer { BN_CTX_free(context) }

        func apply(_ operation: ModularOperation, _ first: BigNumber?, _ second: BigNumber?) -> BigNumber? {
            guard let first, let second, let result = BigNumber(owning: BN_new()) else { return nil }
            return operation(result.handle, first.handle, second.handle, prime.handle, context) == 1 ? result : nil
        }
        let (a, scale) = (BigNumber(text: equation.a), BigNumber(text: equation.d.denominator))
        let ySquared = apply(BN_mod_mul, y, y)
        // x² = u / v, which has a root other than zero exactly when u·v has.
        let u = apply(BN_mod_mul, scale, apply(BN_mod_sub, ySquared, BigNumber([1])))
        let dTerm = apply(BN_mod_mul, BigNumber(text: equation.d.numerator), ySquared)
        let v = apply(BN_mod_sub, dTerm, apply(BN_mod_mul, a, scale))
        // Doubling a point of order 8 gives y = 0, which happens when y² = a·x².
        guard let product = apply(BN_mod_mul, u, v),
            let doubledY = apply(BN_mod_sub, apply(BN_mod_mul, ySquared, v), apply(BN_mod_mul, a, u))
        else { return false }
        return BN_cmp(y.handle, prime.handle) < 0 && BN_kronecker(product.handle, prime.handle, context) == 1
            && BN_is_zero(y.handle) == 0 && BN_is_zero(doubledY.handle) == 0
    }
}

/// Takes the result, two operands, the modulus and a context.
private typealias ModularOperation = (OpaquePointer?, OpaquePointer?, OpaquePointer?, OpaquePointer?, OpaquePointer?) ->
    Int32

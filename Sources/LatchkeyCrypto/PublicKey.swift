internal import LatchkeyOpenSSL

/// A key that verifies signatures. It never changes once made, so threads may share it.
package final class PublicKey: @unchecked Sendable {
    /// Copying a key that has only its curve is much faster than building the curve again.
    private static let templates: [KeyMaterial.Curve: Shared] = Dictionary(
        uniqueKeysWithValues: KeyMaterial.Curve.allCases.map { curve in
            (curve, Shared(handle: build("EC") { $0.add(OSSL_PKEY_PARAM_GROUP_NAME, text: curve.rawValue) }))
        })

    let handle: OpaquePointer
    package let material: KeyMaterial

    /// Nil if OpenSSL will not load the numbers, as for a point that is off its curve.
    package init?(_ material: KeyMaterial) {
        guard let handle = clearingErrors({ Self.load(material) }) else { return nil }
        self.handle = handle
        self.material = material
    }

    /// Reads a `PUBLIC KEY` block.
    package convenience init?(pem: String) {
        let material = readingPEM(pem) { source -> KeyMaterial? in
            guard let key = PEM_read_bio_PUBKEY(source, nil, noPassword, nil) else { return nil }
            defer { EVP_PKEY_free(key) }
            return KeyMaterial(reading: key)
        }
        guard let material else { return nil }
        self.init(material)
    }

    deinit {
        if case .ellipticCurve(.p256, _, _) = material, SpareKeys.keep(handle) { return }
        EVP_PKEY_free(handle)
    }

    /// Whether the numbers make a sound key. This costs far more than a signature check.
    package var isSound: Bool {
        if case .edwards(let curve, let point) = material { return clearingErrors { curve.isSound(point) } }
        // These curves have prime order, so the full check's costly multiplication by it could find nothing more.
        if case .ellipticCurve = material { return withContext { EVP_PKEY_public_check_quick($0) == 1 } }
        return withContext { EVP_PKEY_public_check($0) == 1 }
    }

    func withContext(_ body: (OpaquePointer) -> Bool) -> Bool {
        // Once this object goes, its handle may be given another point, whoever still refers to it.
        defer { extendLifetime(self) }
        return clearingErrors {
            guard let context = EVP_PKEY_CTX_new_from_pkey(nil, handle, nil) else { return false }
            defer { EVP_PKEY_CTX_free(context) }
            return body(context)
        }
    }

    private static func load(_ material: KeyMaterial) -> OpaquePointer? {
        switch material {
        case .ellipticCurve(let curve, let x, let y):
            let spare = curve == .p256 ? SpareKeys.take() : nil
            guard let key = spare ?? templates[curve]?.handle.flatMap(EVP_PKEY_dup) else { return nil }
            let uncompressed: [UInt8] = [4] + x + y
            if EVP_PKEY_set1_encoded_public_key(key, uncompressed, uncompressed.count) == 1 { return key }
            EVP_PKEY_free(key)
            return nil
        case .edwards(let curve, let point):
            return EVP_PKEY_new_raw_public_key_ex(nil, curve.rawValue, nil, point, point.count)
        case .rsa(let modulus, let exponent):
            return build("RSA") {
                $0.add(OSSL_PKEY_PARAM_RSA_N, number: modulus)
                $0.add(OSSL_PKEY_PARAM_RSA_E, number: exponent)
            }
        }
    }

    private static func build(_ type: String, _ describe: (ParameterBuilder) -> Void) -> OpaquePointer? {
        guard let context = EVP_PKEY_CTX_new_from_name(nil, type, nil) else { return nil }
        defer { EVP_PKEY_CTX_free(context) }
        let builder = ParameterBuilder()
        describe(builder)
        var key: OpaquePointer?
        let isBuilt = builder.withParameters {
            EVP_PKEY_fromdata_init(context) == 1
                && EVP_PKEY_fromdata(context, &key, latchkey_public_key_selection, $0) == 1
        }
        return isBuilt ? key : nil
    }
}

extension KeyMaterial {
    /// The numbers of a key that OpenSSL decoded. Nil for a type, curve or size that is not supported.
    init?(reading key: OpaquePointer) {
        func number(_ name: String) -> [UInt8]? {
            var handle: OpaquePointer?
            return EVP_PKEY_get_bn_param(key, name, &handle) == 1 ? BigNumber(owning: handle)?.bytes : nil
        }
        var buffer = [UInt8](repeating: 0, count: 64)
        var length = buffer.count
        if let curve = EdwardsCurve.allCases.first(where: { EVP_PKEY_is_a(key, $0.rawValue) == 1 }) {
            guard EVP_PKEY_get_raw_public_key(key, &buffer, &length) == 1 else { return nil }
            self = .edwards(curve, point: Array(buffer[..<length]))
        } else if EVP_PKEY_is_a(key, "EC") == 1 {
            guard EVP_PKEY_get_group_name(key, &buffer, buffer.count, &length) == 1,
                let curve = Curve(rawValue: String(decoding: buffer[..<length], as: UTF8.self)),
                let x = number(OSSL_PKEY_PARAM_EC_PUB_X), let y = number(OSSL_PKEY_PARAM_EC_PUB_Y)
            else { return nil }
            self.init(curve: curve, x: x, y: y)
        } else {
            guard let modulus = number(OSSL_PKEY_PARAM_RSA_N), let exponent = number(OSSL_PKEY_PARAM_RSA_E) else {
                return nil
            }
            self.init(modulus: modulus, exponent: exponent)
        }
    }
}

import LatchkeyCrypto
import LatchkeyOpenSSL
import LatchkeyWire
import PasskeyVerifier

/// A new key pair for one algorithm. It never changes, so threads may share it.
package final class PrivateKey: @unchecked Sendable {
    package let algorithm: COSEAlgorithm
    /// The DER `SubjectPublicKeyInfo`.
    package let publicKeyInfo: [UInt8]
    private let handle: OpaquePointer?

    package init(_ algorithm: COSEAlgorithm = .es256, rsaBits: Int32 = 2048) {
        let type =
            switch algorithm.scheme {
            case .ecdsa: "EC"
            case .eddsa: algorithm == .ed448 ? "ED448" : "ED25519"
            case .rsaPKCS1, .rsaPSS: "RSA"
            }
        let context = EVP_PKEY_CTX_new_from_name(nil, type, nil)
        defer { EVP_PKEY_CTX_free(context) }
        succeed(EVP_PKEY_keygen_init(context))
        if type == "EC" { succeed(EVP_PKEY_CTX_set_group_name(context, algorithm.curve.rawValue)) }
        if type == "RSA" { succeed(EVP_PKEY_CTX_set_rsa_keygen_bits(context, rsaBits)) }
        var key: OpaquePointer?
        succeed(EVP_PKEY_generate(context, &key))

        var encoded: UnsafeMutablePointer<UInt8>?
        let length = i2d_PUBKEY(key, &encoded)
        defer { latchkey_free(encoded) }
        publicKeyInfo = Array(UnsafeBufferPointer(start: encoded, count: Int(length)))
        self.algorithm = algorithm
        handle = key
    }

    deinit { EVP_PKEY_free(handle) }

    package var material: KeyMaterial {
        let bits = Array(DER(decoding: publicKeyInfo)?.children(of: .sequence)?.last?.content.dropFirst() ?? [])
        switch algorithm.scheme {
        case .ecdsa:
            let length = algorithm.curve.coordinateLength
            return .ellipticCurve(algorithm.curve, x: Array(bits[1...length]), y: bits.suffix(length))
        case .eddsa:
            return .edwards(algorithm == .ed448 ? .ed448 : .ed25519, point: bits)
        case .rsaPKCS1, .rsaPSS:
            let numbers = DER(decoding: bits)?.children(of: .sequence)?.map { Array($0.content.drop { $0 == 0 }) }
            return .rsa(modulus: numbers?.first ?? [], exponent: numbers?.last ?? [])
        }
    }

    package var cose: CBOR { COSEKey.map(of: material, algorithm: algorithm) }
    package var publicPEM: String { pemBlock("PUBLIC KEY", publicKeyInfo) }

    /// In WebAuthn's form, which for ECDSA is DER.
    package func sign(_ message: [UInt8]) -> [UInt8] {
        let context = EVP_MD_CTX_new()
        defer { EVP_MD_CTX_free(context) }
        var keyContext: OpaquePointer?
        let digest = algorithm.scheme.digest.flatMap { EVP_get_digestbyname("\($0)") }
        succeed(EVP_DigestSignInit(context, &keyContext, digest, nil, handle))
        if case .rsaPSS = algorithm.scheme {
            succeed(EVP_PKEY_CTX_set_rsa_padding(keyContext, RSA_PKCS1_PSS_PADDING))
            succeed(EVP_PKEY_CTX_set_rsa_pss_saltlen(keyContext, RSA_PSS_SALTLEN_DIGEST))
        }
        var length = Int(EVP_PKEY_get_size(handle))
        var signature = [UInt8](repeating: 0, count: length)
        succeed(EVP_DigestSign(context, &signature, &length, message, message.count))
        return Array(signature[..<length])
    }
}

extension COSEAlgorithm {
    fileprivate var curve: KeyMaterial.Curve {
        scheme.digest == .sha256 ? .p256 : scheme.digest == .sha384 ? .p384 : .p521
    }
}

private func succeed(_ result: Int32, line: UInt = #line) {
    precondition(result == 1, "OpenSSL failed", line: line)
}

func pemBlock(_ label: String, _ der: [UInt8]) -> String {
    let lines = stride(from: 0, to: der.count, by: 48).map { Base64.standard(Array(der[$0...].prefix(48))) + "\n" }
    return "-----BEGIN \(label)-----\n\(lines.joined())-----END \(label)-----\n"
}

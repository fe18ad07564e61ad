internal import LatchkeyOpenSSL

/// An RSA private key that makes RS256 signatures. It never changes once made, so threads may share it.
package final class RSASigningKey: @unchecked Sendable {
    private static let bits: Int32 = 2048

    private let handle: OpaquePointer
    /// The public numbers, big-endian and without leading zeros.
    package let modulus: [UInt8]
    package let exponent: [UInt8]

    private init?(owning handle: OpaquePointer?) {
        guard let handle, case .rsa(let modulus, let exponent)? = clearingErrors({ KeyMaterial(reading: handle) })
        else {
            EVP_PKEY_free(handle)
            return nil
        }
        self.handle = handle
        self.modulus = modulus
        self.exponent = exponent
    }

    /// Reads what `der` gave. Nil for anything else.
    package convenience init?(der: [UInt8]) {
        let handle = der.withUnsafeBufferPointer { bytes in
            var cursor = bytes.baseAddress
            return clearingErrors { d2i_PrivateKey(EVP_PKEY_RSA, nil, &cursor, bytes.count) }
        }
        self.init(owning: handle)
    }

    deinit { EVP_PKEY_free(handle) }

    /// A new key. Finding its primes can take a second.
    package static func generate() throws(SigningError) -> RSASigningKey {
        let handle: OpaquePointer? = clearingErrors {
            guard let context = EVP_PKEY_CTX_new_from_name(nil, "RSA", nil) else { return nil }
            defer { EVP_PKEY_CTX_free(context) }
            var key: OpaquePointer?
            let isMade =
                EVP_PKEY_keygen_init(context) == 1 && EVP_PKEY_CTX_set_rsa_keygen_bits(context, bits) == 1
                && EVP_PKEY_generate(context, &key) == 1
            return isMade ? key : nil
        }
        guard let key = RSASigningKey(owning: handle) else { throw SigningError(step: "make") }
        return key
    }

    /// The private key, unencrypted. Encrypt it before storing it.
    package func der() throws(SigningError) -> [UInt8] {
        var encoded: UnsafeMutablePointer<UInt8>?
        let length = clearingErrors { i2d_PrivateKey(handle, &encoded) }
        defer { latchkey_free(encoded) }
        guard length > 0 else { throw SigningError(step: "encode") }
        return Array(UnsafeBufferPointer(start: encoded, count: Int(length)))
    }

    /// RSASSA-PKCS1-v1_5 with SHA-256.
    package func sign(_ message: [UInt8]) throws(SigningError) -> [UInt8] {
        let hash = SHA256.hash(message)
        var length = Int(EVP_PKEY_get_size(handle))
        var signature = [UInt8](repeating: 0, count: length)
        let isSigned = clearingErrors {
            guard let context = EVP_PKEY_CTX_new_from_pkey(nil, handle, nil) else { return false }
            defer { EVP_PKEY_CTX_free(context) }
            return EVP_PKEY_sign_init(context) == 1 && EVP_PKEY_CTX_set_rsa_padding(context, RSA_PKCS1_PADDING) == 1
                && EVP_PKEY_CTX_set_signature_md(context, Digest.sha256.handle) == 1
                && EVP_PKEY_sign(context, &signature, &length, hash, hash.count) == 1
        }
        guard isSigned else { throw SigningError(step: "sign with") }
        return Array(signature[..<length])
    }
}

/// OpenSSL failed at something that no input can make it fail at.
package struct SigningError: Error, CustomStringConvertible {
    let step: String

    package var description: String { "OpenSSL could not \(step) an RSA key." }
}

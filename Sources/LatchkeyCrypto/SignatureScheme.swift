internal import LatchkeyOpenSSL

package enum SignatureScheme: Sendable, Equatable {
    /// The signature is strict DER.
    case ecdsa(Digest)
    case eddsa
    case rsaPKCS1(Digest)
    /// The mask uses the same digest. The salt may have any length, since TPMs differ.
    case rsaPSS(Digest)

    package var digest: Digest? {
        switch self {
        case .ecdsa(let digest), .rsaPKCS1(let digest), .rsaPSS(let digest): digest
        case .eddsa: nil
        }
    }
}

extension PublicKey {
    /// False too when the scheme is for another type of key.
    package func verifies(_ signature: [UInt8], of message: [UInt8], scheme: SignatureScheme) -> Bool {
        switch (scheme, material) {
        case (.ecdsa(let digest), .ellipticCurve):
            verifies(signature, ofHash: digest.hash(message)) { _ in true }
        case (.rsaPKCS1(let digest), .rsa):
            verifies(signature, ofHash: digest.hash(message)) {
                EVP_PKEY_CTX_set_rsa_padding($0, RSA_PKCS1_PADDING) == 1
                    && EVP_PKEY_CTX_set_signature_md($0, digest.handle) == 1
            }
        case (.rsaPSS(let digest), .rsa):
            verifies(signature, ofHash: digest.hash(message)) {
                EVP_PKEY_CTX_set_rsa_padding($0, RSA_PKCS1_PSS_PADDING) == 1
                    && EVP_PKEY_CTX_set_signature_md($0, digest.handle) == 1
                    && EVP_PKEY_CTX_set_rsa_pss_saltlen($0, RSA_PSS_SALTLEN_AUTO) == 1
            }
        case (.eddsa, .edwards):
            verifies(signature, ofWhole: message)
        default:
            false
        }
    }

    private func verifies(_ signature: [UInt8], ofHash hash: [UInt8], configure: (OpaquePointer) -> Bool) -> Bool {
        withContext { context in
            EVP_PKEY_verify_init(context) == 1 && configure(context)
                && EVP_PKEY_verify(context, signature, signature.count, hash, hash.count) == 1
        }
    }

    private func verifies(_ signature: [UInt8], ofWhole message: [UInt8]) -> Bool {
        clearingErrors {
            guard let context = EVP_MD_CTX_new() else { return false }
            defer { EVP_MD_CTX_free(context) }
            return EVP_DigestVerifyInit(context, nil, nil, nil, handle) == 1
                && EVP_DigestVerify(context, signature, signature.count, message, message.count) == 1
        }
    }
}

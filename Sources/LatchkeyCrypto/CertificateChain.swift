internal import LatchkeyOpenSSL

/// A certificate, and the others that came with it. Those may link it to a root but are never trusted themselves.
package struct CertificateChain: Sendable {
    package enum Verdict: Sendable, Equatable {
        case reachesRoot
        /// With OpenSSL's reason, such as "certificate has expired".
        case broken(String)
    }

    package static let maximumLength: Int = 8

    package let leaf: Certificate
    package let intermediates: [Certificate]

    /// Nil if there are none or too many, or if one is no certificate.
    package init?(der: [[UInt8]]) {
        guard der.count <= Self.maximumLength else { return nil }
        let certificates = der.compactMap(Certificate.init(der:))
        guard certificates.count == der.count, let leaf = certificates.first else { return nil }
        self.leaf = leaf
        intermediates = Array(certificates.dropFirst())
    }

    package var certificates: [Certificate] { [leaf] + intermediates }

    /// A root need not be self-signed: FIDO metadata lists intermediates and single certificates as anchors too.
    /// With no time, the certificates' dates are not checked.
    package func verify(against roots: [Certificate], atUnixTime time: Int?) -> Verdict {
        let (context, trusted, untrusted) = (X509_STORE_CTX_new(), Self.stack(roots), Self.stack(intermediates))
        defer {
            X509_STORE_CTX_free(context)
            OPENSSL_sk_free(trusted)
            OPENSSL_sk_free(untrusted)
            ERR_clear_error()
            withExtendedLifetime((self, roots)) {}
        }
        guard let context, let trusted, X509_STORE_CTX_init(context, nil, leaf.handle, untrusted) == 1 else {
            return .broken("out of memory")
        }
        X509_STORE_CTX_set0_trusted_stack(context, trusted)
        X509_STORE_CTX_set_flags(context, UInt(X509_V_FLAG_PARTIAL_CHAIN))
        if let time {
            X509_STORE_CTX_set_time(context, 0, time)
        } else {
            X509_STORE_CTX_set_flags(context, UInt(X509_V_FLAG_NO_CHECK_TIME))
        }
        if X509_verify_cert(context) == 1 { return .reachesRoot }
        return .broken(String(cString: X509_verify_cert_error_string(Int(X509_STORE_CTX_get_error(context)))))
    }

    /// The stack borrows the certificates. One that cannot be added can only make a chain fail.
    private static func stack(_ certificates: [Certificate]) -> OpaquePointer? {
        guard let stack = OPENSSL_sk_new_null() else { return nil }
        for certificate in certificates { OPENSSL_sk_push(stack, UnsafeRawPointer(certificate.handle)) }
        return stack
    }
}

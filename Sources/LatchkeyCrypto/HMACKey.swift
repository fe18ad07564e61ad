internal import LatchkeyOpenSSL

/// A key for HMAC-SHA256. Threads may share it: each tag works on its own copy of a context that never changes.
package final class HMACKey: @unchecked Sendable {
    private static let algorithm: Shared = Shared(handle: EVP_MAC_fetch(nil, "HMAC", nil))
    private static let tagLength: Int = 32

    private let keyed: OpaquePointer?

    package init(_ key: [UInt8]) {
        keyed = Self.algorithm.handle.flatMap(EVP_MAC_CTX_new)
        let builder = ParameterBuilder()
        builder.add(OSSL_MAC_PARAM_DIGEST, text: "SHA256")
        // OpenSSL reads a null key as "keep the last one". HMAC pads with zeros, so one zero equals the empty key.
        let key = key.isEmpty ? [0] : key
        let isKeyed = builder.withParameters { [keyed] in keyed != nil && EVP_MAC_init(keyed, key, key.count, $0) == 1 }
        insist(isKeyed, "HMAC")
    }

    deinit { EVP_MAC_CTX_free(keyed) }

    package func tag(_ message: [UInt8]) -> [UInt8] {
        let context = EVP_MAC_CTX_dup(keyed)
        defer { EVP_MAC_CTX_free(context) }
        return [UInt8](unsafeUninitializedCapacity: Self.tagLength) { output, count in
            insist(context != nil && EVP_MAC_update(context, message, message.count) == 1, "HMAC")
            insist(EVP_MAC_final(context, output.baseAddress, &count, Self.tagLength) == 1, "HMAC")
        }
    }
}

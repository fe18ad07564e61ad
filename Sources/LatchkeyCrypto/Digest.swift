internal import LatchkeyOpenSSL

/// A hash function. Each is looked up once, because a lookup takes a lock that all threads share.
package enum Digest: Sendable, CaseIterable {
    case sha1
    case sha256
    case sha384
    case sha512

    private static let fetchedSHA1: Shared = Shared(handle: EVP_MD_fetch(nil, "SHA1", nil))
    private static let fetchedSHA256: Shared = Shared(handle: EVP_MD_fetch(nil, "SHA256", nil))
    private static let fetchedSHA384: Shared = Shared(handle: EVP_MD_fetch(nil, "SHA384", nil))
    private static let fetchedSHA512: Shared = Shared(handle: EVP_MD_fetch(nil, "SHA512", nil))

    var handle: OpaquePointer? {
        switch self {
        case .sha1: Self.fetchedSHA1.handle
        case .sha256: Self.fetchedSHA256.handle
        case .sha384: Self.fetchedSHA384.handle
        case .sha512: Self.fetchedSHA512.handle
        }
    }

    package func hash(_ bytes: [UInt8]) -> [UInt8] {
        [UInt8](unsafeUninitializedCapacity: Int(EVP_MAX_MD_SIZE)) { output, count in
            var length: UInt32 = 0
            insist(EVP_Digest(bytes, bytes.count, output.baseAddress, &length, handle, nil) == 1, "a digest")
            count = Int(length)
        }
    }
}

package enum SHA256 {
    package static func hash(_ bytes: [UInt8]) -> [UInt8] {
        Digest.sha256.hash(bytes)
    }
}

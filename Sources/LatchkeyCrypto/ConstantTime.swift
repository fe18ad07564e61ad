internal import LatchkeyOpenSSL

package enum ConstantTime {
    /// Whether the bytes are the same, in a time that depends only on their lengths.
    package static func equal(_ first: [UInt8], _ second: [UInt8]) -> Bool {
        first.count == second.count && CRYPTO_memcmp(first, second, first.count) == 0
    }
}

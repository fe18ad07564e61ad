internal import LatchkeyOpenSSL

package enum SecureRandom {
    package static func bytes(_ count: Int) -> [UInt8] {
        var bytes = [UInt8](repeating: 0, count: count)
        insist(RAND_bytes_ex(nil, &bytes, count, 0) == 1, "randomness")
        return bytes
    }
}

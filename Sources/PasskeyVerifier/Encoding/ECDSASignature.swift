/// Spells ECDSA signatures as OpenSSL wants them: a strict DER sequence of two integers.
package enum ECDSASignature {
    /// Drops the spare leading zeros that some security keys put on an integer. Any other flaw gives nil, or is
    /// kept for OpenSSL to refuse.
    package static func strict(_ signature: [UInt8]) -> [UInt8]? {
        guard let integers = DER(decoding: signature)?.children(of: .sequence), integers.count == 2,
            integers.allSatisfy({ $0.tag == .integer && $0.content.first.map { $0 < 0x80 } == true })
        else { return nil }
        return encode(r: integers[0].content, s: integers[1].content)
    }

    /// From two unsigned big-endian numbers.
    static func encode(r: [UInt8], s: [UInt8]) -> [UInt8] {
        DER(.sequence, integer(r) + integer(s)).encoded
    }

    private static func integer(_ magnitude: [UInt8]) -> [UInt8] {
        let digits = magnitude.drop { $0 == 0 }
        return DER(.integer, (digits.first ?? 0x80) < 0x80 ? Array(digits) : [0] + digits).encoded
    }
}

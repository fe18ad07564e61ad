/// RFC 4648 base64, in both alphabets.
package enum Base64 {
    private static let letters: String = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789"
    private static let standardAlphabet: [UInt8] = Array((letters + "+/").utf8)
    private static let urlAlphabet: [UInt8] = Array((letters + "-_").utf8)
    private static let padding: UInt8 = UInt8(ascii: "=")
    private static let notADigit: UInt8 = 0xff
    private static let values: [UInt8] = (UInt8.min...UInt8.max).map { byte in
        (standardAlphabet.firstIndex(of: byte) ?? urlAlphabet.firstIndex(of: byte)).map(UInt8.init) ?? notADigit
    }

    /// Unpadded base64url.
    package static func url(_ bytes: [UInt8]) -> String {
        encode(bytes, alphabet: urlAlphabet)
    }

    /// Padded standard base64.
    package static func standard(_ bytes: [UInt8]) -> String {
        encode(bytes, alphabet: standardAlphabet) + String(repeating: "=", count: (3 - bytes.count % 3) % 3)
    }

    /// Reads either alphabet, padded or not. Spare bits must be zero, so a changed digit always changes the bytes.
    package static func decode(_ text: String) -> [UInt8]? {
        var digits = Array(text.utf8)
        if digits.count.isMultiple(of: 4) {
            for _ in 0..<2 where digits.last == padding { digits.removeLast() }
        }
        let values = Self.values
        var (bits, bitCount, length): (UInt32, UInt32, Int) = (0, 0, 0)
        for index in digits.indices {
            let value = values[Int(digits[index])]
            guard value != notADigit else { return nil }
            bits = bits << 6 | UInt32(value)
            bitCount += 6
            if bitCount >= 8 {
                bitCount -= 8
                digits[length] = UInt8(truncatingIfNeeded: bits >> bitCount)
                length += 1
            }
        }
        guard bitCount < 6, bits & (1 << bitCount - 1) == 0 else { return nil }
        digits.removeLast(digits.count - length)
        return digits
    }

    private static func encode(_ bytes: [UInt8], alphabet: [UInt8]) -> String {
        String(unsafeUninitializedCapacity: (bytes.count * 8 + 5) / 6) { output in
            var (bits, bitCount, length): (UInt32, UInt32, Int) = (0, 0, 0)
            for byte in bytes {
                bits = bits << 8 | UInt32(byte)
                bitCount += 8
                while bitCount >= 6 {
                    bitCount -= 6
                    output[length] = alphabet[Int(bits >> bitCount & 63)]
                    length += 1
                }
            }
            guard bitCount > 0 else { return length }
            output[length] = alphabet[Int(bits << (6 - bitCount) & 63)]
            return length + 1
        }
    }
}

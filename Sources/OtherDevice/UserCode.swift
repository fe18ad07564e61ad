import LatchkeyCrypto
import LatchkeyWire

/// What a device shows, and a person types on another: eight consonants, so that it spells no word (RFC 8628 §6.1).
package struct UserCode: Sendable, CustomStringConvertible {
    private static let alphabet: [UInt8] = Array("bcdfghjklmnpqrstvwxz".utf8)
    private static let length: Int = 8

    private var letters: [UInt8] = []

    init() {
        // Only so many of a byte's values divide evenly among the letters.
        let evenLimit = 256 - 256 % Self.alphabet.count
        while letters.count < Self.length {
            let drawn = SecureRandom.bytes(Self.length - letters.count).map { Int($0) }.filter { $0 < evenLimit }
            letters += drawn.map { Self.alphabet[$0 % Self.alphabet.count] }
        }
    }

    /// Case, spaces and punctuation do not matter.
    init?(typed: String) {
        letters = Array(typed.clipped(to: 100).asciiLowercased.filter { $0.isLetter || $0.isNumber }.utf8)
        guard letters.count == Self.length, letters.allSatisfy(Self.alphabet.contains) else { return nil }
    }

    package var description: String {
        [letters.prefix(4), letters.suffix(4)].map { String(decoding: $0, as: UTF8.self).uppercased() }
            .joined(separator: "-")
    }

    var hash: [UInt8] { SHA256.hash(letters) }
}

import LatchkeyCrypto
import LatchkeyWire

/// The text of a grant. Both forms are far too long to guess, so wrong tries need not lock anything.
package enum GrantSecret {
    /// Crockford's base 32, which has no letters that read as digits.
    private static let alphabet: [Character] = Array("0123456789ABCDEFGHJKMNPQRSTVWXYZ")
    private static let codeLength: Int = 25

    /// 256 bits, for a URL.
    package static func forLink() -> String { Base64.url(SecureRandom.bytes(32)) }

    /// 125 bits in five groups of five, for writing down.
    static func recoveryCode() -> String {
        (0..<codeLength / 5).map { _ in String(SecureRandom.bytes(5).map { alphabet[Int($0 % 32)] }) }
            .joined(separator: "-")
    }

    /// What is stored. A recovery code is read as a person may have copied it.
    static func hash(of typed: String) -> [UInt8] {
        let lookalikes: [Character: Character] = ["O": "0", "I": "1", "L": "1"]
        let code = typed.uppercased().filter { $0.isLetter || $0.isNumber }.map { lookalikes[$0] ?? $0 }
        return SHA256.hash(Array((code.count == codeLength ? String(code) : typed.trimmed).utf8))
    }
}

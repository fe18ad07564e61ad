import LatchkeyCrypto
import LatchkeyWire
import MariaDB

/// An account's id, in the spelling it was created with.
///
/// Its UTF-8 is the user handle of an account that has no `UserHandle` of its own.
package struct UserID: Sendable, Hashable, CustomStringConvertible {
    package let description: String

    /// An id that is in the database or comes from another server, and so may have any form.
    package init(stored text: String) { description = text }

    /// An id that a client picked. Only a UUID will do, so that nobody can pick one that means something.
    package init(chosen text: String) throws(Refusal) {
        guard Self.uuidDigits(of: text) != nil else {
            throw .invalidArgument("userId must be a UUID, with or without its hyphens.")
        }
        description = text
    }

    /// A version 4 UUID.
    package static func random() -> UserID {
        UserID(uuid: SecureRandom.bytes(16), version: 4)
    }

    package init(uuid sixteenBytes: [UInt8], version: UInt8) {
        var bytes = sixteenBytes
        (bytes[6], bytes[8]) = (bytes[6] & 0x0f | version << 4, bytes[8] & 0x3f | 0x80)
        let groups = [0..<4, 4..<6, 6..<8, 8..<10, 10..<16].map { Hex.encode(Array(bytes[$0])) }
        description = groups.joined(separator: "-")
    }

    /// Fifteen digits, for clients that parse the handle as an integer.
    package static func randomNumber() -> UserID {
        let number = SecureRandom.bytes(8).reduce(UInt64(0)) { $0 << 8 | UInt64($1) }
        return UserID(stored: String(100_000_000_000_000 + number % 900_000_000_000_000))
    }

    package var handle: [UInt8] { Array(description.utf8) }

    /// Every user handle that means this id: its text, the text of that as base64url, which some apps register, and
    /// for a UUID its 16 bytes, which some servers register.
    package var handles: [[UInt8]] {
        [handle, Array(Base64.url(handle).utf8)]
            + [Self.uuidDigits(of: description).flatMap(Hex.decode)].compactMap(\.self)
    }

    /// The ids that a user handle could mean. This is the reverse of `handles`.
    package static func spelled(byHandle handle: [UInt8]) -> [UserID] {
        let text = String(validatingUTF8Bytes: handle[...])
        let decoded = text.flatMap(Base64.decode).flatMap { String(validatingUTF8Bytes: $0[...]) }
        return [text, decoded, handle.count == 16 ? Hex.encode(handle) : nil].compactMap {
            $0.map(UserID.init(stored:))
        }
    }

    /// The same for all spellings of one id, since an application may well parse it as a UUID.
    package var key: String { (Self.uuidDigits(of: description) ?? description).asciiLowercased }

    /// What remains on record of a deleted account, so that its id is never given out again.
    package var retiredHash: [UInt8] { SHA256.hash(Array(key.utf8)) }

    private static func uuidDigits(of text: String) -> String? {
        var digits = Array(text.utf8)
        if digits.count == 36 {
            for index in [23, 18, 13, 8] where digits.remove(at: index) != UInt8(ascii: "-") { return nil }
        }
        return digits.count == 32 && digits.allSatisfy(Hex.isDigit) ? String(decoding: digits, as: UTF8.self) : nil
    }
}

extension UserID: SQLValue {
    package var sqlValue: Value { .text(description) }

    package init?(sqlValue: Value) {
        guard let text = String(sqlValue: sqlValue) else { return nil }
        self.init(stored: text)
    }
}

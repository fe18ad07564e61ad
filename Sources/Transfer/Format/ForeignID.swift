import Accounts
import LatchkeyCrypto
import LatchkeyWire

extension UserID {
    static let handleLengths: ClosedRange<Int> = 1...64

    /// Another server's id, kept if it fits the column and a header. Otherwise a UUID is derived from it, always the
    /// same one, so that importing the account again finds it, or finds it retired.
    init(foreign bytes: [UInt8]) {
        if let text = String(validatingUTF8Bytes: bytes[...]), Self.handleLengths.contains(bytes.count),
            text.unicodeScalars.count <= 36,
            !text.unicodeScalars.contains(where: { $0.steersDisplay || $0.properties.isWhitespace })
        {
            self.init(stored: text)
        } else {
            // Version 8 is RFC 9562's for UUIDs that an application makes its own way.
            self.init(uuid: Array(SHA256.hash(bytes).prefix(16)), version: 8)
        }
    }
}

import LatchkeyCrypto
import LatchkeyWire

/// The bytes that a relying party issued for one ceremony. The caller must let each be used only once.
public struct Challenge: Sendable {
    /// As issued, before any encoding.
    public let bytes: [UInt8]

    /// A challenge that was issued earlier. An empty one matches no response.
    public init(_ bytes: [UInt8]) {
        self.bytes = bytes
    }

    /// A new challenge of 32 random bytes.
    public static func random() -> Challenge {
        Challenge(SecureRandom.bytes(32))
    }

    /// Unpadded, as in the options that a client is given.
    public var base64URL: String { Base64.url(bytes) }

    /// Compares decoded bytes, because apps that write their own client data pad it or use the other alphabet.
    func matches(_ text: String) -> Bool {
        !bytes.isEmpty && Base64.decode(text).map { ConstantTime.equal($0, bytes) } == true
    }
}

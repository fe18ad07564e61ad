import LatchkeyCrypto
import LatchkeyWire

/// What a browser keeps to show that it has held a session of some account. It opens nothing. It is a MAC of the
/// account's id, so even someone who has stolen a passkey cannot make their browser look familiar.
package struct BrowserMark: Sendable {
    private static let size: Int = 12

    private let bytes: [UInt8]

    init(of id: UserID, key: HMACKey) {
        bytes = Array(key.tag(Array(id.description.utf8)).prefix(Self.size))
    }

    package init?(_ text: Substring) {
        guard let bytes = Base64.decode(String(text)), bytes.count == Self.size else { return nil }
        self.bytes = bytes
    }

    package var text: String { Base64.url(bytes) }

    package func matches(_ other: BrowserMark) -> Bool { ConstantTime.equal(bytes, other.bytes) }
}

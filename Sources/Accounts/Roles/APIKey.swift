import FoundationEssentials
import LatchkeyCrypto
import LatchkeyWire

/// A credential for a script or a backend. Only the command line makes one.
package struct APIKey: Sendable {
    package let id: String
    package let name: String
    package let role: Role
    /// The groups that a backend key gives to the accounts that it makes.
    package let groups: [String]
    package let createdAt: Date
    package let lastUsedAt: Date?
    /// The site whose accounts a backend key reaches. It reaches no others.
    package let site: SiteID?
}

/// The text of a key: `lk_` and 256 random bits. Only its hash is stored.
package struct KeySecret: Sendable {
    /// Lets secret scanners recognise a key. No session token begins with it, since those begin with the time.
    private static let prefix: String = "lk_"

    package let text: String

    /// Nil unless the text is meant as a key.
    package init?(_ text: String) {
        guard text.utf8.starts(with: Self.prefix.utf8) else { return nil }
        self.text = text
    }

    init() { text = Self.prefix + Base64.url(SecureRandom.bytes(32)) }

    var hash: [UInt8] { SHA256.hash(Array(text.utf8)) }
}

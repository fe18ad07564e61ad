import FoundationEssentials
import LatchkeyCrypto
import LatchkeyWire
import PasskeyVerifier

/// What a site says a ticket is for. Latchkey compares it byte for byte, and never reads, stores or logs its text.
package struct TicketContext: Sendable {
    let hash: [UInt8]

    package init(_ text: String) throws(Refusal) {
        guard (1...Limits.ticketContextBytes).contains(text.utf8.count) else {
            throw .invalidArgument("context must have 1 to \(Limits.ticketContextBytes) bytes.")
        }
        hash = SHA256.hash(Array(text.utf8))
    }
}

/// The text that a client carries from `login` to its site's backend. Only its hash is stored.
package struct TicketSecret: Sendable {
    package let text: String

    /// Any text will do, since one that was never issued is simply not found.
    package init(_ text: String) { self.text = text }

    static func random() -> TicketSecret { TicketSecret(Base64.url(SecureRandom.bytes(32))) }

    var hash: [UInt8] { SHA256.hash(Array(text.utf8)) }
}

/// The record that a passkey signed for one context, which a backend can redeem once.
package struct Ticket: Sendable {
    package let account: Account
    package let credentialID: CredentialID
    package let userVerified: Bool
    package let createdAt: Date
    let passkeyID: Int
    let contextHash: [UInt8]
}

import FoundationEssentials
import LatchkeyWire
import PasskeyVerifier

/// A passkey that is about to be stored.
struct NewPasskey: Sendable {
    let verified: VerifiedRegistration
    let owner: UserID
    let name: String
}

/// A passkey as its owner sees it.
package struct Passkey: Sendable {
    /// The row's number, by which sessions and events refer to it.
    package let id: Int
    package let credentialID: CredentialID
    package var name: String
    let aaguid: AAGUID?
    package let transports: [String]
    package let backedUp: Bool
    package let createdAt: Date
    package let lastUsedAt: Date?
    /// Such as "Google Password Manager". `PasskeyService` fills it in.
    package internal(set) var provider: String?

    var descriptor: CredentialDescriptor { CredentialDescriptor(id: credentialID, transports: transports) }

    package func started(_ session: Session) -> Bool { session.passkeyID == id }

    static func checkedName(_ typed: String) throws(Refusal) -> String {
        let name = try typed.trimmed.limited(to: Limits.passkeyNameLength, as: "name")
        guard !name.isEmpty else { throw .invalidArgument("name is empty.") }
        return name
    }
}

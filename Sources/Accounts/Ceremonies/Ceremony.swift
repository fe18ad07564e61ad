import FoundationEssentials
import MariaDB
import PasskeyVerifier

/// A ceremony that this server began. Its sealed challenge commits to everything here.
struct Ceremony: Sendable {
    /// The raw values are part of every challenge, so new cases go at the end.
    enum Purpose: UInt8, Sendable {
        case signUp, signInAnyone, signInNamed, confirm, addPasskey, addPasskeyByGrant
        case ticketAnyone, ticketNamed
        /// An automatic upgrade, which is the only ceremony that may finish without the UP flag.
        case addPasskeyConditionally

        var endsInTicket: Bool { self == .ticketAnyone || self == .ticketNamed }
    }

    /// Finds a ceremony's row in `userchallenge`, and with the state, in `userauthchallenge`.
    struct Key: Equatable, Sendable {
        let expiresAt: Date
        /// The challenge's random part, in hexadecimal.
        let id: String

        var condition: SQL { "expires_at = \(expiresAt) AND id = \(id)" }
    }

    let purpose: Purpose
    let options: CeremonyOptions
    let userVerification: UserVerification
    let key: Key
    /// As base64url.
    let challenge: String

    /// Whether it is a sign-in that named no account.
    var isForAnyone: Bool { purpose == .signInAnyone || purpose == .ticketAnyone }
    var site: RegisteredSite? { options.site }
    var expiresAt: Date { key.expiresAt }
    var id: String { key.id }
}

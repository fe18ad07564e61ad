import FoundationEssentials
import MariaDB
import PasskeyVerifier

/// A ceremony that this server began. Everything here travels inside the challenge, under the seal.
struct Ceremony: Sendable {
    enum Purpose: UInt8, Sendable {
        case signUp, signInAnyone, signInNamed, confirm, addPasskey, addPasskeyByGrant
    }

    let purpose: Purpose
    let terms: Terms
    let userVerification: UserVerification
    let expiresAt: Date
    /// The challenge's random part, in hexadecimal.
    let id: String
    /// As base64url.
    let challenge: String

    /// Finds its row in `userchallenge`, and with the state, in `userauthchallenge`.
    var rowKey: SQL { "expires_at = \(expiresAt) AND id = \(id)" }
}

extension Accounts {
    /// A ceremony of a signed-in user is bound to the session; any other to the client's cookie, if it has cookies.
    func begin(_ purpose: Ceremony.Purpose, on terms: Terms, in session: Session? = nil, by client: Client) throws
        -> Ceremony
    {
        guard let binding = binding(for: purpose, terms.mode, session, client) else { throw Refusal.challengeInvalid }
        return seal.issue(
            purpose, on: terms, userVerification: policy.userVerification,
            expiresAt: now + policy.lifetimes.challenge, boundTo: binding)
    }

    /// The ceremony that a response answers, and the challenge that the verifier is to expect. Whether it has been
    /// spent is settled later, by the transaction that acts on it.
    func resume(
        _ purposes: Ceremony.Purpose..., from clientData: ClientData, over dialect: Dialect,
        in session: Session? = nil, by client: Client
    ) throws -> (ceremony: Ceremony, signed: Challenge) {
        let opened = seal.open(clientData.challenge, acceptingText: dialect.signsChallengeText) {
            binding(for: $0, $1, session, client)
        }
        guard let opened, purposes.contains(opened.ceremony.purpose), opened.ceremony.terms.dialect == dialect else {
            throw Refusal.challengeInvalid
        }
        guard now < opened.ceremony.expiresAt else { throw Refusal.challengeExpired }
        return opened
    }

    private func binding(
        for purpose: Ceremony.Purpose, _ mode: SessionMode, _ session: Session?, _ client: Client
    ) -> [UInt8]? {
        if purpose == .confirm || purpose == .addPasskey { return session?.id.bytes }
        return mode == .cookie ? client.binding : []
    }
}

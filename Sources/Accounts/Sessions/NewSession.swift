import FoundationEssentials
import MariaDB
import PasskeyVerifier

/// What only the verifier can make, and what starting a session takes.
protocol PasskeyProof {
    var credentialID: CredentialID { get }
}

extension VerifiedRegistration: PasskeyProof {}
extension VerifiedAuthentication: PasskeyProof {}

/// What a client is given when it has signed in. The secrets exist nowhere else.
package struct SignedIn: Sendable {
    package let account: Account
    package let credentialID: CredentialID
    package let token: SessionSecret
    /// Nil for a token session. `gate` is good for `verify` and nothing else.
    package let cookies: (session: SessionSecret, gate: SessionSecret)?
}

/// A session that is about to be stored.
struct NewSession: Sendable {
    let signedIn: SignedIn
    private let row: SQL

    init(
        after proof: some PasskeyProof, of passkeyID: Int, for account: Account, on terms: Terms, by client: Client,
        at now: Date
    ) {
        let (token, cookie, gate) = SessionSecret.forNewSession(at: now)
        let cookies = terms.mode == .cookie ? (session: cookie, gate: gate) : nil
        signedIn = SignedIn(account: account, credentialID: proof.credentialID, token: token, cookies: cookies)
        row = """
            (\(token.sessionID), \(account.id), \(passkeyID), \(token.hash), \(cookies?.session.hash), \(cookies?.gate.hash), \
            \(client.isBrowser), \(now), \(now), \(now), \(client.address), \(client.userAgent))
            """
    }

    static func insert(_ sessions: [NewSession]) -> SQL {
        """
        INSERT INTO usersession (id, user_id, passkey_id, token_hash, cookie_hash, gate_hash, from_browser,
            created_at, checked_at, last_seen_at, address, user_agent)
        VALUES \(list: sessions.map(\.row))
        """
    }
}

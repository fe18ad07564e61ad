import FoundationEssentials
import PasskeyVerifier

/// A result that only the verifier can make. Starting a session requires one.
protocol PasskeyProof {
    var credentialID: CredentialID { get }
    var unframedOrigin: String? { get }
}

extension VerifiedRegistration: PasskeyProof {}
extension VerifiedAuthentication: PasskeyProof {}

/// What a client is given when it has signed in. The server keeps only hashes of the secrets.
package struct SignedIn: Sendable {
    package let account: Account
    package let credentialID: CredentialID
    package let token: SessionSecret
    /// Nil for a token session.
    package let cookie: SessionSecret?
    package let browserMark: BrowserMark
}

/// A session that is about to be stored.
struct NewSession: Sendable {
    let signedIn: SignedIn
    /// A sign-up learns this only when it stores the passkey.
    var passkeyID: Int
    let caller: Caller
    let createdAt: Date
    let firstOrigin: String?

    /// The cookie that the client has now, if this session's will take its place.
    var replacedCookie: SessionSecret? { signedIn.cookie == nil ? nil : caller.sessionCookie }

    var isInNewBrowser: Bool { !caller.browserMarks.contains(where: signedIn.browserMark.matches) }

    init(after proof: some PasskeyProof, of passkeyID: Int, for account: Account, mode: SessionMode, in work: Work) {
        let secrets = SessionSecret.forNewSession(at: work.now)
        signedIn = SignedIn(
            account: account, credentialID: proof.credentialID, token: secrets.token,
            cookie: mode == .cookie ? secrets.cookie : nil, browserMark: work.seal.browserMark(of: account.id))
        self.passkeyID = passkeyID
        caller = work.caller
        createdAt = work.now
        firstOrigin = work.firstOrigin.record(of: proof)
    }
}

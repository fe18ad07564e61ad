import Accounts
import PasskeyVerifier
import Settings

extension Policy {
    /// Whether a page on this host may sign Latchkey's ceremonies, and so could take its visitors' accounts.
    package func isSigningHost(_ host: String) -> Bool {
        relyingParty.origins.contains { (try? WebOrigin($0))?.host == host }
    }
}

import Accounts
import LatchkeyWire

extension Visitor {
    /// What an app learns about its visitor. All five are always there, so that they replace any from the visitor.
    package var identityHeaders: [(name: String, value: String)] {
        [
            ("Latchkey-User-Id", account.id.description),
            ("Latchkey-Username", PercentEncoding.encode(account.username ?? "", sparing: "@")),
            ("Latchkey-Display-Name", PercentEncoding.encode(account.displayName)),
            ("Latchkey-Email", verifiedEmail),
            ("Latchkey-Groups", GroupName.header(groups)),
        ]
    }

    /// The header cannot say that an address is unverified, and apps would trust it, so such an address is left out.
    private var verifiedEmail: String {
        guard account.isEmailVerified, let email = account.email else { return "" }
        return PercentEncoding.encodeForHeader(email)
    }
}

import FoundationEssentials

/// Someone whom an app may admit. Operations take a `Session` instead, so the weaker kinds of visitor reach none.
package protocol Visitor: Sendable {
    var account: Account { get }
    /// In alphabetical order.
    var groups: [String] { get }

    /// Whether a passkey has been checked since then, on the client that is asking.
    func wasChecked(since time: Date) -> Bool
}

extension Visitor {
    /// Whether the account is in any of these groups. `*` stands for every account that is not managed.
    package func isAdmitted(byAnyOf names: [String]) -> Bool {
        account.isAdmitted(byAnyOf: names, asMemberOf: groups)
    }
}

/// A visitor with a row in `usersession`, to which a gated host's cookie and an app's tokens can be tied.
package protocol SignedInVisitor: Visitor {
    var id: SessionID { get }
    /// When a passkey was last checked for it, on whichever device.
    var checkedAt: Date { get }
}

extension Session: SignedInVisitor {
    package func wasChecked(since time: Date) -> Bool { checkedAt >= time }
}

import LatchkeyWire

/// The account that a finishing request or a `redeem` says it is for. That is not signed, so it can only cause a refusal.
package struct ExpectedAccount: Sendable {
    package static let any: ExpectedAccount = ExpectedAccount()

    private let userID: String?
    private let username: String?
    private let externalID: ExternalID?

    /// An empty value counts as absent.
    package init(userID: String? = nil, username: String? = nil, externalID: ExternalID? = nil) {
        self.externalID = externalID
        self.userID = userID?.nonEmpty?.clipped(to: Limits.typedLength)
        self.username = username?.nonEmpty?.clipped(to: Limits.typedLength)
    }

    /// A client that has only a passkey's user handle may give its text as the id.
    func matches(_ account: Account, withHandles handles: [[UInt8]]) -> Bool {
        if let externalID, externalID != account.externalID { return false }
        if let userID, UserID(stored: userID).key != account.id.key, !handles.contains(Array(userID.utf8)) {
            return false
        }
        guard let username else { return true }
        let names = [account.username, account.isEmailVerified ? account.email : nil]
        return names.contains { $0.map(Username.key) == Username.key(of: username) }
    }

    func check(against account: Account, withHandle handle: UserHandle? = nil) throws(Refusal) {
        guard matches(account, withHandles: handle.map { [$0.bytes] } ?? []) else { throw .wrongAccount }
    }
}

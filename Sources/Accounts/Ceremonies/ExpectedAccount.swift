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

    func check(against account: Account) throws(Refusal) {
        if let externalID, externalID != account.externalID { throw .wrongAccount }
        if let userID, UserID(stored: userID).key != account.id.key { throw .wrongAccount }
        if let username, Username.key(of: username) != account.username.map(Username.key) { throw .wrongAccount }
    }
}

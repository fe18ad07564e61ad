/// A person's profile.
package struct Account: Sendable {
    /// The display name of an account that was given no name at all.
    package static let defaultDisplayName: String = "New User"

    package let id: UserID
    package var username: String?
    package var displayName: String
    package var credo: String
    package var personalName: PersonalName = PersonalName()
    package var email: String?
    /// False if there is no email, or if a backend set it.
    package var isEmailVerified: Bool = false
    /// Set on an account that belongs to the operator's backend. It never changes.
    package var externalID: ExternalID?
    /// Set on a site's account, which is managed, earns only that site's tickets, and has names that are only labels.
    package var site: SiteID?

    package init(id: UserID, username: String?, displayName: String, credo: String = "") {
        self.id = id
        self.username = username
        self.displayName = displayName
        self.credo = credo
    }

    /// What an authenticator or a page calls the account.
    package var name: String { username ?? displayName }

    package var isManaged: Bool { externalID != nil }
}

extension String {
    /// The text, unless it is longer than its column.
    package func limited(to limit: Int, as argument: String) throws(Refusal) -> String {
        guard unicodeScalars.count <= limit else {
            throw .invalidArgument("\(argument) is longer than \(limit) characters.")
        }
        return self
    }
}

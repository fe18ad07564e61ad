@_exported import LatchkeyProtocol

/// The person who is signed in. A value that the account lacks is an empty string.
public struct User: Equatable, Identifiable, Sendable {
    /// The account's id, which never changes.
    public let id: String
    /// The name to sign in with.
    public let username: String
    /// The name that people see.
    public let displayName: String
    /// A line of text that the person may write.
    public let credo: String
    /// An address that an administrator, an import or a backend has set.
    public let email: String
    /// What the app's backend calls the account. Nil unless that backend manages it.
    public let externalId: String?

    /// Makes one from its members, as for a preview.
    public init(
        id: String, username: String, displayName: String, credo: String = "", email: String = "",
        externalId: String? = nil
    ) {
        self.id = id
        self.username = username
        self.displayName = displayName
        self.credo = credo
        self.email = email
        self.externalId = externalId
    }
}

extension User {
    init(_ profile: ProfileAnswer) {
        self.init(
            id: profile.userId, username: profile.username, displayName: profile.displayName, credo: profile.credo,
            email: profile.email, externalId: profile.externalId)
    }

    init(_ answer: SignedInAnswer) {
        self.init(id: answer.userId, username: "", displayName: answer.displayName, credo: answer.credo, email: "")
    }
}

/// Whether anyone is signed in, as far as the client knows.
public enum SessionState: Equatable, Sendable {
    /// A token may be stored, but the server has not yet said whose it is. Call ``Latchkey/currentUser()``.
    case unknown
    /// There is no session.
    case signedOut
    /// The server accepted the token when it was last used.
    case signedIn(User)

    /// Nil unless someone is signed in.
    public var user: User? {
        if case .signedIn(let user) = self { user } else { nil }
    }
}

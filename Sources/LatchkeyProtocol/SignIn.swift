/// The first step of `login`.
public struct BeginSignInRequest: Codable, Sendable, Equatable {
    /// If given, only that account's passkeys can answer.
    public var username: String?
    /// How the session is to be kept. The default is a cookie.
    public var session: SessionKind?
    /// The name or client id of a site. A site gets only tickets.
    public var app: String?

    /// Makes one from its members.
    public init(username: String? = nil, session: SessionKind? = nil) {
        self.username = username
        self.session = session
    }
}

/// The answer to the first step of `login`.
public struct BeginSignInAnswer: Codable, Sendable, Equatable {
    /// The same as in `publicKey`.
    public var challenge: String
    /// Credential ids in padded standard base64, for the PassKeysDemo app.
    public var allowedIDs: [String]
    /// The options for the authenticator.
    public var publicKey: PasskeyRequestOptions

    /// Makes one from its members.
    public init(challenge: String, allowedIDs: [String], publicKey: PasskeyRequestOptions) {
        self.challenge = challenge
        self.allowedIDs = allowedIDs
        self.publicKey = publicKey
    }
}

/// What may come beside the credential in the second step of `login`.
public struct FinishSignInRequest: Codable, Sendable, Equatable {
    /// If given, the passkey must belong to this account.
    public var userId: String?
    /// If given, the passkey must belong to the account of this name.
    public var username: String?

    /// Makes one from its members.
    public init(userId: String? = nil, username: String? = nil) {
        self.userId = userId
        self.username = username
    }
}

/// The answer to the first step of `confirm`.
public struct BeginConfirmationAnswer: Codable, Sendable, Equatable {
    /// The options for the authenticator.
    public var publicKey: PasskeyRequestOptions

    /// Makes one from its members.
    public init(publicKey: PasskeyRequestOptions) {
        self.publicKey = publicKey
    }
}

/// The answer that starts a session. Every value is a string, because the PassKeysDemo app fails on any other.
public struct SignedInAnswer: Codable, Sendable, Equatable {
    /// The account's id.
    public var userId: String
    /// The name that people see.
    public var displayName: String
    /// A line of text that the person may write.
    public var credo: String
    /// The session's token, for `Authorization: Bearer`.
    public var bearerToken: String

    /// Makes one from its members.
    public init(userId: String, displayName: String, credo: String, bearerToken: String) {
        self.userId = userId
        self.displayName = displayName
        self.credo = credo
        self.bearerToken = bearerToken
    }
}

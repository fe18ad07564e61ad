#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// The arguments of `enroll`, which needs a backend key. An absent name stays as it is.
public struct EnrollRequest: Codable, Sendable, Equatable {
    /// The site's own id of the person, in 1 to 255 bytes.
    public var externalId: String
    /// The name to sign in with, which password managers show beside the passkey.
    public var username: String?
    /// The name that people see.
    public var displayName: String?
    /// The given name, for OpenID apps.
    public var givenName: String?
    /// The family name, for OpenID apps.
    public var familyName: String?
    /// An email address. It does not count as verified.
    public var email: String?
    /// Whether the passkey may be made with no prompt, as an automatic upgrade after a password sign-in.
    public var conditional: Bool?

    /// Makes one from its members.
    public init(
        externalId: String, username: String? = nil, displayName: String? = nil, email: String? = nil,
        conditional: Bool? = nil
    ) {
        self.externalId = externalId
        self.username = username
        self.displayName = displayName
        self.email = email
        self.conditional = conditional
    }
}

/// The answer to `enroll`.
public struct EnrollAnswer: Codable, Sendable, Equatable {
    /// Latchkey's id of the account.
    public var userId: String
    /// For `addPasskey`, which then answers a ``PasskeyInfo`` and starts no session.
    public var grant: String
    /// When the grant stops working.
    public var expiresAt: Date

    /// Makes one from its members.
    public init(userId: String, grant: String, expiresAt: Date) {
        self.userId = userId
        self.grant = grant
        self.expiresAt = expiresAt
    }
}

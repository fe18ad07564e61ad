#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// The arguments of `createToken`.
public struct CreateTokenRequest: Codable, Sendable, Equatable {
    /// The app that it is to open.
    public var clientId: String
    /// What its owner calls it.
    public var name: String
    /// Seconds. The default is 90 days, and the most is 365 days.
    public var expiresIn: Int?

    /// Makes one from its members.
    public init(clientId: String, name: String, expiresIn: Int? = nil) {
        self.clientId = clientId
        self.name = name
        self.expiresIn = expiresIn
    }
}

/// The answer to `createToken`.
public struct NewTokenAnswer: Codable, Sendable, Equatable {
    /// Its public identifier.
    public var id: String
    /// The secret. It is shown only here.
    public var token: String
    /// When it stops working.
    public var expiresAt: Date

    /// Makes one from its members.
    public init(id: String, token: String, expiresAt: Date) {
        self.id = id
        self.token = token
        self.expiresAt = expiresAt
    }
}

/// A personal token, without its secret.
public struct TokenInfo: Codable, Sendable, Equatable {
    /// Its public identifier.
    public var id: String
    /// Its owner.
    public var userId: String
    /// What its owner calls it.
    public var name: String
    /// The app that it opens.
    public var clientId: String
    /// That app's name.
    public var appName: String
    /// When it was made.
    public var createdAt: Date
    /// When it stops working.
    public var expiresAt: Date
    /// When it was last used, to about a minute.
    public var lastUsedAt: Date?

    /// Makes one from its members.
    public init(
        id: String, userId: String, name: String, clientId: String, appName: String, createdAt: Date, expiresAt: Date,
        lastUsedAt: Date? = nil
    ) {
        self.id = id
        self.userId = userId
        self.name = name
        self.clientId = clientId
        self.appName = appName
        self.createdAt = createdAt
        self.expiresAt = expiresAt
        self.lastUsedAt = lastUsedAt
    }
}

/// An app for which an account may make a token.
public struct TokenApp: Codable, Sendable, Equatable {
    /// Its client id.
    public var clientId: String
    /// Its name.
    public var name: String
    /// Its address.
    public var url: String

    /// Makes one from its members.
    public init(clientId: String, name: String, url: String) {
        self.clientId = clientId
        self.name = name
        self.url = url
    }
}

/// The answer to `listTokens`.
public struct TokenListAnswer: Codable, Sendable, Equatable {
    /// Newest first.
    public var tokens: [TokenInfo]
    /// What to pass as `after` for the rest. Nil at the end.
    public var next: String?
    /// The apps for which the account may make one.
    public var apps: [TokenApp]

    /// Makes one from its members.
    public init(tokens: [TokenInfo], next: String? = nil, apps: [TokenApp]) {
        self.tokens = tokens
        self.next = next
        self.apps = apps
    }
}

/// The arguments of `revokeToken` and `adminRevokeToken`.
public struct RevokeTokenRequest: Codable, Sendable, Equatable {
    /// The token's public identifier.
    public var id: String

    /// Makes one from its members.
    public init(id: String) {
        self.id = id
    }
}

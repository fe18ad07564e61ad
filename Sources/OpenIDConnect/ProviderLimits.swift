import FoundationEssentials

/// The provider's limits and lifetimes. docs/openid-protocol.md states them.
enum ProviderLimits {
    /// Beyond these, the oldest stop working.
    static let authorizationsPerSessionAndApp: Int = 256
    static let accessTokensPerAuthorization: Int = 256
    /// A little under the 8 KiB that nginx allows a request line.
    static let urlSize: Int = 8000

    static let codeLife: TimeInterval = 2 * 60
    /// Of access tokens and ID tokens.
    static let tokenLife: TimeInterval = 15 * 60
    /// How long apps are assumed to cache the key set, and so how long a key is published before it signs.
    static let keyNotice: TimeInterval = 60 * 60
    /// How long a key stays published once it has stopped signing.
    static let keyRetention: TimeInterval = 24 * 60 * 60
}

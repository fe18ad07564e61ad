import FoundationEssentials

/// The provider's limits and lifetimes. docs/reference/openid.md states them.
enum ProviderLimits {
    /// These three count what one account holds at one app. Beyond them, the oldest stop working.
    static let unspentCodes: Int = 100
    static let signIns: Int = 1000
    static let accessTokens: Int = 1000
    /// A little under the 8 KiB that nginx allows a request line.
    static let urlSize: Int = 8000

    static let codeLife: TimeInterval = 2 * 60
    /// Of access tokens and ID tokens.
    static let tokenLife: TimeInterval = 15 * 60
    static let logoutTokenLife: TimeInterval = 2 * 60
    /// How long apps are assumed to cache the key set, and so how long a key is published before it signs.
    static let keyNotice: TimeInterval = 60 * 60
    /// How long a key stays published once it has stopped signing.
    static let keyRetention: TimeInterval = 24 * 60 * 60
}

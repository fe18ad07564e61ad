import FoundationEssentials

/// The limits on signing in from another device. docs/guides/sign-in-from-another-device.md states them.
package enum DeviceLimits {
    package static let codeLife: TimeInterval = 10 * 60
    /// The least time between an app's polls, and what polling sooner adds to it (RFC 8628 §3.5).
    package static let pollSeconds: Int = 5

    /// Of one app's codes that await an answer.
    static let pendingCodes: Int = 5000
    static let pendingCodesPerAddress: Int = 100
    /// Wrong codes that one account may type in the life of a code.
    static let misses: Int = 10
}

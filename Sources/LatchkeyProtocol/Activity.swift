#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// A sign-in or a change, as the account's owner sees it.
public struct ActivityInfo: Codable, Sendable, Equatable {
    /// When it happened.
    public var at: Date
    /// The event's action, such as `sign_in`.
    public var action: String
    /// Whether it is a sign-in from a browser that had not held a session of the account.
    public var newBrowser: Bool
    /// False for what an administrator or a backend did.
    public var byOwner: Bool
    /// The IP address, if the owner acted.
    public var address: String?
    /// The browser or app, if the owner acted.
    public var userAgent: String?

    /// Makes one from its members.
    public init(at: Date, action: String, newBrowser: Bool, byOwner: Bool, address: String?, userAgent: String?) {
        self.at = at
        self.action = action
        self.newBrowser = newBrowser
        self.byOwner = byOwner
        self.address = address
        self.userAgent = userAgent
    }
}

/// The answer to `listActivity`.
public struct ActivityListAnswer: Codable, Sendable, Equatable {
    /// Newest first.
    public var events: [ActivityInfo]

    /// Makes one from its members.
    public init(events: [ActivityInfo]) {
        self.events = events
    }
}

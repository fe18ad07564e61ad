#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// A session as its owner sees it.
public struct SessionInfo: Codable, Sendable, Equatable {
    /// Its public identifier, which cannot authenticate a request.
    public var id: String
    /// Whether it is the session that asked.
    public var current: Bool
    /// When it started.
    public var createdAt: Date
    /// When it was last used, to about a minute.
    public var lastSeenAt: Date
    /// The IP address that started it.
    public var address: String
    /// The browser or app that started it.
    public var userAgent: String
    /// The name of the one app that it opens, if it was approved on another device.
    public var onlyApp: String?

    /// Makes one from its members.
    public init(id: String, current: Bool, createdAt: Date, lastSeenAt: Date, address: String, userAgent: String) {
        self.id = id
        self.current = current
        self.createdAt = createdAt
        self.lastSeenAt = lastSeenAt
        self.address = address
        self.userAgent = userAgent
    }
}

/// The answer to `listSessions`.
public struct SessionListAnswer: Codable, Sendable, Equatable {
    /// Newest first.
    public var sessions: [SessionInfo]

    /// Makes one from its members.
    public init(sessions: [SessionInfo]) {
        self.sessions = sessions
    }
}

/// The arguments of `revokeSession`.
public struct RevokeSessionRequest: Codable, Sendable, Equatable {
    /// Ends every session but the one that asks.
    public static let others: RevokeSessionRequest = RevokeSessionRequest(id: "others")

    /// The session's id, or `others`.
    public var id: String

    /// Makes one from its members.
    public init(id: String) {
        self.id = id
    }
}

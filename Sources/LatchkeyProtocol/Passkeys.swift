#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

/// A passkey as its owner sees it.
public struct PasskeyInfo: Codable, Sendable, Equatable {
    /// The credential id.
    public var id: String
    /// The name that its owner gave it.
    public var name: String
    /// When it was added.
    public var createdAt: Date
    /// When it last signed in, if it has.
    public var lastUsedAt: Date?
    /// Whether it is synced to other devices.
    public var backedUp: Bool
    /// The password manager or key that holds it, if known.
    public var provider: String?
    /// How its authenticator can be reached.
    public var transports: [String]
    /// Whether it started this session.
    public var current: Bool

    /// Makes one from its members.
    public init(
        id: String, name: String, createdAt: Date, lastUsedAt: Date? = nil, backedUp: Bool, provider: String? = nil,
        transports: [String], current: Bool
    ) {
        self.id = id
        self.name = name
        self.createdAt = createdAt
        self.lastUsedAt = lastUsedAt
        self.backedUp = backedUp
        self.provider = provider
        self.transports = transports
        self.current = current
    }
}

/// The answer to `listPasskeys`.
public struct PasskeyListAnswer: Codable, Sendable, Equatable {
    /// Oldest first.
    public var passkeys: [PasskeyInfo]
    /// The account's user handle.
    public var userHandle: String
    /// How many recovery codes are unused.
    public var recoveryCodesLeft: Int
    /// The handles of imported passkeys that do not have the account's.
    public var otherUserHandles: [String]
    /// The ids of passkeys that were removed from the account. A device may be told to drop these, and no others.
    public var removedIds: [String]

    /// Makes one from its members.
    public init(
        passkeys: [PasskeyInfo], userHandle: String, recoveryCodesLeft: Int, otherUserHandles: [String] = [],
        removedIds: [String] = []
    ) {
        self.passkeys = passkeys
        self.userHandle = userHandle
        self.recoveryCodesLeft = recoveryCodesLeft
        self.otherUserHandles = otherUserHandles
        self.removedIds = removedIds
    }
}

/// The first step of `addPasskey`, which needs a fresh session or a grant.
public struct BeginAddPasskeyRequest: Codable, Sendable, Equatable {
    /// A name for the passkey. The default is its provider's.
    public var name: String?
    /// A link or a recovery code. It must be in the body.
    public var grant: String?
    /// With a grant, how the new session is to be kept.
    public var session: SessionKind?

    /// Makes one from its members.
    public init(name: String? = nil, grant: String? = nil, session: SessionKind? = nil) {
        self.name = name
        self.grant = grant
        self.session = session
    }
}

/// The answer to finishing `addPasskey` with a link or a recovery code, which also starts a session.
public struct AddedByGrantAnswer: Codable, Sendable, Equatable {
    /// The account's id.
    public var userId: String
    /// The name that people see.
    public var displayName: String
    /// A line of text that the person may write.
    public var credo: String
    /// The session's token, for `Authorization: Bearer`.
    public var bearerToken: String
    /// The new passkey's credential id.
    public var passkeyId: String

    /// Makes one from its members.
    public init(userId: String, displayName: String, credo: String, bearerToken: String, passkeyId: String) {
        self.userId = userId
        self.displayName = displayName
        self.credo = credo
        self.bearerToken = bearerToken
        self.passkeyId = passkeyId
    }
}

/// The arguments of `renamePasskey`.
public struct RenamePasskeyRequest: Codable, Sendable, Equatable {
    /// The credential id.
    public var id: String
    /// The new name.
    public var name: String

    /// Makes one from its members.
    public init(id: String, name: String) {
        self.id = id
        self.name = name
    }
}

/// The arguments of `deletePasskey`.
public struct DeletePasskeyRequest: Codable, Sendable, Equatable {
    /// The credential id.
    public var id: String

    /// Makes one from its members.
    public init(id: String) {
        self.id = id
    }
}

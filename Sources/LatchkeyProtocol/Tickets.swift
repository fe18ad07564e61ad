#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

extension SessionKind {
    /// No session at all. `login` answers a ticket, which the site's backend redeems.
    public static let ticket: SessionKind = SessionKind(rawValue: "ticket")
}

/// The first step of a `login` that ends in a ticket. Its answer is a ``BeginSignInAnswer``.
public struct BeginTicketRequest: Codable, Sendable, Equatable {
    /// Always ``SessionKind/ticket``.
    public private(set) var session: SessionKind = .ticket
    /// What the ticket is for, in 1 to 1,024 bytes. The site's backend makes it up.
    public var context: String
    /// If given, only that account's passkeys can answer.
    public var username: String?
    /// The name or client id of the site, for a client that sends no `Origin`.
    public var app: String?

    /// Makes one from its members.
    public init(context: String, username: String? = nil) {
        self.context = context
        self.username = username
    }
}

/// What must come beside the credential in the second step of a `login` that ends in a ticket.
public struct FinishTicketRequest: Codable, Sendable, Equatable {
    /// The same as in the first step.
    public var context: String

    /// Makes one from its members.
    public init(context: String) {
        self.context = context
    }
}

/// The answer to the second step of a `login` that ends in a ticket.
public struct TicketAnswer: Codable, Sendable, Equatable {
    /// For the site's backend, which can redeem it once within two minutes.
    public var ticket: String

    /// Makes one from its members.
    public init(ticket: String) {
        self.ticket = ticket
    }
}

/// The arguments of `redeem`, which needs a backend key.
public struct RedeemRequest: Codable, Sendable, Equatable {
    /// As the browser or app sent it.
    public var ticket: String
    /// The context that the backend expects, from its own records and never from the request.
    public var context: String
    /// If given, the passkey must belong to this account.
    public var userId: String?
    /// If given, the passkey must belong to this managed account.
    public var externalId: String?
    /// If given, the passkey must belong to the account with this username.
    public var username: String?

    /// Makes one from its members.
    public init(ticket: String, context: String, userId: String? = nil, externalId: String? = nil) {
        self.ticket = ticket
        self.context = context
        self.userId = userId
        self.externalId = externalId
    }
}

/// The answer to `redeem`: whose passkey earned the ticket.
public struct RedeemAnswer: Codable, Sendable, Equatable {
    /// Latchkey's id of the account. It is not one of the site's own ids.
    public var userId: String
    /// The site's own id of the account. Nil if the account is not managed, and so is not one of the site's users.
    public var externalId: String?
    /// The name to sign in with, or `""` for none.
    public var username: String
    /// The name that people see.
    public var displayName: String
    /// The email address, or `""` for none.
    public var email: String
    /// In alphabetical order.
    public var groups: [String]
    /// The credential id of the passkey.
    public var passkeyId: String
    /// Whether the authenticator checked a PIN or biometrics.
    public var userVerified: Bool
    /// When the passkey was used.
    public var at: Date

    /// Makes one from its members.
    public init(
        userId: String, externalId: String?, username: String, displayName: String, email: String, groups: [String],
        passkeyId: String, userVerified: Bool, at: Date
    ) {
        self.userId = userId
        self.externalId = externalId
        self.username = username
        self.displayName = displayName
        self.email = email
        self.groups = groups
        self.passkeyId = passkeyId
        self.userVerified = userVerified
        self.at = at
    }
}

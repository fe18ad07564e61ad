import FoundationEssentials
import LatchkeyWire

/// The secrets that a request shows for a session.
package enum SessionProof: Sendable {
    /// Opens only a session that has no cookie.
    case token(SessionSecret)
    case cookie(SessionSecret, token: SessionSecret?)

    package var sessionID: SessionID {
        switch self {
        case .token(let secret), .cookie(let secret, _): secret.sessionID
        }
    }

    func opens(_ stored: StoredSession) -> Bool {
        switch self {
        case .token(let token):
            return stored.cookieHash == nil && token.matches(stored.tokenHash)
        case .cookie(let cookie, let token):
            let cookieIsRight = cookie.matches(stored.cookieHash)
            let tokenIsAbsentOrRight = token?.matches(stored.tokenHash) ?? true
            return cookieIsRight && tokenIsAbsentOrRight
        }
    }
}

/// A session is live if it started after `createdAt` and was used after `lastSeenAt`.
///
/// No expiry is stored with a session, so a lifetime that the operator shortens holds for existing sessions too.
package struct SessionCutoff: Sendable {
    package let createdAt: Date
    package let lastSeenAt: Date
    /// One that was approved on another device must also have started after this.
    let deviceCreatedAt: Date
    /// A passkey check with a later date was made under a wrong clock. The margin is for several hosts' clocks.
    fileprivate let latestCheck: Date

    init(_ lifetimes: Policy.Lifetimes, at now: Date) {
        createdAt = now - lifetimes.session
        lastSeenAt = now - lifetimes.idleSession
        deviceCreatedAt = now - DeviceSession.life
        latestCheck = now + 10
    }

    func admits(_ stored: StoredSession) -> Bool {
        admits(createdAt: stored.createdAt, lastSeenAt: stored.lastSeenAt, isForOneApp: stored.isForOneApp)
    }

    package func admits(createdAt: Date, lastSeenAt: Date, isForOneApp: Bool) -> Bool {
        guard !isForOneApp || createdAt > deviceCreatedAt else { return false }
        return createdAt > self.createdAt && lastSeenAt > self.lastSeenAt
    }
}

/// A live session of an enabled account, whose secret this request has shown.
package struct Session: Sendable {
    package let id: SessionID
    package let account: Account
    /// In alphabetical order.
    package let groups: [String]
    /// When a passkey was last checked in this session. A check that is dated in the future has no known age, so it counts
    /// as made in 1970, and is neither fresh nor within any maximum age.
    package let checkedAt: Date
    /// The first origin, if the passkey check that started it was signed there. No later check changes that.
    let firstOrigin: String?
    let mode: SessionMode
    let passkeyID: Int?
    let isFromBrowser: Bool

    init?(_ stored: StoredSession, cutoff: SessionCutoff) {
        guard !stored.isForOneApp, cutoff.admits(stored) else { return nil }
        id = stored.id
        account = stored.account
        groups = stored.groups
        checkedAt = stored.checkedAt <= cutoff.latestCheck ? stored.checkedAt : Date(timeIntervalSince1970: 0)
        firstOrigin = stored.firstOrigin
        mode = stored.cookieHash == nil ? .token : .cookie
        passkeyID = stored.passkeyID
        isFromBrowser = stored.isFromBrowser
    }
}

extension Account {
    /// The rule of `Visitor.isAdmitted`, for an account whose groups were read without a session.
    package func isAdmitted(byAnyOf names: [String], asMemberOf groups: [String]) -> Bool {
        names.contains { $0 == "*" ? !isManaged : groups.contains(where: $0.isIdentical(toText:)) }
    }
}

/// A session as its owner sees it in a list.
package struct SessionSummary: Sendable {
    package let id: SessionID
    package let createdAt: Date
    package let lastSeenAt: Date
    package let address: String
    package let userAgent: String
    /// The name of the one app that it opens, if it was approved on another device.
    package let onlyApp: String?
}

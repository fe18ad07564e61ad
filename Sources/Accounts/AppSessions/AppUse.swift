import FoundationEssentials
import LatchkeyWire
import MariaDB

/// How far an app has been told that a session ended.
package enum LogoutState: String, Sendable, SQLValue {
    case pending, sent, failed
    /// The app has no address to tell, so someone must close its session by hand.
    case unsupported
}

/// An account's sign-ins to one app that keeps sessions of its own.
package struct AppUse: Sendable {
    package let appID: String
    package let name: String
    package let lastSignInAt: Date
    /// `sent` only if the app has been told of every one. Nil while some session has not been ended.
    package let logout: LogoutState?
}

extension AppUse: JSONConvertible {
    package var json: JSON {
        ["clientId": appID, "name": name, "lastSignInAt": lastSignInAt, "logout": logout?.rawValue]
    }
}

/// Which of the sessions that signed in to apps are over, and so are to be told to them.
package enum EndedSessions {
    /// Every session of every account, as after a restore.
    case everyones
    case one(SessionID)
    /// Those of an account that no longer exist, even if they only expired.
    case gone(of: UserID)
    /// All of an account's, even those that an app has been told of. It may have been told before it had finished
    /// starting its own session.
    case all(of: UserID)
    /// All of an account's at the apps that it could enter only through these groups, which it has just left.
    case outside(groups: [String], of: UserID)
    /// Those of every account that an app's groups no longer admit.
    case excluded(byApp: String)
}

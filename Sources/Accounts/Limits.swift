import FoundationEssentials

/// The limits that no setting changes. docs/reference/api.md and docs/reference/events.md state them.
package enum Limits {
    package static let usernameLength: Int = 100
    /// Of a name or code as it is typed for looking up, with spare spaces and accents that are not yet composed.
    package static let typedLength: Int = 300
    package static let profileTextLength: Int = 255
    package static let passkeyNameLength: Int = 100
    package static let groupNameLength: Int = 64
    package static let keyNameLength: Int = 64
    package static let emailBytes: Int = 254
    package static let externalIDBytes: Int = 255

    package static let passkeysPerAccount: Int = 50
    /// Recovery has some room of its own, so an account can come to hold this many.
    package static let passkeysAfterRecovery: Int = passkeysPerAccount + recoveryCodes
    package static let removedPasskeysPerAccount: Int = 100
    package static let sessionsPerAccount: Int = 100
    /// Pairs of a session and an app that it signed in to. A revocation writes each, so this bounds its time.
    package static let appSessionsPerAccount: Int = 1000
    /// At this many, an account that has filled its app sessions starts no more.
    package static let waitingLogoutsPerAccount: Int = 2000
    package static let appSessionMemory: TimeInterval = 366 * 24 * 60 * 60
    package static let groupsPerAccount: Int = 50
    /// Of all of an account's groups in `Latchkey-Groups`. Web servers take a header of about 8 KiB.
    package static let groupsHeaderBytes: Int = 8000
    package static let linksPerAccount: Int = 10
    package static let recoveryCodes: Int = 10
    package static let listedCredentials: Int = 1000

    /// Of one account, with the same action, outcome and app.
    package static let likeEventsPerDay: Int = 400
    package static let refusedAdminCallsPerHour: Int = 20
    /// A person is shown this many of their own events, and besides those the latest new browsers and new passkeys.
    package static let ownEvents: Int = 20
    package static let ownAlarms: Int = 5
    package static let anonymousEventsPerAccount: Int = 50
    package static let anonymousEventsWithoutAccount: Int = 1000

    package static let enrollmentsPerAccount: Int = 10
    package static let enrollmentLife: TimeInterval = 5 * 60
    package static let ticketContextBytes: Int = 1024
    package static let ticketLife: TimeInterval = 2 * 60
    package static let ownLinkLife: TimeInterval = 15 * 60
    /// How long past its expiry a spent challenge is remembered: more than any clock skew between database hosts.
    package static let spentMarkerMargin: TimeInterval = 60 * 60
}

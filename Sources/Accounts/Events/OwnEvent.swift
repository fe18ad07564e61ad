import FoundationEssentials
import MariaDB

/// A sign-in or a change, as the account's owner sees it.
package struct OwnEvent: Sendable {
    /// What tells a person whether someone else has been in their account.
    fileprivate static let actions: [Event.Action] = [
        .signUp, .signIn, .addPasskey, .renamePasskey, .deletePasskey, .createRecoveryCodes, .revokeRecoveryCodes,
        .createLink, .revokeSession, .endSessions, .cleanStart, .updateProfile, .renameAccount, .changeEmail,
        .addToGroup, .removeFromGroup, .disableAccount, .enableAccount,
    ]

    package let at: Date
    package let action: Event.Action
    package let isFromNewBrowser: Bool
    /// False for what an administrator, a key or a command did.
    package let isByOwner: Bool
    /// Nil unless the owner acted, as is `userAgent`.
    package let address: String?
    package let userAgent: String?
}

extension EventStore {
    /// The newest first. Refusals are left out, since anyone can cause those.
    package func ownEvents(of id: UserID) throws -> [OwnEvent] {
        try database.rows(
            """
            SELECT at, action, action = \(Event.Action.signIn) AND detail <=> \(Event.newBrowserDetail),
                actor_kind IS NULL, IF(actor_kind IS NULL, address, NULL), IF(actor_kind IS NULL, user_agent, NULL)
            FROM event FORCE INDEX (subject)
            WHERE user_id = \(id) AND anonymous = FALSE AND refusal IS NULL AND action IN (\(list: OwnEvent.actions))
            ORDER BY id DESC LIMIT \(Limits.ownEvents)
            """
        ) { row in
            OwnEvent(
                at: try row.next(), action: try row.next(), isFromNewBrowser: try row.next(), isByOwner: try row.next(),
                address: try row.next(), userAgent: try row.next())
        }
    }
}

import FoundationEssentials
import MariaDB

/// A sign-in or a change, as the account's owner sees it.
package struct OwnEvent: Sendable {
    /// What tells a person whether someone else has been in their account.
    fileprivate static let actions: [Event.Action] = [
        .signUp, .signIn, .addPasskey, .renamePasskey, .deletePasskey, .createRecoveryCodes, .revokeRecoveryCodes,
        .createLink, .revokeSession, .endSessions, .cleanStart, .updateProfile, .renameAccount, .changeEmail,
        .addToGroup, .removeFromGroup, .disableAccount, .enableAccount, .createToken, .revokeToken, .approveDevice,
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
    /// The newest first. Refusals are left out, since anyone can cause those. The latest new browsers and new passkeys
    /// are always among them, so that an intruder cannot bury those under harmless changes.
    package func ownEvents(of id: UserID) throws -> [OwnEvent] {
        func latest(_ count: Int, where condition: SQL) -> SQL {
            """
            (SELECT id, at, action, detail, actor_kind, address, user_agent FROM event FORCE INDEX (subject)
            WHERE user_id = \(id) AND anonymous = FALSE AND refusal IS NULL AND \(condition)
            ORDER BY id DESC LIMIT \(count))
            """
        }
        let recent = latest(Limits.ownEvents, where: "action IN (\(set: OwnEvent.actions))")
        let browsers = latest(
            Limits.ownAlarms, where: "action = \(Event.Action.signIn) AND detail = \(Event.newBrowserDetail)")
        let passkeys = latest(Limits.ownAlarms, where: "action = \(Event.Action.addPasskey)")
        return try database.rows(
            """
            SELECT at, action, detail, actor_kind IS NULL, IF(actor_kind IS NULL, address, NULL),
                IF(actor_kind IS NULL, user_agent, NULL)
            FROM (\(recent) UNION \(browsers) UNION \(passkeys)) shown ORDER BY id DESC
            """
        ) { row in
            let at: Date = try row.next()
            let action: Event.Action = try row.next()
            let isNew = Event.isFromNewBrowser(action: action.rawValue, refusal: nil, detail: try row.next())
            return OwnEvent(
                at: at, action: action, isFromNewBrowser: isNew, isByOwner: try row.next(), address: try row.next(),
                userAgent: try row.next())
        }
    }
}

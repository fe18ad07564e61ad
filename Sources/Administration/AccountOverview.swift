import Accounts
import FoundationEssentials
import MariaDB

/// An account as an administrator sees it in a list.
package struct AccountOverview: Sendable {
    package let account: Account
    package let isDisabled: Bool
    package let groups: [String]
    package let passkeyCount: Int
    package let createdAt: Date?
    package let lastUsedAt: Date?
    package let lastSeenAt: Date?
    package let openedByHelpdeskAt: Date?
    /// What its groups confer, whether or not it is enabled.
    package let role: Role?

    /// When the account `u` last used a passkey or a session, or did anything that left an event.
    static let lastSeen: SQL = """
        NULLIF(GREATEST(IFNULL(\(Account.lastUse), \(never)),
            IFNULL((SELECT MAX(s.last_seen_at) FROM usersession s WHERE s.user_id = u.id), \(never)),
            IFNULL((SELECT e.at FROM event e FORCE INDEX (subject)
                WHERE e.user_id = u.id AND e.anonymous = FALSE AND e.actor_kind IS NULL AND e.address <> ''
                ORDER BY e.id DESC LIMIT 1), \(never))), \(never))
        """
    private static let never: SQL = "TIMESTAMP '1001-01-01 00:00:00'"

    static let select: SQL = """
        SELECT \(Account.columns), u.disabled,
            (SELECT GROUP_CONCAT(g.name ORDER BY g.name) FROM usergroup g WHERE g.user_id = u.id),
            (SELECT COUNT(*) FROM usercredential c WHERE c.user_id = u.id), u.creation_date, \(Account.lastUse),
            \(lastSeen), u.helpdesk_opened_at
        FROM user u
        """

    init(_ row: inout Row, policy: Policy) throws {
        account = try Account(&row)
        isDisabled = try row.next()
        groups = GroupName.list(column: try row.next())
        passkeyCount = try row.next()
        createdAt = try row.next()
        lastUsedAt = try row.next()
        lastSeenAt = try row.next()
        openedByHelpdeskAt = try row.next()
        role = policy.role(of: account, in: groups)
    }
}

/// One account with its ways in.
package struct AccountDetails: Sendable {
    package let overview: AccountOverview
    package let passkeys: [Passkey]
    package let sessions: [SessionSummary]
    package let apps: [AppUse]
    package let recoveryCodesLeft: Int
}

/// An account as an administrator's change left it.
package struct ChangedAccount: Sendable {
    package enum Warning: String, Sendable {
        /// The account has been given a role, and a member of the helpdesk may hold one of its passkeys.
        case openedByHelpdesk = "opened_by_helpdesk"
    }

    package internal(set) var overview: AccountOverview
    package internal(set) var endedSessions: Int = 0
    package internal(set) var warnings: [Warning] = []
    /// After a clean start, the owner's only way in.
    package internal(set) var link: IssuedGrant?
}

/// A group, which exists while it has a member.
package struct GroupOverview: Sendable {
    /// Members are counted this far, so that a list of large groups is quick.
    package static let countLimit: Int = 1000

    package let name: String
    package let members: Int
    package let hasMoreMembers: Bool
    package let role: Role?
}

import FoundationEssentials
import MariaDB

/// An account as an operator sees it in a list.
package struct AccountOverview: Sendable {
    package let account: Account
    package let isDisabled: Bool
    package let groups: [String]
    package let passkeyCount: Int
    package let createdAt: Date?
    package let lastUsedAt: Date?
    fileprivate let usernameKey: String?

    fileprivate static let select: SQL = """
        SELECT \(Account.columns), u.disabled,
            (SELECT GROUP_CONCAT(g.name ORDER BY g.name) FROM usergroup g WHERE g.user_id = u.id),
            (SELECT COUNT(*) FROM usercredential c WHERE c.user_id = u.id), u.creation_date,
            (SELECT MAX(c.last_used_at) FROM usercredential c WHERE c.user_id = u.id), u.username_key
        FROM user u IGNORE INDEX (pending_until) WHERE u.pending_until IS NULL
        """

    fileprivate init(_ row: inout Row) throws {
        (account, isDisabled) = (try Account(&row), try row.next())
        groups = try row.next(String?.self)?.split(separator: ",").map(String.init) ?? []
        (passkeyCount, createdAt) = (try row.next(), try row.next())
        (lastUsedAt, usernameKey) = (try row.next(), try row.next())
    }
}

/// One account with its ways in.
package struct AccountDetails: Sendable {
    package let overview: AccountOverview
    package let passkeys: [Passkey]
    package let sessions: [SessionSummary]
    package let recoveryCodesLeft: Int
}

extension Accounts {
    /// Every account, a page at a time: by username, and then those that have none, by id.
    package func forEachPageOfAccounts(_ body: ([AccountOverview]) throws -> Void) throws {
        func walk(from start: SQL, by order: SQL, next: (AccountOverview) -> SQL) throws {
            var condition = start
            while true {
                let page = try database.rows(
                    "\(AccountOverview.select) AND \(condition) ORDER BY \(order) LIMIT 1000", AccountOverview.init)
                guard let last = page.last else { return }
                try body(page)
                condition = next(last)
            }
        }
        try walk(from: "u.username_key IS NOT NULL", by: "u.username_key") { "u.username_key > \($0.usernameKey)" }
        try walk(from: "u.username_key IS NULL", by: "u.id") { "u.username_key IS NULL AND u.id > \($0.account.id)" }
    }

    package func details(of reference: AccountReference) throws -> AccountDetails {
        let id = try resolve(reference)
        guard let overview = try overview(of: id) else { throw reference.notFound }
        return AccountDetails(
            overview: overview, passkeys: try passkeys(of: id), sessions: try sessions(of: id),
            recoveryCodesLeft: try recoveryCodesLeft(of: id))
    }

    func overview(of id: UserID) throws -> AccountOverview? {
        try database.first("\(AccountOverview.select) AND u.id = \(id)", AccountOverview.init)
    }
}

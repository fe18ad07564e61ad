import Accounts
import Apps
import FoundationEssentials
import LatchkeyCrypto
import LatchkeyWire
import MariaDB
import OAuth

/// Someone as an app may know them.
struct Person: Sendable {
    static let claimNames: [String] = [
        "sub", "name", "given_name", "family_name", "preferred_username", "email", "email_verified", "groups",
    ]

    let account: Account
    /// In alphabetical order.
    let groups: [String]

    /// The same for the ID token and for userinfo. A claim with no value is left out (Core §5.3.2). The app's own
    /// claims need no scope, since many apps cannot ask for one.
    func claims(for scopes: Scopes, adding appClaims: [GroupClaim]) -> [JSON.Member] {
        var claims: [(name: String, value: JSON?)] = [("sub", account.id.subject.json)]
        if scopes.contains(.profile) {
            let name = account.displayName.isEmpty ? account.username : account.displayName
            claims += [("name", name?.json), ("preferred_username", account.username?.json)]
            claims += [
                ("given_name", account.personalName.given?.json), ("family_name", account.personalName.family?.json),
            ]
        }
        if scopes.contains(.email), let email = account.email {
            claims += [("email", email.json), ("email_verified", account.isEmailVerified.json)]
        }
        if scopes.contains(.groups) { claims.append(("groups", groups.json)) }
        return claims.compactMap { name, value in value.map { JSON.Member(name, $0) } }
            + appClaims.members(for: account, in: groups)
    }
}

extension UserID {
    /// The `sub` claim. It must be ASCII (Core §2), or an app could take an imported "josé" for "jose". The hash is
    /// longer than any id, so it equals none.
    var subject: String {
        description.utf8.allSatisfy { $0 < 0x80 } ? description : Base64.url(SHA256.hash(Array(description.utf8)))
    }
}

/// The session behind a code or a token, with its account as it is at this request.
struct BackingSession: Sendable {
    /// These come last in a query, which gives one row for each of the account's groups.
    static let columns: SQL =
        "s.id, s.created_at, s.last_seen_at, s.device_term IS NOT NULL, u.disabled, \(Account.columns), g.name"
    /// For a query that calls the `appauthorization` table `z`. It calls the app `a`.
    static let joins: SQL = """
        STRAIGHT_JOIN app a ON a.id = z.app_id AND a.registration = z.app_registration
        STRAIGHT_JOIN usersession s ON s.id = z.session_id AND \(DeviceSession.opensApp)
        STRAIGHT_JOIN user u ON u.id = s.user_id
        LEFT JOIN usergroup g ON g.user_id = u.id
        """

    let id: SessionID
    private let createdAt: Date
    let lastSeenAt: Date
    private let isForOneApp: Bool
    private let isDisabled: Bool
    let person: Person

    init(_ row: inout Row, of rows: [Row]) throws {
        id = try row.next()
        createdAt = try row.next()
        lastSeenAt = try row.next()
        isForOneApp = try row.next()
        isDisabled = try row.next()
        let groups = rows.compactMap { $0.values.last.flatMap { String(sqlValue: $0) } }
        person = Person(account: try Account(&row), groups: groups.sorted())
    }

    /// Why the session does not open an app that is for `groups`, or nil if it does.
    func objection(forGroups groups: [String], cutoff: SessionCutoff) -> String? {
        if isDisabled { return "The account is disabled." }
        if !cutoff.admits(createdAt: createdAt, lastSeenAt: lastSeenAt, isForOneApp: isForOneApp) {
            return "The person's session has ended."
        }
        let isMember = person.account.isAdmitted(byAnyOf: groups, asMemberOf: person.groups)
        return isMember ? nil : "The account is not in any of the app's groups."
    }
}

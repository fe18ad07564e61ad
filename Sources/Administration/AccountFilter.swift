import Accounts
import FoundationEssentials
import MariaDB

/// A kind of account that an administrator may want to look after.
package enum AccountState: String, Decodable, Sendable {
    case disabled
    /// Enabled, and one lost device away from being locked out.
    case onePasskey = "one_passkey"
    /// Enabled, and neither made nor seen in the last 90 days.
    case dormant

    private static let dormancy: TimeInterval = 90 * 86_400

    /// On the account `u`.
    func condition(at now: Date) -> SQL {
        let cutoff = now - Self.dormancy
        return switch self {
        case .disabled: "u.disabled"
        case .onePasskey: "NOT u.disabled AND (SELECT COUNT(*) FROM usercredential c WHERE c.user_id = u.id) = 1"
        case .dormant:
            """
            NOT u.disabled AND (u.creation_date >= \(cutoff)) IS NOT TRUE
                AND (\(AccountOverview.lastSeen) >= \(cutoff)) IS NOT TRUE
            """
        }
    }
}

/// Which accounts are wanted. A nil member leaves none out.
package struct AccountFilter {
    /// The start of an email, or of any word of a name.
    package var query: String?
    package var group: GroupName?
    /// A site's name or client id. Without it the accounts are Latchkey's own, or for a site's key, that site's.
    package var app: String?
    package var state: AccountState?
    /// An app's groups, for the accounts that they admit.
    package var admittedBy: [String]?
    package var isOnlyEnabled: Bool = false

    package init(query: String? = nil, group: GroupName? = nil, app: String? = nil) {
        self.query = query
        self.group = group
        self.app = app
    }

    /// On the account `u`. It follows the rule of `Account.isAdmitted`.
    var admission: SQL {
        let isEnabled: SQL = isOnlyEnabled ? "NOT u.disabled" : "TRUE"
        guard let groups = admittedBy else { return isEnabled }
        let isMember: SQL = "u.id IN (SELECT user_id FROM usergroup WHERE name IN (\(set: groups)))"
        let isAdmitted: SQL = groups.contains("*") ? "(u.account_external_id IS NULL OR \(isMember))" : isMember
        return "\(isEnabled) AND \(isAdmitted)"
    }
}

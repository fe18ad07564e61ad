import MariaDB

/// How much an actor may administer. People have the first two, by their groups. Keys have any but `helpdesk`.
package enum Role: String, Sendable, SQLValue, CaseIterable {
    case admin, helpdesk, reader, backend
}

extension Policy {
    /// Whether either group is set, so that people can administer in a browser.
    package var hasRoles: Bool { adminGroup != nil || helpdeskGroup != nil }

    /// The role that these groups confer, if the account is not managed.
    package func role(ofGroups groups: [String]) -> Role? {
        if let adminGroup, groups.contains(adminGroup.text) { return .admin }
        if let helpdeskGroup, groups.contains(helpdeskGroup.text) { return .helpdesk }
        return nil
    }

    /// A managed account has no role in any group, because a backend key can add a passkey to it.
    package func role(of account: Account, in groups: [String]) -> Role? {
        account.isManaged ? nil : role(ofGroups: groups)
    }
}

import MariaDB

/// Answers who holds a role at this moment, and keeps the site from losing its last administrator.
package struct RoleService: Service {
    package let work: Work

    /// Nil if the key has been removed, or the person is disabled, deleted or in neither group.
    package func current(of actor: EventActor) throws -> Role? {
        switch (actor.kind, actor.id) {
        case (.command, _): .admin
        case (.key, let id?): try database.keys.key(id)?.role
        case (.person, let id?): try current(of: UserID(stored: id))
        case (_, nil): nil
        }
    }

    /// Refuses if the account is the only enabled administrator. Call it in the transaction that would change that.
    /// An administrator with no passkey cannot take over from one who has one: a link to it may end with its maker's role.
    ///
    /// It locks another administrator, so that two transactions cannot each rely on the one that the other removes.
    package func requireAnotherAdministrator(besides id: UserID) throws {
        guard let group = policy.adminGroup, try current(of: id) == .admin else { return }
        let needsPasskey = try database.passkeys.exists(of: id)
        let others = try database.groups.enabledUnmanagedMembers(
            of: group, besides: id, withPasskey: needsPasskey, limit: 10)
        for other in others {
            try database.users.lock(other)
            if try current(of: other) == .admin, try !needsPasskey || database.passkeys.exists(of: other) { return }
        }
        throw Refusal.lastAdministrator
    }

    /// Whether the account's groups give it a role at this moment, whether or not it is enabled.
    func isConferred(on id: UserID) throws -> Bool {
        guard policy.hasRoles, let account = try database.users.account(id) else { return false }
        return try conferred(on: account) != nil
    }

    /// Whether the maker of a grant could still make it. A promotion of the maker does not widen what it made before.
    func upholds(_ grant: OneTimeSecret) throws -> Bool {
        try grant.maker.map { try upholds($0, inviting: grant.invitee, linking: grant.userID) } ?? true
    }

    package func upholds(_ maker: GrantMaker, inviting invitee: Invitee, linking target: UserID? = nil) throws -> Bool {
        guard let role = try current(of: maker.actor) else { return false }
        guard role == .helpdesk || maker.role == .helpdesk else { return true }
        guard let target else { return invitee.isWithinHelpdeskPower }
        return policy.role(ofGroups: try database.groups.names(of: target)) == nil
    }

    private func conferred(on account: Account) throws -> Role? {
        policy.role(of: account, in: try database.groups.names(of: account.id))
    }

    private func current(of id: UserID) throws -> Role? {
        guard try database.users.isEnabled(id), let account = try database.users.account(id) else { return nil }
        return try conferred(on: account)
    }
}

import Accounts
import LatchkeyWire
import MariaDB

/// Finds and lists accounts and groups.
package struct AccountDirectory: AdministrativeService {
    let administrator: Administrator

    /// With a state in the filter, a page may be short, or even empty, before the end.
    package func accounts(_ filter: AccountFilter, _ paging: Paging) throws -> Page<AccountOverview> {
        try administrator.require(.listAccounts)
        let app = filter.app
        let site = try app == nil ? administrator.backend?.site : app.flatMap(work.sites.holder)
        if let key = administrator.backend, key.site != site {
            throw Refusal.forbidden("A site's key lists only that site's accounts.")
        }
        let found = try AccountSearch(filter, site: site, onlyManaged: app != nil, at: now, in: database)
            .page(paging)
        guard !found.items.isEmpty else { return Page(items: [], next: found.next) }
        let rows = try overviews(where: "u.id IN (\(set: found.items))")
        let byID = Dictionary(rows.map { ($0.account.id, $0) }) { first, _ in first }
        return Page(items: found.items.compactMap { byID[$0] }, next: found.next)
    }

    package func details(of reference: AccountReference) throws -> AccountDetails {
        try administrator.require(.read)
        guard let overview = try overview(of: resolve(reference)) else { throw AdministrationError.notFound(reference) }
        return try details(of: overview)
    }

    package func details(of overview: AccountOverview) throws -> AccountDetails {
        try administrator.requireSight(of: overview.account)
        let id = overview.account.id
        return AccountDetails(
            overview: overview, passkeys: try work.passkeys.all(of: id), sessions: try work.sessions.all(of: id),
            apps: try database.appSessions.uses(by: id), recoveryCodesLeft: try work.grants.recoveryCodesLeft(of: id))
    }

    /// By name.
    package func groups(_ paging: Paging) throws -> Page<GroupOverview> {
        try administrator.require(.list)
        guard let after = try? paging.after.map(GroupName.init)?.text ?? "" else { throw Paging.invalidCursor }
        let names = Page(try database.groups.names(after: after, limit: paging.limit + 1), limit: paging.limit) { $0 }
        let groups = try names.items.map { name in
            let count = try database.groups.memberCount(of: name, upTo: GroupOverview.countLimit + 1)
            return GroupOverview(
                name: name, members: min(count, GroupOverview.countLimit),
                hasMoreMembers: count > GroupOverview.countLimit, role: policy.role(ofGroups: [name]))
        }
        return Page(items: groups, next: names.next)
    }

    /// Those of the names that have no member, and so may be mistyped. Names that have a meaning anyway are left out.
    package func emptyGroups(among names: some Sequence<String>) throws -> [String] {
        try administrator.require(.list)
        return try Set(names).sorted().filter { name in
            guard name != "*", policy.role(ofGroups: [name]) == nil else { return false }
            return try database.groups.memberCount(of: name, upTo: 1) == 0
        }
    }

    /// Whether an enabled account has the role `admin`.
    package func hasAdministrator() throws -> Bool {
        guard let group = policy.adminGroup else { return false }
        return try !database.groups.enabledUnmanagedMembers(of: group, besides: nil, limit: 1).isEmpty
    }

    func overview(of id: UserID) throws -> AccountOverview? {
        try overviews(where: "u.id = \(id)").first
    }

    func resolve(_ reference: AccountReference) throws -> UserID {
        guard let id = try find(reference) else { throw AdministrationError.notFound(reference) }
        return id
    }

    /// Anyone may take another account's id as their username, so text that fits two accounts is refused.
    func find(_ reference: AccountReference) throws -> UserID? {
        try reference.find(in: work, for: administrator.backend)
    }

    private func overviews(where condition: SQL) throws -> [AccountOverview] {
        try database.rows("\(AccountOverview.select) WHERE \(condition)") { try AccountOverview(&$0, policy: policy) }
    }
}

import Accounts
import MariaDB

/// Puts accounts in groups and takes them out.
package struct GroupChanges: AdministrativeService {
    let administrator: Administrator

    package func add(_ reference: AccountReference, to groups: Set<GroupName>, on terms: PromotionTerms) throws
        -> ChangedAccount
    {
        try administrator.change(reference, using: [.assign], on: terms) { target, _ in
            try set(Set(target.groups).union(groups.map(\.text)), of: target)
        }
    }

    /// Refuses a group that the account is not in. Otherwise a mistyped name would leave the account its access.
    package func remove(_ reference: AccountReference, from groups: Set<GroupName>) throws -> ChangedAccount {
        try administrator.change(reference, using: [.assign]) { target, _ in
            if let stray = groups.map(\.text).sorted().first(where: { !target.groups.contains($0) }) {
                throw AdministrationError.notInGroup(stray, actual: target.groups)
            }
            try set(Set(target.groups).subtracting(groups.map(\.text)), of: target)
        }
    }

    /// The caller's transaction must have locked the account.
    func replace(of target: AccountOverview, with groups: Set<GroupName>) throws {
        try set(Set(groups.map(\.text)), of: target)
    }

    /// The caller's transaction must have locked the account.
    func addOrdinary(_ groups: Set<GroupName>, to target: AccountOverview) throws {
        let names = groups.map(\.text)
        guard policy.role(ofGroups: names) == nil else { throw AdministrationError.groupGivesRole }
        try set(Set(target.groups).union(names), of: target)
    }

    private func set(_ names: Set<String>, of target: AccountOverview) throws {
        let (id, added) = (target.account.id, names.subtracting(target.groups).sorted())
        guard added.isEmpty || GroupName.fitOneAccount(names) else { throw AdministrationError.tooManyGroups }
        let removed = target.groups.filter { !names.contains($0) }
        for name in removed {
            if name == policy.adminGroup?.text { try administrator.requireAnotherAdministrator(besides: target) }
            try database.groups.remove(id, from: name)
            try work.audit.record(.removeFromGroup, about: id, detail: name)
        }
        for name in added {
            try database.groups.add(id, to: name)
            try work.audit.record(.addToGroup, about: id, detail: name)
        }
        if !removed.isEmpty { try database.appSessions.tellApps(of: .outside(groups: removed, of: id)) }
    }
}

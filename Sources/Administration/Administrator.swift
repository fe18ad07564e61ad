import Accounts
import MariaDB

/// Who is administering.
package enum AdministrativeActor: Sendable {
    /// Someone who can run `latchkey` with the site's settings.
    case commandLine
    case person(Session)
    case key(APIKey)

    /// What events call it.
    var identity: EventActor {
        switch self {
        case .commandLine: .command
        case .person(let session): EventActor(session.account)
        case .key(let key): EventActor(key)
        }
    }

    /// Set if the actor is a backend, which sees only its own site.
    var backend: APIKey? { if case .key(let key) = self, key.role == .backend { key } else { nil } }

    /// The actor need not have a role.
    package func record(
        _ refusal: Refusal, of operation: String, about reference: AccountReference?, isChange: Bool, in work: Work
    ) throws {
        let id = try? reference?.find(in: work, for: backend)
        try work.audit.recordRefusal(refusal, of: operation, by: identity, about: id, isChange: isChange)
    }
}

/// The only way to read or change other people's accounts. Making one takes an actor that has a role.
package struct Administrator: Service {
    package let work: Work
    package let role: Role
    /// What events call the actor.
    package let identity: EventActor
    private let actor: AdministrativeActor

    package init(_ actor: AdministrativeActor, doing work: Work) throws(Refusal) {
        switch actor {
        case .commandLine: role = .admin
        case .key(let key): role = key.role
        case .person(let session):
            guard let role = work.site.policy.role(of: session.account, in: session.groups) else {
                throw .forbidden("This account may not administer.")
            }
            try work.firstOrigin.require(startOf: session)
            self.role = role
        }
        self.actor = actor
        identity = actor.identity
        self.work = work
        work.attribute(to: identity)
    }

    var backend: APIKey? { actor.backend }

    package var directory: AccountDirectory { AccountDirectory(administrator: self) }
    package var accounts: AccountChanges { AccountChanges(administrator: self) }
    package var groups: GroupChanges { GroupChanges(administrator: self) }
    package var grants: AdministrativeGrants { AdministrativeGrants(administrator: self) }
    package var events: EventDirectory { EventDirectory(administrator: self) }
    package var keys: KeyChanges { KeyChanges(administrator: self) }

    package func require(_ power: Power) throws(Refusal) {
        let isListOfOwnSite = power == .listAccounts && backend?.site != nil
        guard power.roles.contains(role) || isListOfOwnSite else {
            throw .forbidden("The role \(role) may not \(power.rawValue).")
        }
    }

    func requireSight(of account: Account) throws(Refusal) {
        guard role != .backend || (account.isManaged && account.site == backend?.site) else {
            throw .forbidden("A backend key reaches only managed accounts.")
        }
    }

    /// Only the command line may leave the site without an administrator, because only it can make the first.
    func requireAnotherAdministrator(besides target: AccountOverview) throws {
        if identity != .command { try work.roles.requireAnotherAdministrator(besides: target.account.id) }
    }

    /// Runs a change. The actor is checked again inside its transaction, so that nothing commits after a revocation.
    package func transaction<Result>(using powers: [Power], _ body: () throws -> Result) throws -> Result {
        for power in powers { try require(power) }
        if case .person(let session) = actor { try work.sessions.requireFresh(session) }
        return try database.transaction {
            if case .person(let session) = actor { try work.ownChanges.lockAccount(of: session) }
            guard try work.roles.current(of: identity) == role else {
                throw Refusal.forbidden("The actor's role has just changed.")
            }
            return try body()
        }
    }

    /// Runs `body` in a transaction that has locked the account, if the actor may change that account.
    package func withLocked<Result>(
        _ reference: AccountReference, using powers: [Power], _ body: (AccountOverview) throws -> Result
    ) throws -> Result {
        try transaction(using: powers) {
            let id = try directory.resolve(reference)
            try database.users.lock(id)
            guard let target = try directory.overview(of: id) else { throw AdministrationError.notFound(reference) }
            try requireSight(of: target.account)
            guard role != .helpdesk || policy.role(ofGroups: target.groups) == nil else {
                throw Refusal.forbidden("The helpdesk may not change an administrator or a member of the helpdesk.")
            }
            return try body(target)
        }
    }

    /// Changes a locked account and reads it again. `body` notes in its second argument what else it did.
    func change(
        _ reference: AccountReference, using powers: [Power], on terms: PromotionTerms = .unstated,
        _ body: (AccountOverview, inout ChangedAccount) throws -> Void
    ) throws -> ChangedAccount {
        try withLocked(reference, using: powers) { before in
            var changed = ChangedAccount(overview: before)
            try body(before, &changed)
            let id = before.account.id
            changed.overview = try directory.overview(of: id) ?? before
            let role = changed.overview.role
            let isPromoted = role != nil && role != before.role && before.role != .admin
            try accounts.apply(terms, to: &changed, isPromoted: isPromoted)
            let after = changed.overview

            // These grants are refused anyway. Deleting them keeps them dead if the change is undone.
            if after.role == nil || after.isDisabled { try database.grants.deleteAll(madeBy: id) }
            if policy.role(ofGroups: after.groups) != nil { try database.grants.deleteHelpdeskLinks(to: id) }
            return changed
        }
    }
}

/// One area of what an administrator can do.
protocol AdministrativeService: Service {
    var administrator: Administrator { get }
}

extension AdministrativeService {
    package var work: Work { administrator.work }
}

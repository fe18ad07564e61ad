import Accounts
import FoundationEssentials
import LatchkeyWire
import MariaDB

/// Makes, lists and withdraws invitations, and makes links for other people's accounts.
package struct AdministrativeGrants: AdministrativeService {
    package static let longestLife: Int = 365 * 86_400
    private static let invitationLife: TimeInterval = 7 * 86_400
    private static let linkLife: TimeInterval = 86_400

    let administrator: Administrator

    /// Keeps the name and the email from other invitations, but not from someone who signs up first.
    package func invite(_ invitee: Invitee, for life: TimeInterval?) throws -> NewInvitation {
        try administrator.transaction(using: invitee.powers) {
            try InviteeCheck(in: work).check(invitee)
            return try insert(invitee, for: life)
        }
    }

    /// The caller's transaction must have checked the invitee.
    func insert(_ invitee: Invitee, for life: TimeInterval?) throws -> NewInvitation {
        let grant = IssuedGrant(expiresAt: now + (life ?? Self.invitationLife))
        let id = try database.grants.insert(
            .invitation, secret: grant.secret, for: nil, by: maker, at: now, expiresAt: grant.expiresAt,
            inviting: invitee)
        try work.audit.record(.createInvitation, about: nil, detail: detail(of: invitee))
        return NewInvitation(id: id, invitee: invitee, grant: grant)
    }

    /// The invitations that would work now, newest first.
    package func invitations(_ paging: Paging) throws -> Page<Invitation> {
        try administrator.require(.list)
        let highest = try paging.number().map { max($0 - 1, 0) } ?? .max
        let found = try database.grants.invitations(withIDs: 0...highest, at: now, limit: paging.limit + 1)
        var page = Page(found, limit: paging.limit) { String($0.id) }
        page.items = try page.items.filter { try work.roles.upholds($0.maker, inviting: $0.invitee) }
        return page
    }

    package func revokeInvitation(_ id: String) throws {
        try administrator.transaction(using: [.grant]) {
            let open = try changeableInvitation(id)
            guard try database.grants.delete(open.id) else { throw AdministrationError.unknownInvitation }
            try work.audit.record(.revokeInvitation, about: nil, detail: detail(of: open.invitee))
        }
    }

    func changeableInvitation(_ id: String) throws -> Invitation {
        guard let id = Int(id), let open = try database.grants.invitations(withIDs: id...id, at: now, limit: 1).first
        else { throw AdministrationError.unknownInvitation }
        guard administrator.role == .admin || open.maker.role == .helpdesk else {
            throw Refusal.forbidden("The helpdesk may change or withdraw only the helpdesk's invitations.")
        }
        return open
    }

    package func link(_ reference: AccountReference, for life: TimeInterval?) throws -> (IssuedGrant, Account) {
        try administrator.withLocked(reference, using: [.grant]) { target in
            guard target.account.site == nil else { throw Refusal.siteOnly }
            guard !target.isDisabled else { throw AdministrationError.accountDisabled }
            return (try insertLink(to: target.account.id, for: life), target.account)
        }
    }

    /// The caller's transaction must have locked the account.
    func insertLink(to id: UserID, for life: TimeInterval? = nil) throws -> IssuedGrant {
        let grant = IssuedGrant(expiresAt: now + (life ?? Self.linkLife))
        try database.grants.insert(.link, secret: grant.secret, for: id, by: maker, at: now, expiresAt: grant.expiresAt)
        try work.audit.record(.createLink, about: id)
        return grant
    }

    private var maker: GrantMaker { GrantMaker(administrator.identity, as: administrator.role) }

    /// The event belongs to no account, so a name in it outlasts that account's deletion. Only staff names may.
    func detail(of invitee: Invitee) -> String? {
        let name = policy.isStaff ? invitee.username.map { "username: \($0)" } : nil
        let groups = invitee.groups.isEmpty ? nil : "groups: " + invitee.groups.joined(separator: ",")
        return [groups, name].compactMap(\.self).joined(separator: "; ").nonEmpty
    }
}

extension Invitee {
    /// What it takes to invite them.
    var powers: [Power] { isWithinHelpdeskPower ? [.grant] : [.grant, .assign] }

    /// Reads what was typed. An empty value counts as absent.
    package init(username: String?, displayName: String?, email: String?, groups: Set<GroupName>) throws(Refusal) {
        self.init()
        self.username = try username?.nonEmpty.map(Username.init)?.text
        self.displayName = try displayName?.limited(to: Limits.profileTextLength, as: "displayName").trimmed.nonEmpty
        self.email = try email?.nonEmpty.map(Email.init)?.text
        self.groups = groups.map(\.text).sorted()
    }
}

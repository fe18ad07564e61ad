import Accounts
import FoundationEssentials
import MariaDB

extension AdministrativeGrants {
    /// Replaces an open invitation with a changed one. `grant` is nil if the link that was sent now opens that one.
    ///
    /// The id changes, so a sign-up that has begun cannot finish on the old terms. Only the maker may keep the link,
    /// since it ends when its maker leaves, and anyone else who knew it could use it after leaving.
    package func changeInvitation(
        _ id: String, reissuing: Bool, for life: TimeInterval?, _ change: (Invitee) throws -> Invitee
    ) throws -> (invitation: Invitation, grant: IssuedGrant?) {
        try administrator.transaction(using: [.grant]) {
            let old = try changeableInvitation(id)
            guard try work.roles.upholds(old.maker, inviting: old.invitee) else {
                throw AdministrationError.unknownInvitation
            }
            let invitee = try change(old.invitee)
            for power in invitee.powers { try administrator.require(power) }
            try InviteeCheck(in: work, besides: old.id).check(invitee)
            let keepsLink =
                !reissuing && old.maker.actor == administrator.identity && old.maker.role == administrator.role

            let remaining = old.expiresAt.timeIntervalSince(now)
            try work.audit.record(.revokeInvitation, about: nil, detail: detail(of: old.invitee))
            let new = try insert(invitee, for: life ?? (keepsLink ? remaining : nil))
            let wasOpen =
                keepsLink
                ? try database.grants.moveSecret(from: old.id, to: new.id) : try database.grants.delete(old.id)
            guard wasOpen else { throw AdministrationError.unknownInvitation }
            return (try changeableInvitation(String(new.id)), keepsLink ? nil : new.grant)
        }
    }
}

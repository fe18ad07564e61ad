import FoundationEssentials
import MariaDB

/// A grant that has just been made. Its secret exists nowhere else.
package struct IssuedGrant: Sendable {
    package let secret: String = GrantSecret.forLink()
    package let expiresAt: Date
}

extension Accounts {
    /// Reserves nothing: the name goes to whoever finishes signing up with it first.
    package func invite(_ username: Username?, into groups: Set<GroupName>, for life: TimeInterval) throws
        -> IssuedGrant
    {
        try requireRoom(forGroups: groups.count)
        let (grant, names) = (IssuedGrant(expiresAt: now + life), groups.map(\.text).sorted())
        try database.transaction {
            if let username, try account(named: username.text) != nil {
                throw AdministrationError(
                    "The username \"\(username.text)\" is taken. To let its owner add a passkey, use latchkey link.")
            }
            try insertGrant(
                .invitation, secret: grant.secret, for: nil, expiresAt: grant.expiresAt, invitedUsername: username,
                invitedGroups: names)
            // Without the name, since this event belongs to no account and so would outlast its deletion.
            try recordCommand(
                .createInvitation, about: nil, names.isEmpty ? nil : "groups: " + names.joined(separator: ","))
        }
        return grant
    }

    package func link(_ reference: AccountReference, for life: TimeInterval) throws -> (IssuedGrant, Account) {
        try administer(reference) { target in
            guard !target.isDisabled else {
                throw AdministrationError("The account is disabled, so a link would not work. Enable it first.")
            }
            let grant = IssuedGrant(expiresAt: now + life)
            try insertGrant(.link, secret: grant.secret, for: target.account.id, expiresAt: grant.expiresAt)
            try recordCommand(.createLink, about: target.account.id)
            return (grant, target.account)
        }
    }

    /// Drops the invitations and unfinished sign-ups that hold a deleted account's name. An unused invitation would
    /// also bring the account back, groups and all.
    func forget(username: String) throws {
        let invitations = try database.rows(
            "SELECT id, invited_username FROM usergrant WHERE user_id IS NULL AND invited_username IS NOT NULL"
        ) { (id: try $0.next(Int.self), name: try $0.next(String.self)) }
        let key = Username.key(of: username)
        for invitation in invitations where Username.key(of: invitation.name) == key {
            try database.execute("DELETE FROM usergrant WHERE id = \(invitation.id)")
        }
        try database.execute(
            "DELETE FROM userchallenge WHERE wanted_username = \(username) COLLATE utf8mb4_nopad_bin")
    }
}

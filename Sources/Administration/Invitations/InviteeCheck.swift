import Accounts
import LatchkeyWire
import MariaDB

/// Refuses invitees whose username or email is spoken for: by an account, an open invitation or an earlier row.
struct InviteeCheck: Service {
    private enum Name: Hashable {
        case username(String)
        case email(String)
    }

    let work: Work
    private var invited: [Name: [Int]] = [:]
    private var rows: [Name: Int] = [:]

    /// `replaced` is an invitation that does not count.
    init(in work: Work, besides replaced: Int? = nil) throws {
        self.work = work
        for (id, username, email) in try work.database.grants.namedInvitations() where id != replaced {
            for (name, _) in Self.names(username, email) { invited[name, default: []].append(id) }
        }
    }

    func check(_ invitee: Invitee) throws {
        guard GroupName.fitOneAccount(invitee.groups) else { throw AdministrationError.tooManyGroups }
        if let name = invitee.username, try !work.naming.isFree(name) { throw AdministrationError.usernameTaken(name) }
        if let email = invitee.email, try database.users.id(withEmail: email) != nil { throw Refusal.emailTaken }
        for (name, text) in Self.names(invitee.username, invitee.email) {
            if let id = try invited[name]?.first(where: isOpen) {
                throw InvitationError.alreadyInvited(text, invitation: id)
            }
        }
    }

    mutating func check(_ invitee: Invitee, inRow row: Int) throws {
        let names = Self.names(invitee.username, invitee.email)
        defer { rows.merge(names.map { ($0.name, row) }) { earlier, _ in earlier } }
        for (name, text) in names {
            if let earlier = rows[name] { throw InvitationError.repeated(text, row: earlier) }
        }
        try check(invitee)
    }

    private func isOpen(_ id: Int) throws -> Bool {
        guard let found = try database.grants.invitations(withIDs: id...id, at: now, limit: 1).first else {
            return false
        }
        return try work.roles.upholds(found.maker, inviting: found.invitee)
    }

    private static func names(_ username: String?, _ email: String?) -> [(name: Name, text: String)] {
        var names: [(name: Name, text: String)] = []
        if let username { names.append((.username(Username.key(of: username)), username)) }
        if let email { names.append((.email(Email.key(of: email)), email)) }
        return names
    }
}

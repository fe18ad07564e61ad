import Accounts

/// One thing that an actor may be allowed to do. This is the whole table of who may do what.
///
/// Two more rules narrow it, in `Administrator`: the helpdesk changes no member of an administrative group, and a
/// backend key reaches only the managed accounts of its own app. A site's key may list those too.
package enum Power: String, Sendable {
    case listAccounts = "list accounts"
    case list = "list groups and invitations, or count events"
    case read = "read accounts and events"
    case edit = "change names and emails, or enable accounts"
    case disable = "disable accounts"
    case delete = "delete accounts"
    case signOut = "end sessions"
    case removePasskeys = "remove passkeys"
    case grant = "make links and invitations, or withdraw invitations"
    case assign = "assign groups, invite with an email or a given or family name, or give a clean start"
    case changeApps = "add, change or remove apps"
    case releaseNames = "release usernames"

    var roles: [Role] {
        switch self {
        case .read: [.admin, .helpdesk, .reader, .backend]
        case .list, .listAccounts: [.admin, .helpdesk, .reader]
        case .disable, .signOut, .removePasskeys: [.admin, .helpdesk, .backend]
        case .edit, .delete: [.admin, .backend]
        case .grant: [.admin, .helpdesk]
        case .assign, .changeApps, .releaseNames: [.admin]
        }
    }
}

import API
import Accounts
import Administration
import Settings

/// The way into a new installation.
struct FirstAdministrator {
    private let settings: Settings

    init(_ settings: Settings) {
        self.settings = settings
    }

    /// The URL of a new invitation, unless there is an administrator or an open invitation for one. A second would
    /// still make an administrator after the first had been used.
    func invite() throws -> String? {
        guard let group = settings.adminGroup else { return nil }
        let administrator = try settings.administrator()
        guard try !administrator.directory.hasAdministrator() else {
            Console.note("The administration pages are at \(settings.adminURL)")
            return nil
        }
        var isInvited = false
        try Paging.forEachPage(of: administrator.grants.invitations) { page in
            if page.contains(where: { $0.invitee.groups.contains(group) }) { isInvited = true }
        }
        guard !isInvited else {
            Console.note(
                "The first administrator's invitation is still open. If it is lost, run: latchkey invite --admin")
            return nil
        }
        var invitee = Invitee()
        invitee.groups = [group]
        let grant = try administrator.grants.invite(invitee, for: 86_400).grant
        Console.note("To become the first administrator, open this within a day:")
        return settings.invitationURL(of: grant)
    }
}

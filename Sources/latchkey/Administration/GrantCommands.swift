import API
import Accounts
import Administration
import FoundationEssentials
import LatchkeyWire
import Posix
import QRCodes
import Settings

enum InviteCommand: Command {
    private static let username: Option = Option("username", value: "NAME", help: "Fix the new account's username")
    private static let group: Option = Option("group", value: "NAME", help: "Put it in a group; may be repeated")
    private static let displayName: Option = Option("display-name", value: "TEXT", help: "Suggest its display name")
    private static let email: Option = Option("email", value: "ADDRESS", help: "Give it an email address")
    private static let admin: Option = Option("admin", help: "Make it an administrator, as for the first one")
    private static let from: Option = Option("from", value: "FILE", help: "Invite everyone in a CSV file, or nobody")
    private static let ofOnePerson: [Option] = [
        username, displayName, .givenName, .familyName, email, group, admin, .qrCode,
    ]

    static let name: String = "invite"
    static let summary: String = "Print a one-time URL with which someone creates an account"
    static let options: [Option] = ofOnePerson + [from, .expires, .json]
    static let details: String = """
        The invitation lasts 7 days unless --expires says otherwise.
        FILE has the columns username, name, email and groups. The links are printed as CSV.
        """

    static func run(_ arguments: Arguments) throws {
        if let path = arguments.value(from) { return try inviteAll(in: path, arguments) }
        guard arguments.value(username) != "" else {
            throw UsageError("--username is empty. Give a name, or leave it out.")
        }
        var invitee = try Invitee(
            username: arguments.value(username), displayName: arguments.value(displayName),
            email: arguments.value(email), groups: try Set(words: arguments.values(group)))
        invitee.personalName = PersonalName().applying(try arguments.personalName())
        let (life, settings) = (try arguments.life(), try arguments.settings())
        if arguments.has(admin) {
            guard let adminGroup = settings.adminGroup else {
                throw SettingsError(
                    .adminGroup, "--admin needs it. Set it to a name such as admin, and restart Latchkey.")
            }
            invitee.groups = Set(invitee.groups + [try GroupName(adminGroup).text]).sorted()
        }
        let administrator = try settings.administrator()
        try administrator.warn(aboutEmptyGroups: invitee.groups)
        let made = try administrator.grants.invite(invitee, for: life)
        try arguments.show(
            settings.invitationURL(of: made.grant), of: made.grant, purpose: "creates an account",
            more: invitee.json + ["id": String(made.id)])
        if arguments.has(admin) { Console.note("Its owner can then administer at \(settings.adminURL)") }
    }

    private static func inviteAll(in path: String, _ arguments: Arguments) throws {
        if let stray = ofOnePerson.first(where: arguments.has) {
            throw UsageError("--\(stray.name) does not go with --from. Put it in a column of the file.")
        }
        let file = try PeopleFile(Files.read(path == "-" ? "/dev/stdin" : path, limit: PeopleFile.sizeLimit))
        let (life, settings) = (try arguments.life(), try arguments.settings())
        let administrator = try settings.administrator()
        for heading in file.ignoredColumns { Console.note("Warning: the column \"\(heading)\" is not read.") }
        try administrator.warn(aboutEmptyGroups: file.entries.flatMap(\.invitee.groups))
        let invitations = try administrator.grants.invite(file, for: life).map { settings.json(of: $0) }
        guard !arguments.has(.json) else { return try Console.print((["invitations": invitations] as JSON).text) }
        try Console.write(Array((CSVWriter.invitations.header + CSVWriter.invitations.lines(invitations)).utf8))
    }
}

enum InvitationsCommand: Command {
    static let name: String = "invitations"
    static let summary: String = "List and withdraw open invitations"
    static let operands: String = "ACTION [ID]"
    static let options: [Option] = [.json]
    static let details: String = """
        Actions:
          list       List the invitations that would work now, newest first
          revoke ID  Withdraw one
        """

    private enum Action: String, CaseIterable {
        case list, revoke
    }

    static func run(_ arguments: Arguments) throws {
        let (action, words) = (try arguments.action(Action.self), arguments.operands.dropFirst())
        guard words.count == (action == .revoke ? 1 : 0) else {
            throw UsageError("Write invitations list or invitations revoke ID.")
        }
        let grants = try arguments.settings().administrator().grants
        if let id = words.first {
            try grants.revokeInvitation(id)
            return try Console.print(arguments.has(.json) ? "{}" : "The invitation is withdrawn.")
        }
        try arguments.print(
            list: grants.invitations, json: \.json,
            table: Table("ID", "USERNAME", "EMAIL", "GROUPS", "EXPIRES (UTC)", "MADE BY")
        ) {
            [
                String($0.id), $0.invitee.username, $0.invitee.email, $0.invitee.groups.joined(separator: ","),
                $0.expiresAt.readable, $0.maker.actor.label,
            ]
        }
    }
}

enum LinkCommand: Command {
    static let name: String = "link"
    static let summary: String = "Print a one-time URL with which a user adds a passkey"
    static let operands: String = "USER"
    static let options: [Option] = [.expires, .qrCode, .json, .byID, .byName, .byExternalID]
    static let details: String = """
        USER is a username or an id. Whoever has the URL can take the account, so send it only to someone you have
        identified. It lasts a day unless --expires says otherwise.
        """

    static func run(_ arguments: Arguments) throws {
        let user = try arguments.reference(to: try arguments.onlyOperand("USER"))
        let (life, settings) = (try arguments.life(), try arguments.settings())
        let (grant, account) = try settings.administrator().grants.link(user, for: life)
        try arguments.show(
            settings.linkURL(of: grant), of: grant, purpose: "adds a passkey to \(account.label)",
            more: ["id": account.id.description, "username": account.username])
    }
}

extension Option {
    fileprivate static let qrCode: Option = Option("qr", help: "Also draw the URL as a QR code")
    static let expires: Option = Option(
        "expires", value: "DURATION", help: "How long it lasts, such as 90s, 30m, 12h or 7d; at most 365d")
}

extension Arguments {
    func life() throws(UsageError) -> TimeInterval? {
        guard let text = value(.expires) else { return nil }
        let units: [Character: Int] = ["s": 1, "m": 60, "h": 3600, "d": 86_400]
        guard let unit = text.last.flatMap({ units[$0] }), let count = Int(text.dropLast()),
            (1...AdministrativeGrants.longestLife / unit).contains(count)
        else { throw UsageError("--expires takes a number with a unit, such as 90s, 30m, 12h or 7d, up to 365d.") }
        return TimeInterval(count * unit)
    }

    /// Standard output gets the URL alone, so that a script can pass it on.
    fileprivate func show(_ url: String, of grant: IssuedGrant, purpose: String, more: JSON) throws {
        if has(.qrCode), let code = QRCode(url) { Console.draw(code.terminalLines) }
        guard !has(.json) else { return try Console.print((["url": url, "expiresAt": grant.expiresAt] + more).text) }
        try Console.print(url)
        Console.note("This URL \(purpose). It works once, until \(grant.expiresAt.readable) UTC.")
    }
}

extension Settings {
    var adminURL: String { baseURL + "latchkey/admin" }
}

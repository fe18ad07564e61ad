import API
import Accounts
import Administration
import LatchkeyWire
import MariaDB
import PasskeyVerifier
import Settings

enum UsersCommand: Command {
    static let name: String = "users"
    static let summary: String = "List, show and change accounts"
    static let operands: String = "ACTION [USER]"
    static let options: [Option] = [.json, .byID, .byName, .byExternalID, .app] + actionOptions.map(\.option)
    static let details: String = """
        Actions:
          list                       List Latchkey's own accounts, or those of --app; see --query and --group
          add NAME                   Make an account with no passkey, for a script that uses a token
          show USER                  Show its profile, passkeys and sessions
          update USER                Set its names or its --email; "" takes one away
          disable USER               Refuse it from the next request on, and end its sessions, links and tokens
          enable USER                Let it sign in again
          delete USER                Erase it for good; its id can never be used again
          logout USER                End its sessions and links
          remove-passkey USER ID     Remove one passkey, and end the sessions that it started
          clean-start USER           Remove every passkey, session, code, token and link, and print a new link
          release-name NAME          Let another account take a username that one has had
          group USER                 List its groups
          group USER add NAME...     Put it in groups
          group USER remove NAME...  Take it out of groups

        USER is a username or an id. Put -- before a USER or an ID that begins with a hyphen.
        """

    private static let revokeCodes: Option = Option(
        "revoke-codes", help: "With logout: also end its recovery codes, its tokens, and links that it made")
    private static let query: Option = Option("query", value: "TEXT", help: "With list: the start of a name or email")
    private static let group: Option = Option(
        "group", value: "NAME", help: "With list: only its members; with add: put it there")
    private static let username: Option = Option("username", value: "NAME", help: "With update: the new username")
    private static let displayName: Option = Option(
        "display-name", value: "TEXT", help: "With add or update: the display name")
    private static let email: Option = Option("email", value: "ADDRESS", help: "With add or update: the email address")
    private static let actionOptions: [(option: Option, action: Action)] = [
        (revokeCodes, .logout), (query, .list), (group, .list), (username, .update), (displayName, .update),
        (email, .update), (.givenName, .update), (.familyName, .update), (GroupRequest.cleanStart, .group),
        (GroupRequest.keepPasskeys, .group),
    ]

    private enum Action: String, CaseIterable {
        case list, add, show, update, disable, enable, delete, logout, group
        case removePasskey = "remove-passkey"
        case cleanStart = "clean-start"
        case releaseName = "release-name"
    }

    static func run(_ arguments: Arguments) throws {
        let (action, words) = (try arguments.action(Action.self), Array(arguments.operands.dropFirst()))
        for (option, owner) in actionOptions where owner != action && arguments.has(option) {
            if action == .add, [group, displayName, email].contains(where: { $0.name == option.name }) { continue }
            throw UsageError("--\(option.name) goes with \(owner.rawValue).")
        }
        func user() throws -> AccountReference {
            guard words.count == 1 else { throw UsageError("Give one USER: latchkey users \(action.rawValue) USER") }
            return try arguments.reference(to: words[0])
        }
        func update(_ outcome: String, _ update: AccountUpdate) throws {
            let user = try user()
            try change(arguments, outcome, closesApps: update.isDisabled == true || update.terms == .cleanStart) {
                try $0.update(user, update)
            }
        }

        switch action {
        case .list:
            guard words.isEmpty else { throw UsageError("list takes no USER. For one account, use show.") }
            try list(arguments)
        case .add:
            guard words.count == 1 else { throw UsageError("Give one NAME: latchkey users add NAME") }
            guard !arguments.has(.app) else { throw UsageError("A site makes its own accounts. Leave out --app.") }
            try add(Username(words[0]), arguments)
        case .show:
            let user = try user()
            let details = try arguments.settings().administrator().directory.details(of: user)
            try arguments.has(.json) ? Console.print(details.json().text) : details.print()
        case .update: try update("is updated", try profileUpdate(arguments))
        case .disable: try update("is disabled", AccountUpdate(isDisabled: true))
        case .enable: try update("is enabled", AccountUpdate(isDisabled: false))
        case .cleanStart:
            var cleanStart = AccountUpdate()
            cleanStart.terms = .cleanStart
            try update("has a clean start", cleanStart)
        case .logout:
            let user = try user()
            try change(arguments, "is signed out", closesApps: true) {
                try $0.signOutEverywhere(user, revokingCodes: arguments.has(revokeCodes))
            }
        case .removePasskey:
            guard words.count == 2 else {
                throw UsageError("Write users remove-passkey USER ID. users show lists the ids.")
            }
            let (user, id) = (try arguments.reference(to: words[0]), try CredentialID(argument: words[1]))
            try change(arguments, "has one passkey fewer") { try $0.removePasskey(id, of: user) }
        case .delete: try delete(user(), arguments)
        case .releaseName:
            guard words.count == 1 else { throw UsageError("Give one NAME: latchkey users release-name NAME") }
            let name = try Username(words[0])
            try arguments.settings().administrator().accounts.release(name)
            let json: JSON = ["username": name.text]
            try Console.print(arguments.has(.json) ? json.text : "The username \(name.text.printable) is free.")
        case .group: try GroupRequest(words).run(arguments)
        }
    }

    private static func add(_ username: Username, _ arguments: Arguments) throws {
        var details = try AccountUpdate(
            username: nil, displayName: arguments.value(displayName), email: arguments.value(email))
        details.groups = try Set<GroupName>(words: arguments.values(group))
        let added = try arguments.settings().administrator().accounts.add(username, with: details)
        let json = added.reportWarnings()
        try Console.print(
            arguments.has(.json) ? json.text : "\(added.overview.account.label) is made, with no passkey.")
    }

    private static func profileUpdate(_ arguments: Arguments) throws -> AccountUpdate {
        guard [username, displayName, .givenName, .familyName, email].contains(where: arguments.has) else {
            throw UsageError("update needs --username, --display-name, --given-name, --family-name or --email.")
        }
        var update = try AccountUpdate(
            username: arguments.value(username), displayName: arguments.value(displayName),
            email: arguments.value(email))
        update.personalName = try arguments.personalName()
        return update
    }

    private static func change(
        _ arguments: Arguments, _ outcome: String, closesApps: Bool = false,
        _ perform: (AccountChanges) throws -> ChangedAccount
    ) throws {
        let settings = try arguments.settings()
        let administrator = try settings.administrator()
        let changed = try perform(administrator.accounts)
        var json = changed.reportWarnings()
        json["endedSessions"] = changed.endedSessions.json
        json["link"] = changed.link.map(settings.json(ofLink:))
        let id = changed.overview.account.id
        if closesApps { json["apps"] = try administrator.database.appSessions.uses(by: id).json }
        guard !arguments.has(.json) else { return try Console.print(json.text) }
        try Console.print("\(changed.overview.account.label) \(outcome). Sessions ended: \(changed.endedSessions).")
        try changed.printLink(with: settings)
        if closesApps { try AppClosing.print(for: id, in: administrator.database) }
    }

    private static func delete(_ user: AccountReference, _ arguments: Arguments) throws {
        let administrator = try arguments.settings().administrator()
        let apps = try administrator.directory.details(of: user).apps
        let deleted = try administrator.accounts.delete(user)
        guard !arguments.has(.json) else { return try Console.print(deleted.json.text) }
        try Console.print("\(deleted.account.label) is deleted.")
        try AppClosing.printAfterDeletion(apps, in: administrator.database)
    }

    private static func list(_ arguments: Arguments) throws {
        let groups = try Set<GroupName>(words: arguments.values(group))
        guard groups.count <= 1 else { throw UsageError("Give one --group.") }
        let directory = try arguments.settings().administrator().directory
        try arguments.print(
            list: {
                try directory.accounts(
                    AccountFilter(query: arguments.value(query), group: groups.first, app: arguments.value(.app)), $0)
            }, json: \.json,
            table: Table("ID", "USERNAME", "STATE", "PASSKEYS", "LAST USED (UTC)", "GROUPS", "DISPLAY NAME")
        ) {
            [
                $0.account.id.description, $0.account.username, $0.state, String($0.passkeyCount),
                $0.lastUsedAt?.readable, $0.groups.joined(separator: ","), $0.account.displayName,
            ]
        }
    }
}

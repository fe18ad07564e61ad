import Accounts
import Administration
import Backup
import LatchkeyWire
import Settings

enum KeysCommand: Command {
    private static let role: Option = Option("role", value: "ROLE", help: "With add: admin, backend or reader")
    private static let group: Option = Option(
        "group", value: "NAME", help: "With a backend key: a group for the accounts that it makes; may be repeated")

    static let name: String = "keys"
    static let summary: String = "Make, list and remove keys for scripts and backends"
    static let operands: String = "ACTION [NAME]"
    static let options: [Option] = [role, group, .app, .json]
    static let details: String = """
        Actions:
          add NAME --role ROLE  Print a new key. It cannot be shown again
          list                  List the keys, without their secrets
          remove NAME           End a key, and the links and invitations that it made
          confirm NAME          Let a key work again after a restore on a new machine

        An admin key can do all that an administrator can. A reader key lists and reads. A backend key makes and
        changes only the accounts of one site, which --app names.
        """

    private enum Action: String, CaseIterable {
        case add, list, remove, confirm
    }

    static func run(_ arguments: Arguments) throws {
        let (action, words) = (try arguments.action(Action.self), Array(arguments.operands.dropFirst()))
        guard words.count == (action == .list ? 0 : 1) else {
            throw UsageError("Write keys add NAME --role ROLE, keys list, keys remove NAME or keys confirm NAME.")
        }
        guard action == .add || !(arguments.has(role) || arguments.has(group) || arguments.has(.app)) else {
            throw UsageError("--role, --group and --app go with add.")
        }
        switch action {
        case .add: try add(named: words[0], arguments)
        case .list: try list(arguments)
        case .confirm: try arguments.confirmSecret(of: words[0], among: .keys)
        case .remove:
            let key = try arguments.settings().administrator().keys.remove(named: words[0])
            try Console.print(arguments.has(.json) ? json(of: key).text : "The key \(key.name) is removed.")
        }
    }

    private static func add(named name: String, _ arguments: Arguments) throws {
        let isPlain = name.allSatisfy { $0.isASCII && ($0.isLetter || $0.isNumber || "_.-".contains($0)) }
        guard isPlain, (1...Limits.keyNameLength).contains(name.utf8.count) else {
            throw UsageError("A key's name has 1 to \(Limits.keyNameLength) of the characters A-Z a-z 0-9 _ . -")
        }
        guard let role = arguments.value(role).flatMap(Role.init), KeyChanges.roles.contains(role) else {
            throw UsageError("Give --role admin, --role backend or --role reader.")
        }
        let groups = try Set<GroupName>(words: arguments.values(group))
        guard groups.isEmpty || role == .backend else { throw UsageError("--group goes with --role backend.") }
        guard !arguments.has(.app) || role == .backend else { throw UsageError("--app goes with --role backend.") }
        let administrator = try arguments.settings().administrator()
        let secret = try administrator.keys.add(
            named: name, role: role, groups: groups, app: arguments.value(.app)?.trimmed)
        if administrator.policy.role(ofGroups: groups.map(\.text)) != nil {
            Console.note(
                "Warning: managed accounts never administer, but they will pass any gate or app that admits this group."
            )
        }
        guard !arguments.has(.json) else { return try Console.print((["key": secret.text] as JSON).text) }
        try Console.print(secret.text)
        Console.note("Keep this key now, because it cannot be shown again. Send it as Authorization: Bearer KEY.")
    }

    private static func list(_ arguments: Arguments) throws {
        let keys = try arguments.settings().administrator().keys.all()
        guard !arguments.has(.json) else { return try Console.print(keys.map(json).json.text) }
        var table = Table("NAME", "ROLE", "GROUPS", "CREATED (UTC)", "LAST USED (UTC)", "ID", "APP")
        try table.print(
            keys.map {
                [
                    $0.name, $0.role.rawValue, $0.groups.joined(separator: ","), $0.createdAt.readable,
                    $0.lastUsedAt?.readable, $0.id, $0.appID,
                ]
            })
    }

    private static func json(of key: APIKey) -> JSON {
        [
            "id": key.id, "name": key.name, "role": key.role.rawValue, "groups": key.groups, "createdAt": key.createdAt,
            "lastUsedAt": key.lastUsedAt, "app": key.appID,
        ]
    }
}

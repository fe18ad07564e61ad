import API
import Accounts
import Administration
import LatchkeyWire
import Settings

/// The words after `users group`: `USER`, `USER add NAME...` or `add USER NAME...`, and the same with `remove`.
struct GroupRequest {
    static let cleanStart: Option = Option("clean-start", help: "With group add: also give it a clean start")
    static let keepPasskeys: Option = Option("keep-passkeys", help: "With group add: promote it with no clean start")

    private enum Verb: String {
        case list, add, remove
    }

    private let user: String
    private let verb: Verb
    private let groups: Set<GroupName>

    init(_ words: [String]) throws {
        let usage = UsageError("Write users group USER, users group USER add NAME or users group USER remove NAME.")
        if words.count == 1 {
            (user, verb) = (words[0], .list)
        } else if words.count > 1, let second = Verb(rawValue: words[1]) {
            (user, verb) = (words[0], second)
        } else if let first = words.first.flatMap(Verb.init) {
            (user, verb) = (words[1], first)
        } else {
            throw usage
        }
        groups = try Set(words: words.dropFirst(2))
        guard groups.isEmpty == (verb == .list) else { throw usage }
    }

    func run(_ arguments: Arguments) throws {
        let terms = PromotionTerms(
            cleanStart: arguments.has(Self.cleanStart), keepPasskeys: arguments.has(Self.keepPasskeys))
        guard terms == .unstated || verb == .add else {
            throw UsageError("--\(Self.cleanStart.name) and --\(Self.keepPasskeys.name) go with group add.")
        }
        let (reference, settings) = (try arguments.reference(to: user), try arguments.settings())
        let administrator = try settings.administrator()
        if verb == .add { try administrator.warn(aboutEmptyGroups: groups.map(\.text)) }
        let changed: ChangedAccount? =
            switch verb {
            case .list: nil
            case .add: try administrator.groups.add(reference, to: groups, on: terms)
            case .remove: try administrator.groups.remove(reference, from: groups)
            }
        let overview = try changed?.overview ?? administrator.directory.details(of: reference).overview
        var json = changed?.reportWarnings() ?? overview.json
        if let link = changed?.link { json["link"] = settings.json(ofLink: link) }
        guard !arguments.has(.json) else { return try Console.print(json.text) }
        let names = overview.groups.isEmpty ? "none" : overview.groups.joined(separator: ", ")
        try Console.print("Groups of \(overview.account.label): \(names)")
        try changed?.printLink(with: settings)
    }
}

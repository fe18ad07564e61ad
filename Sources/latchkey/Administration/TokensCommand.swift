import Administration
import Apps
import FoundationEssentials
import LatchkeyProtocol
import LatchkeyWire
import PersonalTokens
import Settings

enum TokensCommand: Command {
    private static let app: Option = Option("app", value: "APP", help: "With add: the app that it opens")
    private static let label: Option = Option("name", value: "TEXT", help: "With add: what it is for")

    static let name: String = "tokens"
    static let summary: String = "Make, list and remove personal tokens, which open one gated app"
    static let operands: String = "ACTION [USER|ID]"
    static let options: [Option] = [app, label, .expires, .byID, .json]
    static let details: String = """
        Actions:
          add USER --app APP  Print a new token. It cannot be shown again
          list [USER]         List the tokens that work now, without their secrets
          remove ID           End a token, from its next request on

        A token lasts 90 days unless --expires says otherwise. Its app needs: latchkey apps update APP --tokens
        """

    private enum Action: String, CaseIterable {
        case add, list, remove
    }

    static func run(_ arguments: Arguments) throws {
        let (action, words) = (try arguments.action(Action.self), Array(arguments.operands.dropFirst()))
        guard words.count == 1 || (action == .list && words.isEmpty) else {
            throw UsageError("Write tokens add USER --app APP, tokens list [USER] or tokens remove ID.")
        }
        guard action == .add || ![app, label, .expires].contains(where: arguments.has) else {
            throw UsageError("--app, --name and --expires go with add.")
        }
        // Here --name is the token's, so it does not say how to read USER.
        let owner = words.first.map { AccountReference($0, as: arguments.has(.byID) ? .id : .either) }
        switch (action, owner) {
        case (.add, let owner?): try add(for: owner, arguments)
        case (.remove, _):
            let token = try TokenAdministration(arguments.settings().administrator()).revoke(words[0])
            let sentence = "The token \(token.name.printable) is removed."
            try Console.print(arguments.has(.json) ? JSON(encoding: token).text : sentence)
        default: try list(of: owner, arguments)
        }
    }

    private static func add(for owner: AccountReference, _ arguments: Arguments) throws {
        guard let reference = arguments.value(app) else { throw UsageError("Say which app it opens: --app APP") }
        let seconds = try arguments.life().map { Int($0) }
        let administrator = try arguments.settings().administrator()
        let app = try AppRegistry(administrator).find(reference.trimmed)
        let order = try TokenOrder(appID: app.id, name: arguments.value(label) ?? app.name, seconds: seconds)
        let (new, isAdmitted) = try TokenAdministration(administrator).add(order, for: owner)
        try Console.print(arguments.has(.json) ? JSON(encoding: new).text : new.token)
        if !isAdmitted {
            let groups = app.settings.groups.joined(separator: ", ")
            Console.note("Warning: it opens nothing until the account is in one of the app's groups: \(groups)")
        }
        guard !arguments.has(.json) else { return }
        Console.note(
            "Keep this token now, because it cannot be shown again. It works until \(new.expiresAt.readable) UTC, "
                + "as Authorization: Bearer TOKEN, or as a password with any username.")
    }

    private static func list(of owner: AccountReference?, _ arguments: Arguments) throws {
        let administration = try TokenAdministration(arguments.settings().administrator())
        var tokens: [TokenInfo] = []
        try Paging.forEachPage(of: { try administration.all(of: owner, $0) }, { tokens += $0 })
        guard !arguments.has(.json) else { return try Console.print(JSON(encoding: tokens).text) }
        var table = Table("ID", "USER ID", "APP", "EXPIRES (UTC)", "LAST USED (UTC)", "NAME")
        try table.print(
            tokens.map { [$0.id, $0.userId, $0.appName, $0.expiresAt.readable, $0.lastUsedAt?.readable, $0.name] })
    }
}

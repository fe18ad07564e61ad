import Accounts
import Administration
import Apps
import Backup
import Deliveries
import FoundationEssentials
import LatchkeyWire
import MariaDB
import OAuth
import OpenIDConnect
import Settings

enum AppsCommand: Command {
    static let name: String = "apps"
    static let summary: String = "Register the apps that people sign in to: gated hosts, OpenID Connect and sites"
    static let operands: String = "ACTION [APP]"
    static let options: [Option] = AppOptions.all + [clientID, isPublic, dryRun, removeOthers, now, .json]
    static let details: String = """
        Actions:
          add NAME        Register an app, and print what to set up. Needs --site, or --group with --gate or --redirect-uri
          list            List every app
          show APP        Show its settings, and why its latest sign-ins and sign-outs failed
          update APP      Replace the settings that are given
          new-secret APP  Print a new secret; the old one stops working at once
          confirm APP     Let its secret work again after a restore on a new machine
          remove APP      Remove it; its cookies and tokens stop working at once
          apply FILE      Make the registry match a JSON file, and say what changed
          rotate-key      Replace the key that signs ID tokens, with no failed sign-in

        APP is a name or a client id. Repeat an option to give several values.
        """

    private static let clientID: Option = Option(
        "client-id", value: "ID", help: "With add: its id, for an app that has one built in")
    private static let dryRun: Option = Option("dry-run", help: "With apply: only say what would change")
    private static let removeOthers: Option = Option(
        "remove-others", help: "With apply: remove the apps that the file leaves out")
    private static let isPublic: Option = Option(
        "public", help: "With add: the app cannot keep a secret, and uses PKCE")
    private static let now: Option = Option(
        "now", help: "With rotate-key: discard every key at once, when the secret file is lost or has leaked")

    private enum Action: String, CaseIterable {
        case add, list, show, update, remove, apply, confirm
        case newSecret = "new-secret"
        case rotateKey = "rotate-key"

        var options: [Option] {
            switch self {
            case .add: AppOptions.forAdding + [AppsCommand.clientID, AppsCommand.isPublic]
            case .apply: [AppsCommand.dryRun, AppsCommand.removeOthers]
            case .update: AppOptions.all
            case .rotateKey: [AppsCommand.now]
            case .list, .show, .remove, .newSecret, .confirm: []
            }
        }
    }

    static func run(_ arguments: Arguments) throws {
        let action = try action(of: arguments)
        let reference = arguments.operands.dropFirst().first?.trimmed ?? ""
        let given = try AppOptions(arguments)
        let settings = try arguments.settings()
        let administrator = try settings.administrator()
        let registry = try AppRegistry(administrator)
        let views = AppViews(settings: settings, isJSON: arguments.has(.json))
        do {
            switch action {
            case .add:
                let added = try registry.add(
                    given.newSettings(named: reference), isPublic: arguments.has(isPublic),
                    id: arguments.value(clientID).map { try ClientID($0.trimmed) })
                try views.printCredentials(of: added.app, secret: added.secret)
                views.warn(about: added.app)
                try administrator.warn(aboutEmptyGroups: added.app.settings.groups)
            case .list:
                try views.print(registry.all())
            case .show:
                let app = try registry.find(reference)
                let backlog = try registry.database.backlog(of: Receiver(.logout, id: app.id))
                try views.print(app, failures: registry.failures(of: app, limit: 5), backlog: backlog)
            case .update:
                let app = try registry.update(reference, given.apply)
                try views.print(app, failures: [])
                views.warn(about: app)
                try administrator.warn(aboutEmptyGroups: app.settings.groups)
            case .newSecret:
                let changed = try registry.replaceSecret(of: reference)
                try views.printCredentials(of: changed.app, secret: changed.secret)
            case .confirm:
                try arguments.confirmSecret(of: registry.find(reference).name, among: .apps)
            case .remove:
                try views.printRemoved(registry.remove(reference))
            case .apply:
                let changes = try apply(AppsFile(path: reference), to: registry, arguments)
                try views.print(changes, isTrial: arguments.has(dryRun))
                let kept = changes.filter { $0.kind != .removed }
                try administrator.warn(aboutEmptyGroups: kept.flatMap(\.app.settings.groups))
            case .rotateKey:
                let keys = SigningKeys(work: administrator.work, secretFile: SecretFile(settings))
                let key = try arguments.has(now) ? keys.replaceAll() : keys.rotate()
                try views.printKey(key.id, signingFrom: key.signsFrom, now: administrator.work.now)
            }
        } catch let error as InvalidValue {
            throw UsageError("\(error)")
        }
    }

    private static func apply(_ file: AppsFile, to registry: AppRegistry, _ arguments: Arguments) throws -> [AppChange]
    {
        guard !arguments.has(dryRun) else { return try registry.tryMatching(file.apps) }
        do {
            return try registry.match(file.apps, mayRemove: arguments.has(removeOthers))
        } catch AppRegistryError.undeclared(let names) {
            Console.note("To remove the apps that the file leaves out, add --remove-others.")
            throw AppRegistryError.undeclared(names)
        }
    }

    /// The action, once its operands and options are known to suit it.
    private static func action(of arguments: Arguments) throws(UsageError) -> Action {
        let action = try arguments.action(Action.self)
        guard action != .apply || arguments.operands.count == 2 else { throw UsageError("Write apps apply FILE.") }
        let takesApp = action != .list && action != .rotateKey
        guard arguments.operands.count == (takesApp ? 2 : 1) else {
            throw UsageError(
                takesApp
                    ? "Give one app: latchkey apps \(action.rawValue) NAME. Quote a name with spaces, and repeat an "
                        + "option for each of its values."
                    : "\(action.rawValue) takes no app.")
        }
        let allowed = (action.options + [.json]).map(\.name)
        if let stray = options.first(where: { arguments.has($0) && !allowed.contains($0.name) }) {
            throw UsageError("--\(stray.name) does not go with \(action.rawValue).")
        }
        if action == .update, !action.options.contains(where: arguments.has) {
            throw UsageError("Say what to change. See latchkey apps --help.")
        }
        return action
    }
}

import Accounts
import Deliveries
import LatchkeyWire
import MariaDB
import OAuth
import Posix
import Settings

enum WebhooksCommand: Command {
    private static let action: Option = Option(
        "action", value: "ACTION", help: "With add: send only these events, such as sign_in; may be repeated")

    static let name: String = "webhooks"
    static let summary: String = "Send events to your own programs as they happen"
    static let operands: String = "add URL | list | test ID | remove ID"
    static let options: [Option] = [action, .allowPlainHTTP, .json]
    static let details: String = """
        Actions:
          add URL    Send events there, and print the secret that signs them. It cannot be shown again
          list       List the webhooks, with what is waiting for each and why it fails
          test ID    Send a message of the type test now, and say how it was answered
          remove ID  Stop sending, and discard what is waiting
        """

    private enum Action: String, CaseIterable {
        case add, list, test, remove
    }

    static func run(_ arguments: Arguments) throws {
        let chosen = try arguments.action(Action.self)
        let words = arguments.operands.dropFirst().map(\.trimmed)
        guard words.count == (chosen == .list ? 0 : 1) else { throw UsageError("Write webhooks \(operands).") }
        guard chosen == .add || !(arguments.has(action) || arguments.has(.allowPlainHTTP)) else {
            throw UsageError("--action and --allow-plain-http go with add.")
        }
        switch chosen {
        case .add: try add(words[0], arguments)
        case .list: try list(arguments)
        case .test: try test(words[0], arguments)
        case .remove:
            let webhook = try registry(arguments).remove(words[0])
            try Console.print(arguments.has(.json) ? json(of: webhook).text : "The webhook \(webhook.id) is removed.")
        }
    }

    private static func registry(_ arguments: Arguments) throws -> WebhookRegistry {
        let settings = try arguments.settings()
        return try WebhookRegistry(settings.administrator(), secretFile: SecretFile(settings))
    }

    private static func add(_ text: String, _ arguments: Arguments) throws {
        let url = try arguments.receiverURL(text)
        let names = arguments.values(action).flatMap { $0.split(separator: ",", omittingEmptySubsequences: false) }
        let actions = Set(try names.map { try eventAction(String($0).trimmed) })
        let (webhook, secret) = try registry(arguments).add(url, for: actions)
        guard !arguments.has(.json) else {
            return try Console.print((["id": webhook.id, "secret": secret] as JSON).text)
        }
        var table = Table()
        try table.print([["ID", webhook.id], ["Secret", secret]])
        Console.note(
            "Give the receiver this secret, which cannot be shown again. Then: latchkey webhooks test \(webhook.id)")
    }

    private static func eventAction(_ name: String) throws(UsageError) -> Event.Action {
        guard let action = Event.Action(rawValue: name) else {
            let known = Event.Action.allCases.map(\.rawValue)
            let hint = name.nearest(in: known).map { "Did you mean \($0)?" } ?? "Use: \(known.joined(separator: ", "))."
            throw UsageError("\"\(name.clipped(to: 100))\" is not an event's action. \(hint)")
        }
        return action
    }

    private static func list(_ arguments: Arguments) throws {
        let registry = try registry(arguments)
        let entries = try registry.all().map { ($0, try registry.database.backlog(of: $0.receiver)) }
        guard !arguments.has(.json) else {
            return try Console.print(entries.map { json(of: $0, backlog: $1) }.json.text)
        }
        var table = Table("ID", "URL", "ACTIONS", "DROPPED", "DELIVERIES")
        try table.print(
            entries.map { webhook, backlog in
                let actions = webhook.actions.joined(separator: ",").nonEmpty ?? "all"
                return [webhook.id, webhook.url.description, actions, String(webhook.dropped), backlog.summary]
            })
    }

    private static func test(_ id: String, _ arguments: Arguments) throws {
        if case .failed(let error) = try registry(arguments).test(id) {
            throw Failure("The receiver did not accept the test. \(error)")
        }
        let json: JSON = ["id": id, "accepted": true]
        try Console.print(arguments.has(.json) ? json.text : "The receiver accepted the test.")
    }

    private static func json(of webhook: Webhook, backlog: Backlog? = nil) -> JSON {
        var json: JSON = [
            "id": webhook.id, "url": webhook.url.description, "actions": webhook.actions,
            "createdAt": webhook.createdAt, "dropped": webhook.dropped,
        ]
        json["deliveries"] = backlog?.json
        return json
    }
}

extension Option {
    static let allowPlainHTTP: Option = Option(
        "allow-plain-http", help: "Let the address that Latchkey posts to be http://, on a private network")
}

extension Arguments {
    func receiverURL(_ text: String) throws(UsageError) -> ReceiverURL {
        do {
            return try ReceiverURL(text, allowingPlainHTTP: has(.allowPlainHTTP))
        } catch {
            let option = (try? ReceiverURL(text, allowingPlainHTTP: true)) == nil ? "" : " That is --allow-plain-http."
            throw UsageError("\(text.clipped(to: 200)) cannot be used. \(error)\(option)")
        }
    }
}

import Accounts
import Administration
import LatchkeyWire
import Settings

enum EventsCommand: Command {
    private static let action: Option = Option("action", value: "NAME", help: "Only this action, such as sign_in")
    private static let refused: Option = Option("refused", help: "Only refusals")
    private static let actor: Option = Option("actor", value: "ID", help: "Only what this person or key administered")
    private static let limit: Option = Option("limit", value: "COUNT", help: "How many to print (default 50)")
    private static let byDay: Option = Option("by-day", help: "Count two weeks' sign-ins and refusals instead")

    static let name: String = "events"
    static let summary: String = "Show who did what, newest first"
    static let operands: String = "[USER]"
    static let options: [Option] = [action, refused, actor, limit, byDay, .json, .byID, .byName, .byExternalID]
    static let details: String = "USER is a username or an id. The id of a deleted account works too."

    static func run(_ arguments: Arguments) throws {
        guard arguments.operands.count <= 1 else { throw UsageError("Give at most one USER.") }
        guard !arguments.has(byDay) else { return try countByDay(arguments) }
        let filter = EventFilter(
            account: try arguments.operands.first.map(arguments.reference), action: arguments.value(action),
            isRefused: arguments.has(refused) ? true : nil, actorID: arguments.value(actor))
        var remaining = try arguments.number(limit, in: 1...Int(Int32.max)) ?? Paging.defaultLimit
        let events = try arguments.settings().administrator().events
        try arguments.print(
            list: { paging in
                let page = try events.newestFirst(filter, paging).ending(after: remaining)
                remaining -= page.items.count
                return page
            }, json: \.json, table: Table("TIME (UTC)", "ACTION", "REFUSAL", "ACCOUNT", "ACTOR", "ADDRESS", "DETAIL")
        ) { [$0.at.readable, $0.action, $0.refusal, $0.username ?? $0.userID, $0.actor?.label, $0.address, $0.detail] }
    }

    private static func countByDay(_ arguments: Arguments) throws {
        guard arguments.operands.isEmpty, ![action, refused, actor, limit].contains(where: arguments.has) else {
            throw UsageError("--by-day counts all events, and takes no filter.")
        }
        let days = try arguments.settings().administrator().events.countByDay(utcOffsetMinutes: 0)
        guard !arguments.has(.json) else { return try Console.print(days.json.text) }
        var table = Table("DAY (UTC)", "SIGN-INS", "REFUSALS")
        try table.print(days.map { [$0.day, String($0.signIns), String($0.refusals)] })
    }
}

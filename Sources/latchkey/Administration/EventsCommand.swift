import Accounts
import Administration
import Apps
import LatchkeyWire
import MariaDB
import Settings

enum EventsCommand: Command {
    private static let action: Option = Option("action", value: "NAME", help: "Only this action, such as sign_in")
    private static let refused: Option = Option("refused", help: "Only refusals")
    private static let actor: Option = Option("actor", value: "ID", help: "Only what this person or key administered")
    private static let limit: Option = Option("limit", value: "COUNT", help: "How many to print (default 50)")
    private static let app: Option = Option(
        "app", value: "APP", help: "Only what concerns this app, or a site's accounts")
    private static let since: Option = Option("since", value: "TIME", help: "Only from this date or time on")
    private static let until: Option = Option("until", value: "TIME", help: "Only before this date or time")
    private static let csv: Option = Option("csv", help: "Print CSV, of all that match unless --limit is given")
    private static let byDay: Option = Option("by-day", help: "Count two weeks' sign-ins and refusals instead")

    private static let filters: [Option] = [action, refused, actor, app, since, until, limit]

    static let name: String = "events"
    static let summary: String = "Show who did what, newest first"
    static let operands: String = "[USER]"
    static let options: [Option] = filters + [csv, byDay, .json, .byID, .byName, .byExternalID]
    static let details: String = """
        USER is a username or an id. The id of a deleted account works too.
        TIME is a date such as 2027-01-05, which begins at midnight in UTC, or a time such as 2027-01-05T09:00:00+01:00.
        """

    static func run(_ arguments: Arguments) throws {
        guard arguments.operands.count <= 1 else { throw UsageError("Give at most one USER.") }
        guard !arguments.has(byDay) else { return try countByDay(arguments) }
        var filter = EventFilter(
            account: try arguments.operands.first.map(arguments.reference), action: arguments.value(action),
            isRefused: arguments.has(refused) ? true : nil, actorID: arguments.value(actor))
        try filter.limit(since: arguments.value(since), until: arguments.value(until))
        guard !arguments.has(csv) || !arguments.has(.json) else { throw UsageError("Give --csv or --json, not both.") }
        let usualLimit = arguments.has(csv) ? Int.max : Paging.defaultLimit
        var remaining = try arguments.number(limit, in: 1...Int(Int32.max)) ?? usualLimit
        let administrator = try arguments.settings().administrator()
        if let name = arguments.value(app), !arguments.has(.byExternalID) {
            let app = try AppRegistry(administrator).find(name)
            if app.settings.site == nil { filter.account = filter.account?.withoutSite }
            filter.appID = app.id
        }
        func list(_ paging: Paging) throws -> Page<AuditEntry> {
            let page = try administrator.events.newestFirst(filter, paging).ending(after: remaining)
            remaining -= page.items.count
            return page
        }
        guard !arguments.has(csv) else { return try printCSV(list) }
        try arguments.print(
            list: list, json: \.json,
            table: Table("TIME (UTC)", "ACTION", "REFUSAL", "ACCOUNT", "ACTOR", "ADDRESS", "DETAIL")
        ) { [$0.at.readable, $0.action, $0.refusal, $0.username ?? $0.userID, $0.actor?.label, $0.address, $0.detail] }
    }

    private static func printCSV(_ list: (Paging) throws -> Page<AuditEntry>) throws {
        // The header waits for the first page, so that a failure prints nothing.
        var header = CSVWriter.events.header
        try Paging.forEachPage(of: list) { entries in
            try Console.write(Array((header + CSVWriter.events.lines(entries.map(\.json))).utf8))
            header = ""
        }
    }

    private static func countByDay(_ arguments: Arguments) throws {
        guard arguments.operands.isEmpty, !(filters + [csv]).contains(where: arguments.has) else {
            throw UsageError("--by-day counts all events, and takes no filter.")
        }
        let days = try arguments.settings().administrator().events.countByDay(utcOffsetMinutes: 0)
        guard !arguments.has(.json) else { return try Console.print(days.json.text) }
        var table = Table("DAY (UTC)", "SIGN-INS", "REFUSALS")
        try table.print(days.map { [$0.day, String($0.signIns), String($0.refusals)] })
    }
}

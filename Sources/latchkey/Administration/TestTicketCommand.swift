import Accounts
import LatchkeyServer
import LatchkeyWire
import Settings

enum TestTicketCommand: Command {
    private static let context: Option = Option("context", value: "TEXT", help: "What your backend will redeem it for")

    static let name: String = "test-ticket"
    static let summary: String = "Print a ticket for one of a site's users, for the site's own tests"
    static let operands: String = "EXTERNAL_ID"
    static let options: [Option] = [context, .app, .json]
    static let details: String = """
        It makes the account if there is none, with a passkey that cannot sign in. It works only when the site's RP ID is
        localhost, or ends in .localhost or .test.
        """

    static func run(_ arguments: Arguments) throws {
        let externalID = try ExternalID(arguments.onlyOperand("EXTERNAL_ID"))
        guard let text = arguments.value(context) else { throw UsageError("Give --context TEXT.") }
        let work = try arguments.settings().commandWork()
        let site = try work.sites.site(namedBy: arguments.value(.app) ?? SiteID.default.text)
        let ticket = try TestTicketService(work: work).ticket(for: externalID, of: site, context: TicketContext(text))
        try Console.print(arguments.has(.json) ? (["ticket": ticket.text] as JSON).text : ticket.text)
    }
}

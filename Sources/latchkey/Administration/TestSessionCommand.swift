import Accounts
import Administration
import Endpoints
import LatchkeyWire
import Settings

enum TestSessionCommand: Command {
    private static let group: Option = Option("group", value: "NAME", help: "Put it in a group; may be repeated")

    static let name: String = "test-session"
    static let summary: String = "Print a signed-in user's token, for your own app's tests"
    static let operands: String = "USERNAME"
    static let options: [Option] = [group, .json]
    static let details: String = """
        It makes the account if there is none. With --json it also prints the account's id, and a cookie for a browser.
        It works only when the RP ID is localhost, or ends in .localhost or .test.
        """

    static func run(_ arguments: Arguments) throws {
        let username = try Username(arguments.onlyOperand("USERNAME"))
        let groups = try Set<GroupName>(words: arguments.values(group))
        let settings = try arguments.settings()
        let administrator = try settings.administrator()
        let sessions = TestSessionService(work: administrator.work)
        let account = try sessions.account(named: username)
        _ = try administrator.groups.add(
            AccountReference(account.id.description, as: .id), to: groups, on: .keepPasskeys)

        let token = try sessions.start(.token, for: account).token.text
        guard arguments.has(.json) else { return try Console.print(token) }
        let cookie = "\(settings.sessionCookieName)=\(try sessions.start(.cookie, for: account).cookie.text)"
        let answer: JSON = ["userId": account.id.description, "token": token, "cookie": cookie]
        try Console.print(answer.text)
    }
}

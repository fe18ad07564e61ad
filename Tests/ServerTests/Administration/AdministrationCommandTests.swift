import Harness
import LatchkeyWire
import Settings
import SoftwareAuthenticator
import Testing

@Suite struct AdministrationCommandTests {
    let stack: Stack

    init() throws { stack = try Stack([.adminGroup: "admin", .helpdeskGroup: "helpdesk"]) }

    @Test func theCommandsDoWhatTheOperationsDo() throws {
        let (boss, script, ada) = (App(stack), App(stack, .token), App(stack))
        try boss.register("createUser", ["grant": try stack.latchkey("invite", "--admin").printedGrant()])
        #expect(try boss.succeed("adminReadRole")["role"]?.string == "admin")

        let key = try #require(
            try stack.latchkey("keys", "add", "audit", "--role", "reader", "--json").printedJSON()["key"]?.string)
        script.token = key
        #expect(try script.succeed("adminListUsers")["users"]?.array?.count == 1)
        #expect(try key.hasPrefix("lk_") && !stack.database.dump().contains(key.dropFirst(3)))
        let listed = try stack.latchkey("keys", "list", "--json").printedJSON().array?.first
        #expect(listed?["name"]?.string == "audit" && listed?["role"]?.string == "reader")
        try stack.latchkey("keys", "remove", "audit").checked()
        #expect(try script.call("adminListUsers").verdict == "401 invalid_key")

        let spare = try stack.latchkey("invite", "--email", "x@example.test", "--json").printedJSON()
        #expect(try stack.latchkey("invitations", "list").checked().contains("x@example.test"))
        try stack.latchkey("invitations", "revoke", try #require(spare["id"]?.string)).checked()
        #expect(try stack.latchkey("invitations", "list", "--json").printedJSON() == .array([]))

        let passkey = try ada.signUp("ada")
        try stack.latchkey("users", "update", "ada", "--username", "lovelace", "--email", "ada@example.test").checked()
        #expect(try stack.latchkey("users", "list", "--query", "ada@", "--json").printedJSON().array?.count == 1)
        try stack.sql("UPDATE user SET helpdesk_opened_at = UTC_TIMESTAMP() WHERE username = 'lovelace'")
        let promote = { (flag: String) in
            try stack.latchkey("users", "group", "lovelace", "add", "admin", "--json", flag)
        }
        #expect(try promote("--name").output.contains("clean_start_required"))
        let promoted = try promote("--keep-passkeys").printedJSON()
        try ada.signIn(with: passkey)
        #expect(promoted["warnings"] == ["opened_by_helpdesk"].json)
        #expect(try stack.latchkey("groups", "--json").printedJSON().array?.map { $0["members"]?.integer } == [2])
        try stack.latchkey("users", "remove-passkey", "lovelace", "--", passkey.base64URLID).checked()
        #expect(try ada.userID() == nil)
        try ada.register("addPasskey", ["grant": try stack.latchkey("users", "clean-start", "lovelace").printedGrant()])

        let events = try stack.latchkey("events", "lovelace", "--limit", "4", "--json").printedJSON().array ?? []
        #expect(events.map { $0["action"]?.string } == ["add_passkey", "create_link", "clean_start", "delete_passkey"])
        #expect(events.map { $0["actor"]?.string } == ["person:lovelace", "command", "command", "command"])
    }

    @Test func aSessionAdministersOnlyWhileItsOriginIsFirstAndOnlyIfAGroupWasSet() throws {
        let (before, ada) = (App(stack), App(stack))
        let passkey = try ada.register("createUser", ["grant": try stack.latchkey("invite", "--admin").printedGrant()])
        try stack.restartPool([.origins: "http://login.localhost:\(stack.port),\(stack.origin)"])
        #expect(try ada.call("adminReadRole").verdict == "403 admin_origin_required")

        let embedded = try Stack(
            [.origins: stack.origin, .adminGroup: "", .helpdeskGroup: ""], database: stack.database)
        let visitor = App(embedded, .token)
        try visitor.signIn(with: passkey)
        before.token = visitor.token
        try stack.restartPool()
        try ada.succeed("adminReadRole")
        #expect(try before.call("adminReadRole").verdict == "403 admin_origin_required")
    }

    @Test func aTestSessionNeverAdministers() throws {
        let app = App(stack, .token)
        app.token = try stack.latchkey("test-session", "tess", "--group", "admin").checked().trimmed
        #expect(try app.call("adminReadRole").verdict == "403 admin_origin_required")
    }

    @Test func aFailureWithJSONHasAStableCode() throws {
        try App(stack).signUp("ada")
        let down = [Key.database.name: "mariadb://nobody@localhost/none?socket=\(stack.folder.path)/absent.sock"]
        let failures = [
            "1 unknown_account": try stack.latchkey("users", "show", "bob", "--json"),
            "1 unavailable": try stack.latchkey("users", "show", "ada", "--json", environment: down),
            "1 username_taken": try stack.latchkey("invite", "--username", "ADA", "--json"),
            "1 unknown_key": try stack.latchkey("keys", "remove", "none", "--json"),
            "2 invalid_email": try stack.latchkey("users", "update", "ada", "--email", "ada", "--json"),
            "2 usage": try stack.latchkey("keys", "add", "x", "--role", "helpdesk", "--json"),
            "2 invalid_settings": try stack.latchkey(
                "groups", "--json", environment: [Key.helpdeskGroup.name: "admin"]),
        ]
        for (expected, outcome) in failures {
            #expect(
                "\(outcome.status) \(try JSON(parsing: Array(outcome.output.utf8))["code"]?.string ?? "")" == expected)
        }
    }
}

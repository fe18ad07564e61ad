import Harness
import LatchkeyWire
import SoftwareAuthenticator
import Testing

struct UsersCommandTests {
    let stack: Stack
    let app: App

    init() throws {
        stack = try Stack()
        app = App(stack)
    }

    @Test func findsAnAccountByAnySpellingOfItsNameOrID() throws {
        try app.signUp("Ada")
        let id = try #require(try app.userID())
        for spelling in ["Ada", "ADA", "ａｄａ", id, id.uppercased(), id.filter { $0 != "-" }] {
            let shown = try stack.latchkey("users", "show", spelling, "--json").printedJSON()
            #expect(shown["id"]?.string == id)
            #expect(shown["passkeys"]?.array?.count == 1 && shown["sessions"]?.array?.count == 1)
        }
        let missing = try stack.latchkey("users", "show", "Adá")
        #expect(missing.status == 1 && missing.errors.contains("No account"))
    }

    @Test func refusesAUserThatIsOneAccountsIDAndAnothersName() throws {
        try app.signUp("ada")
        let id = try #require(try app.userID())
        let impostor = App(stack)
        try impostor.signUp(id)

        let refused = try stack.latchkey("users", "delete", id)
        #expect(refused.status == 1 && refused.errors.contains("--id or --name"))
        #expect(try stack.latchkey("link", id).status == 1)
        #expect(try stack.latchkey("users", "show", "--id", id, "--json").printedJSON()["username"]?.string == "ada")
        try stack.latchkey("users", "delete", "--name", id).checked()
        #expect(try impostor.userID() == nil && app.userID() == id)
    }

    @Test func disablingHoldsAtOnceAndEnablingRevivesNothing() throws {
        let passkey = try app.signUp("ada")
        let link = try stack.latchkey("link", "ada").printedGrant()
        #expect(try stack.latchkey("users", "disable", "ada", "--json").printedJSON()["endedSessions"]?.integer == 1)
        #expect(try app.userID() == nil)
        #expect(try App(stack).signIn(with: passkey).code == "account_disabled")
        #expect(try stack.latchkey("link", "ada").status == 1)

        try stack.latchkey("users", "enable", "ada").checked()
        #expect(try app.userID() == nil)
        #expect(try App(stack).call("addPasskey", ["grant": link]).code == "invalid_grant")
        #expect(try app.signIn(with: passkey).status == 200)
        try stack.latchkey("users", "enable", "ada").checked()
        #expect(try app.userID() != nil, "Enabling an enabled account signs nobody out")
    }

    @Test func theDocumentedUpdateSuspendsSessionsAndEnableEndsThem() throws {
        let update = try #require(
            try DocumentationPage("reference/schema.md").blocks("sql").first { $0.hasPrefix("UPDATE") })
        let passkey = try app.register(
            "createUser", ["userId": String(update.split(separator: "'")[1]), "username": "ada"])
        try stack.sql(update)
        #expect(try app.userID() == nil)
        #expect(try App(stack).signIn(with: passkey).code == "account_disabled")
        try stack.sql(update.replacing("TRUE", with: "FALSE"))
        #expect(try app.userID() != nil)

        try stack.sql(update)
        try stack.latchkey("users", "enable", "ada").checked()
        #expect(try app.userID() == nil)
    }

    @Test func logoutEndsOnlyThatAccountsSessions() throws {
        let (second, other) = (App(stack), App(stack))
        try second.signIn(with: try app.signUp("ada"))
        try other.signUp("bob")
        #expect(try stack.latchkey("users", "logout", "ada").checked().contains("Sessions ended: 2"))
        #expect(try app.userID() == nil && second.userID() == nil && other.userID() != nil)
        #expect(try stack.count("admin_events WHERE action = 'end_sessions' AND username = 'ada'") == 1)
    }

    @Test func groupsOpenAndCloseTheGate() throws {
        try app.signUp("ada")
        let verify = { try app.http.get("/?operation=verify&group=staff").status }
        #expect(try verify() == 403)
        try stack.latchkey("users", "group", "ada", "add", "staff,ops", "staff").checked()
        try stack.latchkey("users", "group", "add", "ada", "staff").checked()
        #expect(try verify() == 200)
        #expect(try stack.latchkey("users", "group", "ada").checked().hasSuffix(": ops, staff\n"))

        #expect(try stack.latchkey("users", "group", "ada", "remove", "ops", "stuff").status == 1)
        try stack.latchkey("users", "group", "ada", "remove", "staff").checked()
        #expect(try verify() == 403)
        #expect(
            try stack.sql("SELECT action, detail FROM admin_events WHERE action LIKE '%group' ORDER BY event_id")
                == [["add_to_group", "ops"], ["add_to_group", "staff"], ["remove_from_group", "staff"]])

        let fifty = (1...50).map { "g\($0)" }.joined(separator: ",")
        #expect(try stack.latchkey("users", "group", "ada", "add", fifty).status == 1)
        #expect(try stack.count("usergroup") == 1)
    }

    @Test func deletingLeavesNoPersonalDataAndRetiresTheID() throws {
        let invitation = try stack.latchkey("invite", "--username", "Lovelace").printedGrant()
        try stack.latchkey("invite", "--username", "twin", "--group", "staff").checked()
        // An earlier release could store two open invitations for one name.
        try stack.sql("UPDATE usergrant SET invited_username = 'ＬOVELACE' WHERE invited_username = 'twin'")
        try stack.latchkey("invite", "--username", "bob").checked()
        _ = try App(stack).begin("createUser", ["username": "Lovelace"])
        let passkey = try app.register("createUser", ["grant": invitation, "displayName": "Countess"])
        let id = try #require(try app.userID())
        try app.succeed("renamePasskey", ["id": passkey.base64URLID, "name": "Engine"])
        try App(stack).signIn(with: passkey) { $0.client.origin = "https://elsewhere.test" }

        try stack.latchkey("users", "delete", "lovelace").checked()
        let remains = try stack.database.dump().lowercased()
        for trace in ["ovelace", "countess", "'engine'", id, passkey.base64URLID.lowercased(), "127.0.0.1"] {
            #expect(!remains.contains(trace), "\(trace) is still stored")
        }
        #expect(try stack.sql("SELECT invited_username FROM usergrant") == [["bob"]])
        #expect(try stack.count("admin_events WHERE action = 'delete_account'") == 1)
        #expect(try App(stack).call("createUser", ["userId": id]).code == "user_id_taken")
    }

    @Test func listsEveryAccountOnceAcrossPages() throws {
        #expect(try stack.latchkey("users", "list", "--json").printedJSON() == .array([]))
        try stack.sql(
            """
            INSERT INTO user (id, id_key, username, username_key)
            SELECT seq, seq, IF(seq % 2, CONCAT('u', seq), NULL), IF(seq % 2, CONCAT('u', seq), NULL) FROM seq_1_to_2500
            """)
        _ = try app.begin("createUser", ["username": "unfinished"])
        let listed = try #require(try stack.latchkey("users", "list", "--json").printedJSON().array)
        #expect(listed.compactMap { $0["id"]?.string.flatMap { Int($0) } }.sorted() == Array(1...2500))
        #expect(listed.count == 2500)
        #expect(try stack.latchkey("users", "list").checked().split(separator: "\n").count == 2501)
    }

    @Test func tablesLineUpAndCannotSteerATerminal() throws {
        try app.register("createUser", ["username": "日本", "displayName": "a\u{1b}[2J\nb"])
        try App(stack).signUp("abcd")
        let table = try stack.latchkey("users", "list").checked()
        #expect(table.contains("  abcd      enabled") && table.contains("  日本      enabled"))
        for output in [table, try stack.latchkey("users", "show", "日本").checked()] {
            #expect(output.contains(#"a\u{1b}[2J\u{a}b"#))
        }
    }

    @Test func wrongUsageExitsWithTwo() throws {
        let mistakes = [
            ["users"], ["users", "lst"], ["users", "show"], ["users", "delete", "a", "b"], ["users", "list", "a"],
            ["users", "group", "a", "staff"], ["users", "group", "a", "add"], ["users", "group", "a", "add", "*"],
            ["users", "show", "--id", "--name", "a"], ["invite", "--expires", "7"], ["invite", "--expires", "366d"],
            ["invite", "--username", " "], ["invite", "--group", ""], ["link"], ["import"], ["import", "/missing"],
        ]
        for words in mistakes {
            let outcome = try Programs.run([Programs.latchkey] + words + ["--config", stack.configuration])
            #expect(outcome.status == 2 && outcome.output.isEmpty, "\(words)")
        }
    }
}

import Harness
import LatchkeyWire
import PasskeyVerifier
import SoftwareAuthenticator
import Testing

/// The tests share the role, which belongs to the whole database server.
@Suite(.serialized) struct ReadOnlyRoleTests {
    let stack: Stack
    let reader: String

    init() throws {
        stack = try Stack()
        reader = "reader_\(stack.database.name)"
        try stack.sql(
            try stack.latchkey("migrate", "--print-role").checked() + """
                CREATE USER \(reader)@localhost;
                GRANT latchkey_reader TO \(reader)@localhost;
                SET DEFAULT ROLE latchkey_reader FOR \(reader)@localhost;
                """)
    }

    private func read(_ query: String) throws -> [[String]] {
        try stack.database.server.sql(query, database: stack.database.name, user: reader)
    }

    @Test func everyDocumentedQueryFindsWhatItAsksFor() throws {
        try populate()
        // The first column of each row, for the queries in the order of the page.
        let expected: [[String]] = [
            ["ada"], ["origin_mismatch", "origin_mismatch"], ["unknown_credential"], ["bound"], ["ada"], ["127.0.0.1"],
            ["moved"], ["moved"], ["bound"], ["two"], ["origin_mismatch", "counter_regressed", "unknown_credential"],
            ["ada"], ["add_to_group", "change_email"],
        ]
        let answers = try DocumentationPage("reference/queries.md").blocks("sql").map {
            try read($0).compactMap(\.first)
        }
        #expect(answers == expected)
    }

    @Test func theRoleReadsTheViewsButNoSecretAndWritesNothing() throws {
        try App(stack).signUp("ada")
        _ = try App(stack).begin("createUser", ["username": "unfinished"])
        for view in [
            "admin_accounts", "admin_passkeys", "admin_sessions", "admin_events", "admin_people", "admin_audit",
        ] {
            #expect(try read("SELECT * FROM \(view)").map { $0.contains("ada") } == [true])
        }
        for view in ["tokens", "app_options", "device_sessions", "device_codes", "device_guesses"] {
            #expect(try read("SELECT * FROM admin_" + view) == [])
        }
        let forbidden = [
            "SELECT secret_hash FROM personaltoken", "SELECT secret_hash, code_hash FROM devicecode",
            "SELECT secret_hash FROM apikey", "SELECT name_hash FROM reservedname", "SELECT secret FROM serverkey",
            "SELECT token_hash FROM usersession", "SELECT cookie_hash FROM usersession",
            "SELECT secret_hash FROM gatepass", "SELECT secret_hash FROM usergrant", "SELECT id_hash FROM retired",
            "SELECT challenge FROM userchallenge", "SELECT challenge FROM userauthchallenge", "DELETE FROM event",
            "UPDATE admin_accounts SET disabled = TRUE", "INSERT INTO usergroup VALUES ('a', 'b')",
        ]
        for statement in forbidden {
            let error = #expect(throws: HarnessError.self) { try read(statement) }
            #expect(error?.description.contains("command denied") == true, "\(statement)")
        }
    }

    @Test func theViewsOutliveTheUserWhoMadeThem() throws {
        try App(stack).signUp("ada")
        let (server, dump) = (stack.database.server, try stack.database.dump())
        let (byAdministrator, byOwner) = (try server.makeDatabase(), try server.makeDatabase())
        try byAdministrator.sql(dump.replacing(/DEFINER=\S+/, with: "DEFINER=gone@localhost"))
        #expect(try byAdministrator.sql("SELECT username FROM admin_accounts") == [["ada"]])

        let owner = "owner_\(byOwner.name)"
        try server.sql("CREATE USER \(owner)@localhost; GRANT ALL ON \(byOwner.name).* TO \(owner)@localhost")
        let recipe = try #require(
            try DocumentationPage("reference/schema.md").blocks("sh").first { $0.hasPrefix("sed") })
        let edited = try Programs.run(["sed", String(recipe.split(separator: "'")[1])], input: dump).checked()
        let rows = try server.sql(edited + "SELECT username FROM admin_sessions", database: byOwner.name, user: owner)
        #expect(rows == [["ada"]])
    }

    @Test func twinViewsAgreeAboutRemovedPasskeysAndDeletedAccounts() throws {
        try App(stack).signUp("ada")
        try stack.sql(
            """
            UPDATE user SET removed_passkey_used_at = '2099-01-01';
            UPDATE event SET user_id = NULL, former_user_id = 'gone', former_username = 'leaver'
            """)
        for view in ["admin_accounts", "admin_people"] {
            #expect(try read("SELECT YEAR(last_used_at) FROM \(view)") == [["2099"]])
        }
        for view in ["admin_events", "admin_audit"] {
            #expect(try read("SELECT user_id, username FROM \(view)") == [["gone", "leaver"]])
        }
    }

    /// For each question, someone who answers it and someone who nearly does.
    private func populate() throws {
        let deviceBound: (inout Passkey) -> Void = { ($0.flags, $0.signCount) = ([.userPresent, .userVerified], 5) }
        let ada = try App(stack).signUp("ada")
        for _ in 1...2 { try App(stack).signIn(with: ada) { $0.client.origin = "https://elsewhere.test" } }
        try App(stack).signIn(with: Passkey(rpID: ada.rpID, origin: ada.origin))
        try App(stack).signIn(with: try App(stack).signUp("bound", as: deviceBound))
        try App(stack).signUp("two", as: deviceBound)
        let link = try stack.latchkey("link", "two").printedGrant()
        try App(stack).register("addPasskey", ["grant": link], as: deviceBound)

        for (user, group) in [("ada", "staff"), ("bound", "staffers"), ("two", "staff")] {
            try stack.latchkey("users", "group", user, "add", group).checked()
        }
        try stack.latchkey("users", "disable", "two").checked()
        let moved = stack.newPasskey().importLine(["id": "7", "username": "moved", "createdAt": "2020-01-01T00:00:00Z"])
        try stack.importLines([moved]).checked()

        let lastMonth = App(stack)
        try lastMonth.signIn(with: ada)
        try lastMonth.succeed("logout")
        try stack.sql(
            "UPDATE event SET at = LAST_DAY(UTC_DATE() - INTERVAL 1 MONTH) WHERE action = 'sign_in' AND refusal IS NULL"
        )
        let script = App(stack, .token)
        script.token = try stack.latchkey("keys", "add", "script", "--role", "admin").checked().trimmed
        let id = try stack.value("SELECT id FROM user WHERE username = 'ada'")
        try script.succeed("adminUpdateUser", ["userId": id, "email": "ada@example.test"])
        try script.succeed("adminInvite", ["username": "newcomer"])
    }
}

import Harness
import LatchkeyWire
import NginxSite
import Posix
import SoftwareAuthenticator
import Synchronization
import Testing

/// The two promises: what was written against the last release keeps working, and its data opens whole.
@Suite(.serialized, .enabled(if: PastRelease.areBuilt, "scripts/test releases runs these"))
struct ReleaseTests {
    private let site: ReleasedSite
    private let data: ReleasedData
    private var stack: Stack { site.stack }
    private var ada: ReleasedData.Person { data.people[0] }

    init() throws {
        site = try ReleasedSite()
        data = try ReleasedData(on: site)
    }

    @Test func todaysProgramOpensWhatTheReleaseMade() throws {
        try site.upgrade()
        try expectEverythingOpens()
    }

    @Test func theReleasedPoolServesThroughMigrate() throws {
        let (stack, passkey) = (stack, data.people[1].passkey)
        let command = site.command(ReleasedSite.today, ["migrate"])
        let isMigrating = Atomic(true)
        let newcomers = try simultaneously(3) { index -> [Passkey] in
            guard index > 0 else {
                defer { isMigrating.store(false, ordering: .relaxed) }
                try Programs.run(command).checked()
                return []
            }
            var made: [Passkey] = []
            // The last round begins after the migration, so the old statements meet the finished schema too.
            var isLastRound = false
            while !isLastRound {
                isLastRound = !isMigrating.load(ordering: .relaxed)
                let app = App(stack, .token)
                try app.succeed("login", try app.assertion(by: passkey))
                try app.succeed("logout")
                made.append(try app.signUp())
                try app.succeed("readUser")
            }
            return made
        }
        try expectEverythingOpens()
        try useEveryOtherOperation()

        try site.serve(with: ReleasedSite.today)
        for newcomer in newcomers.joined() { #expect(try App(stack).signIn(with: newcomer).verdict == "200") }
    }

    @Test func todaysProgramImportsTheReleasesExport() throws {
        let exported = try site.run(ReleasedSite.released, "export").checked()
        let elsewhere = ["LATCHKEY_DATABASE": try DatabaseServer.shared().makeDatabase().url]
        try site.run(ReleasedSite.today, "migrate", environment: elsewhere).checked()
        let file = try site.tree.root.write("export.jsonl", exported)
        try site.run(ReleasedSite.today, "import", file, environment: elsewhere).checked()

        let again = try site.run(ReleasedSite.today, "export", environment: elsewhere).checked()
        let records = { (text: String) in try text.split(separator: "\n").map { try JSON(parsing: Array($0.utf8)) } }
        let (before, after) = (try records(exported), try records(again))
        #expect(before.count >= data.people.count + 1 && before.count == after.count)
        for record in before { #expect(after.contains { $0.includes(record) }, "\(record.text)") }

        try site.serve(with: ReleasedSite.today, environment: elsewhere)
        try expectPasskeysSignIn()
        try App(stack).register("addPasskey", ["grant": data.recoveryCodes[0]])
    }

    @Test func theReleasedNginxTextWorksWithTodaysPoolAndSnippets() throws {
        try site.upgrade()
        for part in NginxSite.Part.allCases where part.isSnippet {
            try site.tree.write(
                part.usualPath, try site.run(ReleasedSite.today, "nginx", "--part", part.rawValue).checked())
        }
        try site.restartNginx()

        let forged = try ada.app.http.get("/staff/", headers: Gated.forgeries)
        #expect(forged.text == "\(ada.id)|ada|staff")
        let stranger = stack.client()
        #expect(try stranger.get("/staff/", headers: Gated.forgeries).verdict == "401 not_signed_in")
        let redirect = try stranger.get("/staff/", headers: Gated.navigation)
        #expect(redirect.status == 302 && redirect.header("Location")?.hasPrefix(stack.origin + "/") == true)
        #expect(try data.people[1].app.http.get("/staff/").verdict == "403 not_in_group")

        for path in ["/", "/account", "/join", "/link", "/recover"] {
            let page = try stranger.get(path)
            let files = page.text.matches(of: /(?:src|href)="[^"]*?(latchkey\/[^"#]+)"/).map { "/" + $0.1 }
            #expect(page.status == 200 && !files.isEmpty, "\(path)")
            for file in files { #expect(try stranger.get(file).status == 200, "\(file)") }
        }
        try expectPasskeysSignIn()
    }

    @Test func todaysProgramRefreshesEveryPartThatTheReleasePrinted() throws {
        let settings = [
            "LATCHKEY_RP_ID": "example.test", "LATCHKEY_ORIGINS": "https://example.test",
            "LATCHKEY_METRICS_LISTEN": "127.0.0.1:9464",
        ]
        for main in [NginxSite.Part.site, .http] {
            for part in [main, .server, .gateServer] {
                let text = try site.run(ReleasedSite.released, "nginx", "--part", part.rawValue, environment: settings)
                try site.tree.write(part.usualPath, try text.checked())
            }
            let plan = try NginxFolder(site.tree.path).plan(for: NginxSite(settings: stack.settings))
            #expect(plan.compactMap(\.part) == [main, .server, .gateServer])
            #expect(plan.compactMap(\.objection) == [])
        }
    }

    @Test func theReleasedRoleReadsEveryView() throws {
        let reader = "reader_\(site.database.name)"
        try site.database.sql(
            try site.run(ReleasedSite.released, "migrate", "--print-role").checked() + """
                CREATE USER \(reader)@localhost;
                GRANT latchkey_reader TO \(reader)@localhost;
                SET DEFAULT ROLE latchkey_reader FOR \(reader)@localhost;
                """)
        let views = { try site.database.sql("SHOW FULL TABLES WHERE table_type = 'VIEW'").map { $0[0] } }
        let read = { (view: String) in
            try Set(site.database.server.sql("SELECT * FROM \(view)", database: site.database.name, user: reader))
        }
        let released = try views()
        let before = try released.map(read)
        #expect(released.count == 4 && before.allSatisfy { !$0.isEmpty })

        try site.run(ReleasedSite.today, "migrate").checked()
        #expect(try released.map(read) == before)

        try site.database.sql(try site.run(ReleasedSite.today, "migrate", "--print-role").checked())
        #expect(try released.map(read) == before)
        for view in try views() { #expect(throws: Never.self, "\(view)") { try read(view) } }
    }

    private func expectPasskeysSignIn() throws {
        for person in data.people {
            let app = App(stack)
            #expect(try app.signIn(with: person.passkey, username: person.name).verdict == "200")
            let profile: JSON = ["userId": person.id, "username": person.name, "displayName": "Dr " + person.name]
            #expect(try app.succeed("readUser").includes(profile))
        }
        #expect(try App(stack).signIn(with: data.disabled).code == "account_disabled")
    }

    /// Spends the grants, so it can be called once.
    private func expectEverythingOpens() throws {
        for person in data.people { #expect(try person.app.userID() == person.id) }
        #expect(try ada.app.http.get("/staff/").text == "\(ada.id)|ada|staff")
        try expectPasskeysSignIn()

        let guest = App(stack, .browser)
        try guest.register("createUser", ["grant": data.invitation])
        #expect(try guest.http.get("/staff/").text.hasSuffix("|guest|staff"))
        for grant in data.links + [data.recoveryCodes[0]] {
            let app = App(stack)
            try app.register("addPasskey", ["grant": grant])
            #expect(try app.userID() == ada.id)
            #expect(try App(stack).call("addPasskey", ["grant": grant]).code == "invalid_grant")
        }

        // What was ended, taken or erased stays so.
        let signedOut = App(stack, .token)
        signedOut.token = data.endedSession
        #expect(try signedOut.userID() == nil)
        #expect(try App(stack).call("createUser", ["userId": data.deletedID]).code == "user_id_taken")
        #expect(try App(stack).call("createUser", ["username": "ZOË 🔑"]).code == "username_taken")
    }

    private func useEveryOtherOperation() throws {
        let app = App(stack, .token)
        let first = try app.signUp("busy")
        try app.succeed("confirm", try app.assertion(by: first, operation: "confirm"))
        let second = try app.succeed("addPasskey", try app.draft("addPasskey").registration.signed().json)
        try app.succeed("renamePasskey", ["id": second["id"], "name": "Spare"])
        try app.succeed("deletePasskey", ["id": second["id"]])
        try app.succeed("updateUser", ["credo": "Still here."])
        try app.succeed("revokeSession", ["id": "others"])
        for operation in ["listPasskeys", "listSessions", "createRecoveryCodes", "createLink", "verify", "deleteUser"] {
            try app.succeed(operation)
        }
    }
}

extension JSON {
    /// Whether this says everything that `other` says. An object may have gained members.
    fileprivate func includes(_ other: JSON) -> Bool {
        if let members = other.members {
            return members.allSatisfy { (self[$0.name] ?? .null).includes($0.value) }
        }
        guard let items = other.array, let own = array else { return text == other.text }
        return own.count == items.count && zip(own, items).allSatisfy { $0.includes($1) }
    }
}

import Harness
import LatchkeyWire
import Settings
import SoftwareAuthenticator
import Testing

/// What each release stored opens whole.
@Suite(.serialized, .enabled(if: PastRelease.areBuilt, "scripts/test releases runs these"))
struct ReleaseTests {
    @Test(arguments: PastRelease.allCases) func accountsSessionsAndGrantsOpen(release: PastRelease) throws {
        let site = try ReleasedSite(release)
        let (stack, data) = (site.stack, try ReleasedData(on: site))
        // The first release keeps an unfinished sign-up as a row of `user`, which must not become an account.
        _ = try App(stack).begin("createUser")
        try site.upgrade()
        try stack.startPool()
        #expect(try stack.count("user") == data.people.count + 1)

        let ada = data.people[0]
        for person in data.people { #expect(try person.app.userID() == person.id) }
        #expect(try ada.app.call("verify", ["group": "staff"]).verdict == "200")
        try expectPasskeysSignIn(of: data, at: stack)

        let guest = App(stack, .browser)
        try guest.register("createUser", ["grant": data.invitation])
        #expect(try guest.succeed("verify", ["group": "staff"])["username"]?.string == "guest")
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

    @Test func keysAppsAndTokensOpen() throws {
        let site = try ReleasedSite(.last)
        let ada = try ReleasedData(on: site).people[0]
        let data = try LastReleaseData(on: site, ada: ada)
        let questions: [(App, String, JSON)] = [
            (data.administrator, "adminListUsers", [:]), (data.administrator, "adminListUsers", ["group": "staff"]),
            (data.administrator, "adminListEvents", ["order": "newest"]), (data.administrator, "adminListApps", [:]),
            (data.administrator, "adminListInvitations", [:]), (data.backend, "adminListEvents", ["order": "newest"]),
            (data.backend, "adminReadUser", ["externalId": "17"]),
        ]
        let before = try questions.map { try $0.succeed($1, $2) }
        try site.upgrade()
        try site.stack.startPool()
        for ((caller, operation, arguments), answer) in zip(questions, before) {
            let today = try caller.succeed(operation, arguments)
            #expect(today.includes(answer), "\(answer.text) became \(today.text)")
        }

        #expect(try data.app.keys() == data.signingKeys)
        #expect(try data.app.userinfo(data.tokens.access).json["email"]?.string == "ada@example.test")
        let refreshed = try OpenIDApp.Tokens(data.app.refresh(data.tokens.refresh))
        for tokens in [refreshed, try data.app.signIn(ada.app.http)] {
            #expect(tokens.isSigned(byOneOf: data.signingKeys) && tokens.claims["sub"] == data.tokens.claims["sub"])
        }
        #expect(try App(site.stack).signIn(with: data.managed).verdict == "200")
    }

    @Test func aMountedSiteWithTwoKeysGoesOnAndCanThenMoveOut() throws {
        let site = try ReleasedSite(.last, basePath: "/auth/")
        let (stack, first, second) = (site.stack, App(site.stack, .token), App(site.stack, .token))
        first.token = try site.run("keys", "add", "web", "--role", "backend").checked().trimmed
        second.token = try site.run("keys", "add", "jobs", "--role", "backend").checked().trimmed
        let passkey = try first.enroll("17")
        let (ticket, grant) = (try App(stack, .browser).ticket(by: passkey), try second.grant(for: "18"))
        try site.upgrade()
        try stack.startPool()

        #expect(try second.succeed("redeem", ticket)["externalId"]?.string == "17")
        let newer = try App(stack, .browser).register("addPasskey", grant)
        #expect(try first.succeed("redeem", App(stack, .browser).ticket(by: newer))["externalId"]?.string == "18")
        #expect(try second.succeed("adminReadUser", ["externalId": "17"])["app"]?.string == "default")

        let shop = try TestSite("default", on: stack, host: "shop.localhost", rpID: stack.settings.rpID)
        for backend in [first, second] {
            let ticket = try shop.signIn(with: passkey.signing(for: shop.rpID, at: shop.origin)).json["ticket"]
            #expect(
                try backend.succeed("redeem", ["ticket": ticket, "context": "nonce"])["externalId"]?.string == "17")
        }
    }

    @Test(arguments: PastRelease.allCases) func theExportImports(release: PastRelease) throws {
        let site = try ReleasedSite(release)
        let data = try ReleasedData(on: site)
        if release == .last { _ = try LastReleaseData(on: site, ada: data.people[0]) }
        let exported = try site.run("export").checked()
        let stack = site.stack
        try stack.database.server.sql("DROP DATABASE \(stack.database.name); CREATE DATABASE \(stack.database.name)")
        try site.upgrade()
        try stack.importLines([exported]).checked()

        let records = { (text: String) in try text.split(separator: "\n").map { try JSON(parsing: Array($0.utf8)) } }
        let (before, after) = (try records(exported), try records(stack.latchkey("export").checked()))
        #expect(before.count >= data.people.count + 1 && before.count == after.count)
        for record in before { #expect(after.contains { $0.includes(record) }, "\(record.text)") }

        try stack.startPool()
        try expectPasskeysSignIn(of: data, at: stack)
        try App(stack).register("addPasskey", ["grant": data.recoveryCodes[0]])
    }

    @Test(arguments: PastRelease.allCases) func theViewsKeepTheirColumnsAndRows(release: PastRelease) throws {
        let site = try ReleasedSite(release)
        let data = try ReleasedData(on: site)
        if release == .last { _ = try LastReleaseData(on: site, ada: data.people[0]) }
        let (database, reader) = (site.stack.database, "reader_\(site.stack.database.name)")
        try database.sql(
            try site.run("migrate", "--print-role").checked() + """
                CREATE USER \(reader)@localhost;
                GRANT latchkey_reader TO \(reader)@localhost;
                SET DEFAULT ROLE latchkey_reader FOR \(reader)@localhost;
                """)
        // An event of a deleted account may have gained the id that only admin_audit showed.
        let queries = try database.sql(
            """
            SELECT CONCAT('SELECT ', GROUP_CONCAT(column_name), ' FROM ', table_name,
                IF(table_name = 'admin_events', ' WHERE action <> "delete_account"', ''))
            FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name LIKE 'admin%'
            GROUP BY table_name
            """
        ).map { $0[0] }
        let read = { (query: String) in try Set(database.server.sql(query, database: database.name, user: reader)) }
        let before = try queries.map(read)
        #expect(queries.count == (release == .first ? 4 : 10) && before.allSatisfy { !$0.isEmpty })

        try site.upgrade()
        try database.sql(try site.stack.latchkey("migrate", "--print-role").checked())
        for (query, rows) in zip(queries, before) { #expect(try read(query) == rows, "\(query)") }
    }

    private func expectPasskeysSignIn(of data: ReleasedData, at stack: Stack) throws {
        for person in data.people {
            let app = App(stack)
            #expect(try app.signIn(with: person.passkey, username: person.name).verdict == "200")
            let profile: JSON = ["userId": person.id, "username": person.name, "displayName": "Dr " + person.name]
            #expect(try app.succeed("readUser").includes(profile))
        }
        #expect(try App(stack).signIn(with: data.disabled).code == "account_disabled")
    }
}

extension JSON {
    /// Whether this says everything that `other` says. An object may have gained members, or lost `accessAddedAt`.
    fileprivate func includes(_ other: JSON) -> Bool {
        if let members = other.members {
            return members.allSatisfy { $0.name == "accessAddedAt" || (self[$0.name] ?? .null).includes($0.value) }
        }
        guard let items = other.array, let own = array else { return text == other.text }
        return own.count == items.count && zip(own, items).allSatisfy { $0.includes($1) }
    }
}

import Harness
import LatchkeyWire
import Settings
import SoftwareAuthenticator
import Testing

struct SiteRegistryTests {
    private let stack: Stack

    init() throws { stack = try Stack() }

    private func refusal(_ words: [String]) throws -> String {
        let outcome = try Programs.run([Programs.latchkey] + words + ["--config", stack.configuration])
        #expect(outcome.status != 0, "\(words)")
        return outcome.errors
    }

    @Test func refusesWhatWouldJoinTwoAppsOrBreakPasskeys() throws {
        let shop = try TestSite("shop", on: stack)
        let passkey = try shop.enroll("17")
        let cases: [(String, String)] = [
            ("apps add a --site http://localhost:1", "cannot be a site"),
            ("apps add a --site https://shop.test:8443", "Another app has"),
            ("apps add a --gate https://shop.test --group staff", "Another app has"),
            ("apps add a --site https://a.test --rp-id b.test", "first web origin"),
            ("apps add a --site https://a.test --rp-id test", "first web origin"),
            ("apps add a --site https://a.test --group staff", "no groups"),
            ("apps add a --site android:apk-key-hash:short", "Android origin"),
            ("apps add a --site https://a.test --client-id default", "first backend key"),
            ("apps update shop --site https://b.test --rp-id b.test", "work only for the RP ID shop.test"),
            ("keys add a --role backend --app nobody", "No site"),
        ]
        for (line, words) in cases { #expect(try refusal(line.split(separator: " ").map(String.init)).contains(words)) }

        // A name never stands for another site's client id.
        try stack.latchkey("apps", "add", "Old", "--site", "https://old.test", "--client-id", "store").checked()
        try stack.latchkey("apps", "add", "Store", "--site", "https://store.test").checked()
        let store = try App(stack).begin("login", ["session": "ticket", "context": "nonce", "app": "store"])
        #expect(store.json["rpId"]?.string == "old.test")

        let android = "android:apk-key-hash:" + Base64.url(Array(1...32))
        try stack.latchkey("apps", "update", "shop", "--site", "https://www.shop.test", "--site", android).checked()
        #expect(try shop.call("login", [:]).code == "foreign_origin")
        let app = App(stack)
        let challenge = try app.begin("login", ["session": "ticket", "context": "nonce", "app": "shop"]).challenge
        let signed = passkey.signing(for: "shop.test", at: android).assertion(challenge: challenge).signed().json
        #expect(try shop.redeem(app.call("login", signed.with("context", "nonce"))).status == 200)
        #expect(try refusal(["apps", "add", "a", "--site", android, "--rp-id", "a.test"]).contains("Another app has"))
    }

    @Test func removingASiteClosesItAtOnceAndKeepsItsAccounts() throws {
        let shop = try TestSite("shop", on: stack)
        let (passkey, grant) = (try shop.enroll("17"), try shop.backend.grant(for: "17"))
        try stack.latchkey("apps", "remove", "shop").checked()
        #expect(try shop.backend.call("enroll", ["externalId": "17"]).code == "invalid_key")
        #expect(try shop.call("login", [:]).code == "foreign_origin")
        #expect(try App(stack).call("addPasskey", grant).code == "invalid_grant")
        #expect(try stack.latchkey("users", "list", "--app", shop.clientID).checked().contains("ada"))

        #expect(try TestSite("shop", on: stack).signIn(with: passkey).code == "unknown_credential")
        try stack.latchkey("apps", "remove", "shop").checked()
        let stranger = ["apps", "add", "other", "--site", "https://other.test", "--client-id", shop.clientID]
        #expect(try refusal(stranger).contains("has left accounts"))
        try stack.latchkey("apps", "add", "shop", "--site", shop.origin, "--client-id", shop.clientID).checked()
        #expect(try shop.signIn(with: passkey).status == 200)
    }

    @Test func defaultBecomesASiteWithItsKeysAndPasskeys() throws {
        let backend = App(stack, .token)
        backend.token = try stack.latchkey("keys", "add", "first", "--role", "backend").checked().trimmed
        #expect(try refusal(["keys", "add", "second", "--role", "backend"]).contains("--app default"))
        #expect(try stack.latchkey("apps", "list", "--json").printedJSON().array?.first?["name"]?.string == "default")
        let (passkey, person) = (try backend.enroll("17"), App(stack, .token))
        try backend.succeed("enroll", ["externalId": "17", "username": "ada"])
        #expect(try person.signIn(with: passkey).verdict == "200")
        let link = try stack.latchkey("link", "ada").printedGrant()
        let (_, halfDone) = try App(stack, .token).draft("addPasskey", backend.grant(for: "17"))
        let moving = ["apps", "update", "default", "--site", "https://a.test", "--rp-id", "a.test"]
        #expect(try refusal(moving).contains("work only for the RP ID localhost"))

        let backup = try stack.backUp()
        let site = try TestSite("default", on: stack, host: "shop.localhost", rpID: "localhost")
        #expect(try person.userID() == nil && App(stack).signIn(with: passkey).code == "unknown_credential")
        #expect(try App(stack).call("addPasskey", ["grant": link]).code == "invalid_grant")
        #expect(try App(stack, .token).call("addPasskey", halfDone.signed().json).status == 400)
        let ticket = try site.signIn(with: passkey.signing(for: "localhost", at: site.origin)).json["ticket"]
        #expect(try backend.succeed("redeem", ["ticket": ticket, "context": "nonce"])["externalId"]?.string == "17")
        #expect(try backend.succeed("adminListUsers")["users"]?.array?.map { $0["app"]?.string } == ["default"])
        try App(stack).signUp("ada")

        #expect(try refusal(["apps", "remove", "default"]).contains("cannot be removed"))
        try stack.restore(backup)
        #expect(try App(stack).signIn(with: passkey).code == "unknown_credential")
        #expect(try site.signIn(with: passkey.signing(for: "localhost", at: site.origin)).status == 200)
    }

    @Test func thePoolRefusesSettingsThatNoLongerFit() throws {
        _ = try TestSite("shop", on: stack, host: "shop.localhost")
        try App(stack).signUp("ada")
        stack.stopPool()
        let shared = try stack.latchkey(
            "serve", environment: [Key.origins.name: stack.origin + ",https://shop.localhost"])
        #expect(shared.status == 2 && shared.errors.contains("belongs to the site shop"))

        let moved: [Key: String] = [.rpID: "new.test", .origins: "https://new.test"]
        let environment = Dictionary(uniqueKeysWithValues: moved.map { ($0.name, $1) })
        let refused = try stack.latchkey("serve", environment: environment)
        #expect(refused.status == 2 && refused.errors.contains("migrate --accept-rp-id"))
        try stack.latchkey("migrate", "--accept-rp-id", environment: environment).checked()
        try stack.startPool(moved)
        #expect(try stack.count("event WHERE action = 'change_rp_id'") == 1 && stack.count("usercredential") == 1)
    }

    @Test func aTestTicketIsOnlyForATestDomain() throws {
        let shop = try TestSite("shop", on: stack)
        for _ in 1...2 {
            let ticket = try stack.latchkey("test-ticket", "17", "--app", "shop", "--context", "nonce").checked()
                .trimmed
            let answer = try shop.backend.succeed("redeem", ["ticket": ticket, "context": "nonce"])
            #expect(answer["externalId"]?.string == "17")
        }
        _ = try TestSite("real", on: stack, host: "example.com")
        #expect(try refusal(["test-ticket", "17", "--app", "real", "--context", "nonce"]).contains("needs an RP ID"))
    }

    @Test func sitesMoveInWithTheSameIdsAndTravelInAnExport() throws {
        let sites = try ["shop", "forum"].map { try TestSite($0, on: stack) }
        let passkeys = sites.map { Passkey(rpID: $0.rpID, origin: $0.origin, userHandle: Array("17".utf8)) }
        let own: JSON = [
            "version": 1, "id": 17, "username": "ada", "userHandle": "MTc",
            "passkeys": [["id": passkeys[0].base64URLID, "publicKey": passkeys[0].pem] as JSON],
        ]
        let hanko: JSON = [
            "id": "17", "username": "ada",
            "webauthn_credentials": [
                ["id": passkeys[1].base64URLID, "public_key": Base64.url(passkeys[1].cose)] as JSON
            ],
        ]
        for expected in ["Imported 1", "skipped 1 identical"] {
            #expect(try stack.latchkey("import", "--app", "shop", "-", input: own.text).checked().contains(expected))
        }
        try stack.latchkey("import", "--from", "hanko", "--app", "forum", "-", input: hanko.text).checked()
        try stack.latchkey("import", "-", input: #"{"version":1,"id":"17","username":"ada","passkeys":[]}"#).checked()
        for (site, passkey) in zip(sites, passkeys) { #expect(try site.user(of: passkey) == "17") }

        let (exported, other) = (try stack.latchkey("export").checked(), try Stack())
        let early = try other.latchkey("import", "-", input: exported)
        #expect(try early.errors.contains("Register it first") && other.count("user") == 1)
        let moved = try ["shop", "forum"].map { try TestSite($0, on: other) }
        try other.latchkey("import", "-", input: exported).checked()
        #expect(try other.latchkey("export").checked() == exported)
        #expect(try moved[0].user(of: passkeys[0]) == "17" && moved[1].user(of: passkeys[1]) == "17")
        #expect(try moved[1].signIn(with: passkeys[0]).code == "unknown_credential")
    }
}

import Backup
import Foundation
import Harness
import LatchkeyCrypto
import LatchkeyWire
import PasskeyVerifier
import Posix
import Settings
import SoftwareAuthenticator
import Testing

extension Stack {
    /// Gives the backup's path.
    func backUp() throws -> String {
        let file = "\(folder.path)/\(UUID()).sql"
        try latchkey("backup", file).checked()
        return file
    }

    @discardableResult
    func restore(_ file: String) throws -> JSON {
        try latchkey("restore", file, "--yes", "--json").printedJSON()
    }

    fileprivate func admits(_ passkey: Passkey) throws -> Bool {
        try App(self).signIn(with: passkey).status == 200
    }
}

extension JSON {
    fileprivate func names(_ list: String) -> [String]? { self[list]?.array?.compactMap(\.string).sorted() }
}

extension OpenIDApp {
    fileprivate func isKnown() throws -> Bool { try post("introspect", ["token": "unknown"]).status == 200 }
}

struct RestoreTests {
    private let site: Stack

    init() throws {
        site = try Self.makeSite()
    }

    private static func makeSite(_ overrides: [Key: String] = [:]) throws -> Stack {
        let site = try Stack(overrides.merging([.oidc: "true", .secretFile: "{folder}/secret"]) { $1 })
        try site.folder.write("secret", Base64.standard(SecureRandom.bytes(32)))
        return site
    }

    @Test func hasARuleForEveryTable() throws {
        let tables = try site.sql("SHOW FULL TABLES WHERE table_type <> 'VIEW'").map { $0[0] }
        #expect(tables.sorted() == TableRule.all.map(\.table).sorted(), "See Sources/Backup/TableRules.swift")
    }

    @Test func endsEverySessionGrantAndToken() throws {
        let (browser, app) = (App(site, .browser), try OpenIDApp(on: site))
        let passkey = try browser.signUp("Zoë 🙂")
        let (tokens, code) = (try app.signIn(browser.http), try app.code(for: browser.http))
        let link = try site.latchkey("link", "Zoë 🙂").printedGrant()
        let file = try site.backUp()
        let (later, invitation) = (App(site), try site.latchkey("invite").printedGrant())
        let assertion = try later.assertion(by: passkey)
        try later.succeed("login", assertion)

        #expect(try site.restore(file)["knowsRevocations"] == true.json)
        #expect(try browser.userID() == nil && later.userID() == nil)
        #expect(try app.userinfo(tokens.access).status == 401 && app.refresh(tokens.refresh).status == 400)
        #expect(try site.sql("SELECT logout FROM appsession") == [["unsupported"]])
        #expect(try app.exchange(code).status == 400)
        for grant in [link, invitation] { #expect(try App(site).call("readGrant", ["grant": grant]).status != 200) }
        #expect(try App(site).call("login", assertion).status != 200)
        #expect(try browser.signIn(with: passkey, username: "Zoë 🙂").status == 200)
        #expect(try app.signIn(browser.http).isSigned(byOneOf: app.keys()))
        #expect(try site.count("admin_audit WHERE action = 'restore_backup' AND actor_kind = 'command'") == 1)
        #expect(try site.count("event WHERE action = 'create_invitation'") == 1)
    }

    @Test func keepsAwayWhatWasTakenAwaySince() throws {
        let ada = App(site)
        var kept = try ada.signUp("ada") { ($0.flags, $0.signCount) = ([.userPresent, .userVerified], 1) }
        let stolen = try ada.register("addPasskey")
        let disabled = try App(site).signUp("bob")
        try site.latchkey("users", "group", "ada", "add", "staff", "board").checked()
        let (removedKey, keptKey) = (try site.backend(named: "old", role: "admin"), try site.backend(role: "admin"))
        let (removedApp, leakedApp) = (try OpenIDApp(on: site), try OpenIDApp(on: site))
        let oldSigningKeys = try leakedApp.keys()
        let file = try site.backUp()

        for words in [
            ["users", "remove-passkey", "--", "ada", stolen.base64URLID], ["users", "disable", "bob"],
            ["users", "group", "ada", "remove", "board"], ["users", "update", "ada", "--display-name", "Mistake"],
            ["keys", "remove", "old"], ["apps", "remove", removedApp.id], ["apps", "new-secret", leakedApp.id],
            ["apps", "update", leakedApp.id, "--group", "board"], ["apps", "rotate-key", "--now"],
        ] {
            try Programs.run([Programs.latchkey, words[0], "--config", site.configuration] + words.dropFirst())
                .checked()
        }
        kept.signCount = 50
        try #require(try site.admits(kept))

        let report = try site.restore(file)
        #expect(try !site.admits(stolen) && !site.admits(disabled))
        kept.signCount = 20
        #expect(try !site.admits(kept))
        kept.signCount = 60
        #expect(try site.admits(kept))
        #expect(try site.sql("SELECT name FROM usergroup") == [["staff"]])
        #expect(try site.count("user WHERE display_name = 'Mistake'") == 0)
        #expect(try removedKey.call("adminListUsers").status == 401 && keptKey.call("adminListUsers").status == 200)
        #expect(try !removedApp.isKnown() && !leakedApp.isKnown())
        #expect(try site.sql("SELECT group_names FROM app") == [["board"]])
        #expect(try leakedApp.keys().allSatisfy { !oldSigningKeys.contains($0) })
        #expect(report.names("accountsDisabled") == ["bob"] && report.names("keysRemoved") == ["old"])
        #expect(report.names("appsRemoved") == [removedApp.name] && report.names("passkeysRemoved")?.count == 1)
        #expect(report.names("membershipsRemoved") == ["ada in board"])
    }

    @Test func bringsBackADeletedAccountDisabledAndRetiresANewOne() throws {
        let ada = App(site)
        let (passkey, stolen) = (try ada.signUp("ada"), try ada.register("addPasskey"))
        let file = try site.backUp()
        try ada.succeed("deletePasskey", ["id": stolen.base64URLID])
        try site.latchkey("users", "delete", "ada").checked()
        let newID = UUID().uuidString
        let newcomer = try App(site).register("createUser", ["userId": newID, "username": "eve"])

        let report = try site.restore(file)
        #expect(report.names("accountsDeleted") == ["ada"] && report.names("accountsAdded") == ["eve"])
        #expect(try !site.admits(passkey))
        try site.latchkey("users", "enable", "ada").checked()
        #expect(try site.admits(passkey) && !site.admits(stolen))
        // Nobody removed this passkey, so its device must not be told to drop it.
        #expect(try App(site).signIn(with: newcomer).code == "unknown_credential")
        #expect(throws: HarnessError.self) { try App(site).register("createUser", ["userId": newID]) }
        #expect(try site.count("retired WHERE kind = 'user'") == 1)
    }

    @Test func holdsKeysAndAppSecretsOnANewMachine() throws {
        let passkey = try App(site).signUp("ada")
        try site.latchkey("users", "group", "ada", "add", "staff").checked()
        let token = try site.backend(named: "script", role: "admin").token
        var (confirmed, replaced) = (try OpenIDApp(on: site), try OpenIDApp(on: site))
        let file = try site.backUp()

        let new = try Self.makeSite([.origins: site.origin, .rpName: "New"])
        let key = App(new, .token)
        (key.token, confirmed.stack, replaced.stack) = (token, new, new)
        let printed = try new.latchkey("restore", file, "--yes").checked()
        #expect(printed.contains("cannot know of later revocations") && printed.contains("  script\n"))
        #expect(try new.admits(passkey))
        #expect(try key.call("adminListUsers").status == 401 && !confirmed.isKnown() && !replaced.isKnown())
        #expect(try new.latchkey("doctor").output.contains("keys confirm"))

        try new.latchkey("keys", "confirm", "script").checked()
        try new.latchkey("apps", "confirm", confirmed.id).checked()
        #expect(try key.call("adminListUsers").status == 200 && confirmed.isKnown() && !replaced.isKnown())
        replaced.secret = try new.latchkey("apps", "new-secret", replaced.id, "--json").printedJSON()["clientSecret"]?
            .string
        #expect(try replaced.isKnown())
        #expect(try new.latchkey("keys", "confirm", "script").status == 1)

        // From now on, this is the backup's installation.
        try new.latchkey("users", "group", "ada", "remove", "staff").checked()
        #expect(try new.restore(file)["knowsRevocations"] == true.json)
        #expect(try new.count("usergroup") == 0)
    }

    @Test(arguments: ["DROP DATABASE {name}", "SET foreign_key_checks = 0; DROP TABLE usercredential"])
    func replacesADatabaseThatIsGoneOrDamaged(damage: String) throws {
        let passkey = try App(site).signUp("ada")
        let file = try site.backUp()
        let client = App(site)
        let assertion = try client.assertion(by: passkey)
        try client.succeed("login", assertion)
        client.token = nil
        try site.sql(damage.replacing("{name}", with: site.database.name))
        #expect(try site.restore(file)["knowsRevocations"] == false.json)
        #expect(try client.call("login", assertion).code == "challenge_used")
        #expect(try site.admits(passkey) && site.count("admin_people") == 1)
    }

    @Test(arguments: ["gatecode, event, userauthchallenge", "serverkey", "schemaversion", "usercredential", "apikey"])
    func usesTheTablesThatAreLeft(lost: String) throws {
        let ada = App(site)
        let (kept, stolen) = (try ada.signUp("ada"), try ada.register("addPasskey"))
        let (disabled, key) = (try App(site).signUp("bob"), try site.backend(role: "admin"))
        let file = try site.backUp()
        try ada.succeed("deletePasskey", ["id": stolen.base64URLID])
        try site.latchkey("users", "disable", "bob").checked()
        let client = App(site)
        let assertion = try client.assertion(by: kept)
        try client.succeed("login", assertion)
        client.token = nil
        try site.sql("SET foreign_key_checks = 0; DROP TABLE \(lost)")

        let knowsAll = lost != "usercredential" && lost != "apikey"
        #expect(try site.restore(file)["knowsRevocations"] == knowsAll.json)
        #expect(try site.admits(kept) && !site.admits(stolen) && !site.admits(disabled))
        #expect(try client.call("login", assertion).code == "challenge_used")
        #expect(try key.call("adminListUsers").status == (knowsAll ? 200 : 401))
        #expect(try site.restore(file)["knowsRevocations"] == true.json)
    }

    @Test func doesNotCompareWithABackupThatIsNewer() throws {
        var app = try OpenIDApp(on: site)
        let monday = try site.backUp()
        try site.latchkey("apps", "new-secret", app.id).checked()
        let friday = try site.backUp()

        let new = try Self.makeSite([.origins: site.origin])
        app.stack = new
        try new.restore(monday)
        try new.latchkey("apps", "confirm", app.id).checked()
        #expect(try new.restore(friday)["knowsRevocations"] == false.json)
        try new.latchkey("apps", "confirm", app.id).checked()
        #expect(try !app.isKnown() && new.restore(monday)["knowsRevocations"] == true.json)

        // As if the first machine had gone back to a snapshot of its disk.
        try site.sql("DELETE FROM event ORDER BY id DESC LIMIT 1")
        #expect(try site.restore(friday)["knowsRevocations"] == false.json)
    }

    @Test func leavesAnEmailVerifiedOnlyIfItStillIs() throws {
        for name in ["kept", "changed", "doubted"] { try App(site).signUp(name) }
        try site.sql("UPDATE user SET account_email = username, email_key = username, account_email_verified = TRUE")
        let file = try site.backUp()
        try site.sql(
            """
            UPDATE user SET account_email = 'new', email_key = 'new' WHERE username = 'changed';
            UPDATE user SET account_email_verified = FALSE WHERE username = 'doubted'
            """)
        try site.restore(file)
        #expect(try site.sql("SELECT username FROM user WHERE account_email_verified") == [["kept"]])
    }

    @Test func losesNoRevocationThatRacesWithIt() throws {
        let passkeys = try (0..<4).map { try App(site).signUp("user\($0)") }
        let (admin, file) = (try site.backend(role: "admin"), try site.backUp())
        try site.sql("CREATE TRIGGER slow BEFORE DELETE ON user FOR EACH ROW DO SLEEP(0.1)")
        let ids = try site.sql("SELECT id FROM user").map { $0[0] }
        _ = try simultaneously(2) { [site] index in
            guard index == 1 else { return _ = try site.restore(file) }
            #expect(try waitUntil(seconds: 60) { try site.isSleeping })
            for id in ids {
                let disable = { try admin.call("adminUpdateUser", ["userId": id, "disabled": true]).status == 200 }
                #expect(try waitUntil(seconds: 60, disable))
            }
        }
        #expect(try passkeys.allSatisfy { try !site.admits($0) })
    }
}

extension Stack {
    /// Whether a test's trigger is holding up a statement.
    var isSleeping: Bool {
        get throws { try count("information_schema.processlist WHERE db = DATABASE() AND state = 'User sleep'") != 0 }
    }
}

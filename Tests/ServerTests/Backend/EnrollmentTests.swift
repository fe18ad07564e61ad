import Harness
import LatchkeyWire
import PasskeyVerifier
import Settings
import SoftwareAuthenticator
import Testing

struct EnrollmentTests {
    private let site: Stack
    private let backend: App

    init() throws {
        site = try Stack()
        backend = try site.backend()
    }

    @Test func makesOneAccountForEachExactIdAndKeepsItsNamesCurrent() throws {
        let made = try simultaneously(4) { _ in try backend.succeed("enroll", ["externalId": "a", "username": "ann"]) }
        let id = try #require(made[0]["userId"]?.string)
        #expect(made.allSatisfy { $0["userId"]?.string == id } && Set(made.map { $0["grant"]?.string }).count == 4)
        for other in ["A", "a ", "ä", String(repeating: "x", count: 255)] {
            #expect(try backend.succeed("enroll", ["externalId": other])["userId"]?.string != id)
        }

        let names = "SELECT username, display_name, account_email, account_email_verified FROM user WHERE id = '\(id)'"
        try backend.succeed("enroll", ["externalId": "a", "displayName": "Ann", "email": "ann@example.test"])
        #expect(try site.sql(names) == [["ann", "Ann", "ann@example.test", "0"]])
        try site.backend(named: "second").succeed("enroll", ["externalId": "a", "username": "anna"])
        #expect(try site.sql(names) == [["anna", "Ann", "ann@example.test", "0"]])

        let refusals: [(JSON, String)] = [
            (["externalId": "new", "username": "ANNA"], "409 username_taken"),
            (["externalId": "A", "username": "anna"], "409 username_taken"),
            (["externalId": "new", "email": "Ann@example.test"], "409 email_taken"),
            ([:], "400 invalid_argument"), (["externalId": ""], "400 invalid_argument"),
            (["externalId": String(repeating: "é", count: 128)], "400 invalid_argument"),
            (["externalId": "new", "conditional": "maybe"], "400 invalid_argument"),
        ]
        for (body, verdict) in refusals { #expect(try backend.call("enroll", body).verdict == verdict, "\(body)") }
        #expect(try site.count("user") == 5)
    }

    @Test func aGrantAddsOnePasskeyAndNoSession() throws {
        let (grant, browser) = (try backend.grant(for: "17"), App(site, .browser))
        let (passkey, registration) = try browser.draft("addPasskey", grant)
        let late = try browser.draft("addPasskey", grant).registration
        let added = try browser.succeed("addPasskey", registration.signed().json)
        #expect(added["id"]?.string == passkey.base64URLID && added["bearerToken"] == nil)
        #expect(try site.count("usersession") == 0)
        #expect(try browser.call("addPasskey", late.signed().json).verdict == "400 invalid_grant")
        #expect(try browser.call("createUser", try backend.grant(for: "17")).verdict == "403 invalid_grant")
        #expect(try browser.signIn(with: passkey).status == 200)

        let grants = try (0...10).map { _ in try backend.grant(for: "18") }
        #expect(try grants.prefix(2).map { try browser.call("readGrant", $0).status } == [403, 200])
        try site.sql("UPDATE user SET disabled = TRUE WHERE account_external_id = '18'")
        #expect(try browser.call("addPasskey", grants[1]).verdict == "403 invalid_grant")
        #expect(try backend.call("enroll", ["externalId": "18"]).code == "account_disabled")

        let ofARemovedKey = try backend.grant(for: "19")
        try site.latchkey("keys", "remove", "site").checked()
        #expect(try browser.call("addPasskey", ofARemovedKey).verdict == "403 invalid_grant")
    }

    @Test func onlyAConditionalGrantDoesWithoutPresence() throws {
        let (app, person) = (App(site, .token), App(site, .token))
        let unattended: (inout Passkey) -> Void = { $0.flags.subtract([.userPresent, .userVerified]) }
        let conditional = try backend.grant(for: "17", conditional: true)
        let options = try app.begin("addPasskey", conditional).json
        #expect(options["authenticatorSelection"]?["userVerification"]?.string == "preferred")
        var upgraded = try app.register("addPasskey", conditional, as: unattended)
        #expect(try site.count("usersession") == 0)

        try person.signUp("carol")
        let link = try #require(try person.succeed("createLink")["url"]?.string?.split(separator: "=").last)
        let code = try person.succeed("createRecoveryCodes")["codes"]?.array?.first
        let registrations: [(App, String, JSON)] = [
            (app, "createUser", [:]), (person, "addPasskey", [:]), (app, "addPasskey", ["grant": String(link)]),
            (app, "addPasskey", ["grant": code]), (app, "addPasskey", try backend.grant(for: "17")),
        ]
        for (client, operation, arguments) in registrations {
            // Only the first step of createUser ignores a member that it does not know.
            let claim = operation == "createUser" ? arguments.with("conditional", true) : arguments
            let draft = try client.draft(operation, claim, as: unattended).registration
            let body = draft.signed().json.with("conditional", true)
            #expect(try client.call(operation, body).verdict == "400 user_not_present", "\(arguments)")
            // The first byte of a challenge is its purpose. This one claims to be conditional.
            let relabelled = draft.signed { $0.client.challenge[0] = 8 }.json
            #expect(try client.call(operation, relabelled).verdict == "400 challenge_invalid")
        }

        #expect(try app.signIn(with: upgraded).verdict == "401 user_not_present")
        #expect(
            try app.call("login", app.ticketAssertion(by: upgraded, context: "a")).verdict == "401 user_not_present")
        upgraded.flags.insert(.userPresent)
        #expect(try app.signIn(with: upgraded).verdict == "401 user_not_verified")
        upgraded.flags.insert(.userVerified)
        #expect(try app.signIn(with: upgraded).status == 200)
        let confirmation = try app.assertion(by: upgraded, operation: "confirm") { $0.data.flags.remove(.userPresent) }
        #expect(try app.call("confirm", confirmation).verdict == "401 user_not_present")
    }
}

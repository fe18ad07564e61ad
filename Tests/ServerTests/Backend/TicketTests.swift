import Harness
import LatchkeyWire
import PasskeyVerifier
import Settings
import SoftwareAuthenticator
import Testing

struct TicketTests {
    private let site: Stack
    private let backend: App
    private let alice: Passkey
    /// A client with no cookies.
    private var visitor: App { App(site, .browser) }

    init() throws {
        site = try Stack([.userVerification: "preferred"])
        backend = try site.backend(group: "customers")
        try backend.succeed("enroll", ["externalId": "17", "username": "alice", "email": "alice@example.test"])
        alice = try backend.enroll("17")
    }

    @Test func namesThePersonOnceAndStartsNoSession() throws {
        let context = String(repeating: "é", count: 512)
        for (username, isVerified) in [(nil, true), ("alice", false)] {
            let (beginner, finisher) = (visitor, visitor)
            let body = try beginner.ticketAssertion(by: alice, context: context, username: username) {
                if !isVerified { $0.data.flags.remove(.userVerified) }
            }
            let finished = try finisher.call("login", body, headers: ["Accept": ""])
            #expect(finished.json.members?.map(\.name) == ["ticket"])
            #expect(beginner.http.cookies.isEmpty && finisher.http.cookies.isEmpty)
            #expect(try visitor.call("login", body).status == 401)

            let ticket = try #require(finished.json["ticket"]?.string)
            #expect(try visitor.call("verify", headers: ["Authorization": "Bearer \(ticket)"]).status == 401)
            #expect(try site.count("userticket WHERE secret_hash = UNHEX(SHA2('\(ticket)', 256))") == 1)
            let arguments: JSON = ["ticket": ticket, "context": context]
            let answers = try simultaneously(4) { _ in try backend.call("redeem", arguments) }
            #expect(answers.map(\.verdict).sorted() == ["200"] + Array(repeating: "400 invalid_ticket", count: 3))
            let who = try #require(answers.first { $0.status == 200 }).json
            let expected: JSON = [
                "userId": try site.value("SELECT id FROM user"), "externalId": "17", "username": "alice",
                "displayName": "alice", "email": "alice@example.test", "groups": ["customers"],
                "passkeyId": alice.base64URLID, "userVerified": isVerified, "at": who["at"]?.string ?? "a time",
            ]
            #expect(who == expected)
            #expect(!site.poolLog.contains(ticket))
        }
        #expect(try site.count("usersession") == 0)
        #expect(try site.count("event WHERE action = 'redeem_ticket' AND refusal IS NULL AND actor_name = 'site'") == 2)
    }

    @Test func bindsTheSignatureToTheContextAndTheCeremony() throws {
        for context in [JSON.null, .string(""), .string(String(repeating: "é", count: 512) + "x"), 5.json] {
            #expect(
                try visitor.call("login", ["session": "ticket", "context": context]).verdict == "400 invalid_argument")
        }
        #expect(try visitor.call("login&context=a", ["session": "ticket"]).verdict == "400 invalid_argument")
        #expect(
            try visitor.call("createUser", ["session": "ticket", "context": "a"]).verdict == "400 invalid_argument")

        let body = try visitor.ticketAssertion(by: alice, context: "pay 25")
        #expect(try visitor.call("login", body.with("context", "pay 2500")).verdict == "401 challenge_invalid")
        #expect(try visitor.call("login", body.with("context", JSON.null)).verdict == "400 invalid_argument")
        let signedIn = App(site, .token)
        try signedIn.signIn(with: alice)
        #expect(try signedIn.call("confirm", body).verdict == "401 challenge_invalid")
        #expect(try visitor.succeed("login", body.with("session", "token")).members?.map(\.name) == ["ticket"])

        // The first byte of a challenge is its purpose. This one claims to be for a session.
        let relabelled = try visitor.ticketAssertion(by: alice, context: "a") { $0.client.challenge[0] = 1 }
        #expect(try visitor.call("login", relabelled).verdict == "401 challenge_invalid")
        let another = try visitor.ticketAssertion(by: try backend.enroll("18"), context: "a", username: "alice")
        #expect(try visitor.call("login", another).verdict == "401 wrong_account")
    }

    @Test func aRefusalSpendsNothing() throws {
        let good = try visitor.ticket(by: alice, context: "pay 25 é")
        let bob = try backend.succeed("enroll", ["externalId": "18"])["userId"]
        let refusals: [(JSON, String)] = [
            (good.with("ticket", "other"), "invalid_ticket"), (good.with("context", "pay 26 é"), "wrong_context"),
            (good.with("context", "pay 25 e\u{301}"), "wrong_context"),
            (good.with("context", "pay 25 é "), "wrong_context"), (good.with("context", JSON.null), "invalid_argument"),
            (good.with("externalId", "18"), "wrong_account"), (good.with("externalId", "17 "), "wrong_account"),
            (good.with("userId", bob), "wrong_account"), (good.with("username", "bob"), "wrong_account"),
            (good.with("externalId", "17").with("userId", bob), "wrong_account"),
            // Each of these is a failed attempt to name the account, and must not count as naming none.
            (good.with("externalId", JSON.null), "invalid_argument"), (good.with("externalId", ""), "invalid_argument"),
            (good.with("userId", ""), "invalid_argument"), (good.with("external_id", "18"), "invalid_argument"),
        ]
        for (body, code) in refusals { #expect(try backend.call("redeem", body).verdict == "400 \(code)", "\(body)") }

        let person = App(site, .token)
        try person.signIn(with: alice)
        for (operation, body) in [("redeem", good), ("enroll", ["externalId": "17"])] {
            #expect(try App(site, .token).call(operation, body).status == 401)
            #expect(try person.call(operation, body).status == 403)
            #expect(try backend.call(operation, body, headers: ["Origin": site.origin]).status == 403)
            for role in ["admin", "reader"] {
                #expect(try site.backend(named: role + operation, role: role).call(operation, body).status == 403)
            }
        }
        try site.sql("UPDATE user SET disabled = TRUE")
        #expect(try backend.call("redeem", good).verdict == "400 account_disabled")
        try site.sql("UPDATE user SET disabled = FALSE")
        #expect(try backend.call("redeem", good.with("externalId", "17")).verdict == "200")
    }

    @Test func endsWithItsPasskeyOrASignOutEverywhere() throws {
        let owner = App(site, .token)
        let first = try owner.signUp("carol")
        let second = try owner.register("addPasskey")
        let unmanaged = try visitor.ticket(by: first)
        #expect(try backend.call("redeem", unmanaged.with("externalId", "17")).verdict == "400 wrong_account")
        #expect(try backend.succeed("redeem", unmanaged).members?.contains(.init("externalId", .null)) == true)

        let (orphaned, signedOut) = (try visitor.ticket(by: second), try visitor.ticket(by: first))
        try owner.succeed("deletePasskey", ["id": second.base64URLID])
        #expect(try backend.call("redeem", orphaned).verdict == "400 invalid_ticket")
        try site.latchkey("users", "logout", "carol").checked()
        #expect(try backend.call("redeem", signedOut).verdict == "400 invalid_ticket")
    }
}

import Foundation
import Harness
import LatchkeyWire
import PasskeyVerifier
import Settings
import SoftwareAuthenticator
import Testing

/// Who must be kept out.
@Suite struct SignInRefusalTests {
    private let stack: Stack
    private let alice: Passkey
    private let app: App

    init() throws {
        stack = try Stack([.workers: "8"])
        alice = try App(stack).signUp("alice")
        app = App(stack)
    }

    @Test func refusesEachSpoiledAssertionAndRecordsWhy() throws {
        let origin = stack.origin
        let spoilers: [(String, (inout AssertionDraft) -> Void)] = [
            ("origin_mismatch", { $0.client.origin = origin + ".example.test" }),
            ("origin_mismatch", { $0.client.origin = origin.replacing("http:", with: "https:") }),
            ("origin_mismatch", { $0.client.origin = "http://localhost" }),
            ("cross_origin_not_allowed", { $0.client.crossOrigin = true }),
            ("rp_id_mismatch", { $0.data.rpID = "example.test" }),
            ("type_mismatch", { $0.client.type = "webauthn.create" }),
            ("user_not_present", { $0.data.flags.remove(.userPresent) }),
            ("user_not_verified", { $0.data.flags.remove(.userVerified) }),
            ("invalid_backup_state", { $0.data.flags.remove(.backupEligible) }),
            ("user_handle_mismatch", { $0.userHandle = Array(UUID().uuidString.utf8) }),
            ("bad_signature", { $0.key = PrivateKey() }),
            ("challenge_invalid", { $0.client.challenge[20] ^= 1 }),
        ]
        for (code, spoil) in spoilers { #expect(try app.signIn(with: alice, spoil: spoil).verdict == "401 \(code)") }
        #expect(try app.userID() == nil)
        #expect(
            try stack.sql("SELECT refusal FROM event WHERE action = 'sign_in' ORDER BY id") == spoilers.map { [$0.0] })
        let wrongOrigin = try stack.sql(
            "SELECT expected, received FROM event WHERE refusal = 'origin_mismatch' ORDER BY id")
        #expect(wrongOrigin.last == [origin, "http://localhost"])
        #expect(
            try stack.value("SELECT expected FROM event WHERE refusal = 'rp_id_mismatch'")?.contains("localhost")
                == true)
    }

    @Test func refusesAnotherUsersValidPasskey() throws {
        try App(stack).signUp("bob")
        try App(stack).signUp("bare")
        try stack.sql("DELETE c FROM usercredential c JOIN user u ON u.id = c.user_id WHERE username = 'bare'")
        for name in ["bob", "bare", "nobody"] {
            #expect(try app.signIn(with: alice, username: name).verdict == "401 wrong_account")
        }
        #expect(try app.call("login&username=bob", try app.assertion(by: alice)).verdict == "401 wrong_account")
        #expect(try app.userID() == nil)
    }

    @Test func anUnknownCredentialIs404OnlyWhenNoUserWasNamed() throws {
        let stranger = Passkey(rpID: "localhost", origin: stack.origin)
        #expect(try app.signIn(with: stranger).verdict == "404 unknown_credential")
        #expect(try app.signIn(with: stranger, username: "alice").verdict == "401 wrong_account")
        #expect(try app.signIn(with: stranger, username: "nobody").verdict == "401 wrong_account")
    }

    @Test func anUnknownNameGetsAStableDecoy() throws {
        let allowed = { (name: String) in
            try app.begin("login", ["username": name]).json["allowCredentials"]?.array ?? []
        }
        let decoy = try allowed("nobody")
        try stack.restartPool()
        #expect(try allowed(" NOBODY") == decoy)
        #expect(try allowed("nobody else") != decoy)
        #expect(try decoy.first?.members?.map(\.name) == allowed("alice").first?.members?.map(\.name))
        #expect(try allowed("alice").map { $0["id"]?.string } == [alice.base64URLID])
    }

    @Test func aDecoyIsRefusedAsARealPasskeyIs() throws {
        try App(stack).signUp("bob")
        func verdicts(forThePasskeyOf name: String) throws -> [String] {
            let listed = try app.begin("login", ["username": name]).json["allowCredentials"]?.array?.first
            var forged = Passkey(rpID: stack.settings.rpID, origin: stack.origin, userHandle: nil)
            forged.id = try #require(listed?["id"]?.string.flatMap(Base64.decode))
            var shortened = forged
            shortened.id.removeLast()
            let flaws: [(inout AssertionDraft) -> Void] = [
                { _ in }, { $0.userHandle = [1] }, { $0.client.origin = "https://other.test" },
            ]
            return try [name, "bob", "somebody", nil].flatMap { named in
                try flaws.map { try app.signIn(with: forged, username: named, spoil: $0).verdict } + [
                    try app.call("login&username=bob", try app.assertion(by: forged, username: named)).verdict,
                    try app.signIn(with: shortened, username: named).verdict,
                ]
            }
        }
        let real = try verdicts(forThePasskeyOf: "alice")
        #expect(real.prefix(2) == ["401 bad_signature", "401 user_handle_mismatch"])
        #expect(try verdicts(forThePasskeyOf: "nobody") == real)
    }

    @Test func refusesIDsThatDiffer() throws {
        var body = try app.assertion(by: alice)
        body["rawId"] = .string("AAAA")
        #expect(try app.call("login", body).verdict == "401 credential_id_mismatch")
    }

    @Test(arguments: [nil, "alice"])
    func eightCopiesOfOneFinishGiveOneSession(_ username: String?) throws {
        for round in 1...5 {
            let body = try app.assertion(by: alice, username: username)
            let statuses = try simultaneously(8) { [app] _ in try app.call("login", body).status }
            #expect(statuses.sorted() == [200] + Array(repeating: 401, count: 7))
            #expect(try app.call("login", body).status == 401)
            // Each round's session takes the place of the last one's.
            #expect(try stack.count("usersession") == 2)
            #expect(try stack.count("event WHERE action = 'sign_in' AND refusal IS NULL") == round)
        }
    }

    @Test func aChallengeStaysSpentWhenItsUserIsDeleted() throws {
        let bob = try App(stack).signUp("bob")
        let challenge = try app.begin("login").challenge
        try app.succeed("login", bob.assertion(challenge: challenge).signed().json)
        try app.succeed("deleteUser")
        #expect(
            try app.call("login", alice.assertion(challenge: challenge).signed().json).verdict == "401 challenge_used")
    }

    @Test func refusesAChallengeOfAnotherClientOrCeremony() throws {
        let other = App(stack)
        try other.signIn(with: alice)
        _ = try app.begin("login")
        let foreign = [
            try other.begin("login"), try other.begin("login", ["username": "alice"]), try other.begin("confirm"),
            try app.begin("createUser"),
        ]
        for options in foreign {
            let body = alice.assertion(challenge: options.challenge).signed().json
            #expect(try app.call("login", body).verdict == "401 challenge_invalid")
            #expect(try App(stack).call("login", body).verdict == "401 challenge_invalid")
        }
        let registration = Passkey(rpID: "localhost", origin: stack.origin).registration(
            challenge: try app.begin("login").challenge)
        #expect(try app.call("createUser", registration.signed().json).verdict == "400 challenge_invalid")
    }

    @Test func noByteOfAChallengeCanBeChanged() throws {
        let challenge = try app.begin("login", ["username": "alice"]).challenge
        for index in challenge.indices {
            let body = alice.assertion(challenge: challenge).signed { $0.client.challenge[index] ^= 1 }.json
            #expect(try app.call("login", body).verdict == "401 challenge_invalid")
        }
    }

    @Test func refusesAnExpiredChallenge() throws {
        try stack.restartPool([.challengeSeconds: "1"])
        let (signIn, signUp) = (try app.assertion(by: alice), try app.draft().registration.signed().json)
        Thread.sleep(forTimeInterval: 1.1)
        #expect(try app.call("login", signIn).verdict == "401 challenge_expired")
        #expect(try app.call("createUser", signUp).verdict == "400 challenge_expired")
    }

    @Test func refusesADeviceBoundKeyWhoseCounterDoesNotRise() throws {
        let key = try App(stack).signUp { ($0.flags, $0.signCount) = ([.userPresent, .userVerified], 5) }
        let body = try app.assertion(by: key) { $0.data.signCount = 6 }
        #expect(try app.call("login", body).verdict == "200")
        #expect(try app.call("login", body).verdict == "401 challenge_used")
        #expect(try stack.count("event WHERE refusal = 'counter_regressed'") == 0)
        for count in [6, 0] as [UInt32] {
            #expect(try app.signIn(with: key) { $0.data.signCount = count }.verdict == "401 counter_regressed")
        }
        #expect(try app.signIn(with: key) { $0.data.flags.insert(.backupEligible) }.verdict == "401 counter_regressed")
        #expect(try stack.count("event WHERE refusal = 'counter_regressed' AND NOT anonymous") == 3)

        let clones = try (0..<8).map { _ in try app.assertion(by: key) { $0.data.signCount = 7 } }
        let statuses = try simultaneously(8) { [app] in try app.call("login", clones[$0]).status }
        #expect(statuses.sorted() == [200] + Array(repeating: 401, count: 7))
    }

    @Test func aFailedSignInEndsNoSession() throws {
        try app.signIn(with: alice)
        #expect(try app.signIn(with: alice) { $0.key = PrivateKey() }.status == 401)
        #expect(try app.userID() != nil)
    }

    @Test func disablingBySQLHoldsFromTheNextRequest() throws {
        try app.signIn(with: alice)
        let begun = try app.assertion(by: alice)
        try stack.sql("UPDATE user SET disabled = TRUE WHERE username = 'alice'")
        #expect(try app.userID() == nil)
        #expect(try app.call("verify").status == 401)
        #expect(try app.call("login", begun).verdict == "401 account_disabled")
    }
}

import Harness
import LatchkeyCrypto
import LatchkeyWire
import PasskeyVerifier
import Settings
import SoftwareAuthenticator
import Testing

/// Who must be let in, odd as their authenticators are.
@Suite struct RealClientTests {
    private let stack: Stack
    private let app: App

    init() throws {
        stack = try Stack()
        app = App(stack)
    }

    @Test func acceptsAndAuditsBackupFlagsThatChangeEitherWay() throws {
        let passkey = try app.signUp()
        let flags = "SELECT backup_eligible, backed_up FROM usercredential"
        #expect(
            try app.signIn(with: passkey) { $0.data.flags.subtract([.backupEligible, .backedUp]) }.verdict == "200")
        #expect(try stack.sql(flags) == [["0", "0"]])
        #expect(try app.signIn(with: passkey).verdict == "200")
        #expect(try stack.sql(flags) == [["1", "1"]])
        #expect(
            try stack.sql("SELECT detail FROM event WHERE action = 'backup_flags_changed' ORDER BY id") == [
                ["BE=1 BS=1 became BE=0 BS=0"], ["BE=0 BS=0 became BE=1 BS=1"],
            ])
    }

    @Test func acceptsCountersThatStayAtZero() throws {
        let passkey = try app.signUp { $0.flags = [.userPresent, .userVerified] }
        for _ in 0..<2 { #expect(try app.signIn(with: passkey).verdict == "200") }
    }

    @Test func auditsButNeverLowersASyncedPasskeysCounter() throws {
        let passkey = try app.signUp()
        for count in [UInt32.max, 7, 0] {
            #expect(try app.signIn(with: passkey) { $0.data.signCount = count }.verdict == "200")
        }
        #expect(try stack.value("SELECT sign_count FROM usercredential") == "4294967295")
        #expect(try stack.count("event WHERE action = 'counter_did_not_rise'") == 2)
    }

    @Test func enforcesTheVerificationThatTheBeginStepAskedFor() throws {
        let passkey = try app.signUp()
        let unverified = { try app.assertion(by: passkey) { $0.data.flags.remove(.userVerified) } }
        let underRequired = try unverified()
        try stack.restartPool([.userVerification: "preferred"])
        let underPreferred = try unverified()
        #expect(try app.call("login", underRequired).verdict == "401 user_not_verified")
        try stack.restartPool()
        #expect(try app.call("login", underPreferred).verdict == "200")
    }

    @Test(arguments: [(COSEAlgorithm.es256, 1023), (.rs256, 1), (.edDSA, 300)])
    func storesEveryKeyAndIDWhole(_ algorithm: COSEAlgorithm, _ idLength: Int) throws {
        let passkey = try app.signUp { ($0.key, $0.id) = (PrivateKey(algorithm), SecureRandom.bytes(idLength)) }
        #expect(try app.signIn(with: passkey).verdict == "200")
        #expect(
            try stack.sql("SELECT credential_id, public_key FROM usercredential") == [
                [passkey.base64URLID, Base64.url(passkey.cose)]
            ])
    }

    @Test func tellsApartCredentialIDsThatDifferOnlyInCase() throws {
        for text in ["abcd", "ABCD"] {
            let passkey = try app.signUp(text == "abcd" ? "lower" : "upper") { $0.id = Base64.decode(text) ?? [] }
            let id = try #require(try app.userID())
            #expect(try app.signIn(with: passkey).json["userId"]?.string == id)
        }
    }

    @Test func acceptsOddRegistrations() throws {
        let (passkey, draft) = try app.draft()
        let transports = ["smart-card", "", "a,\"b\" 🦊"]
        let signed = draft.signed {
            $0.data.credential?.publicKey = passkey.key.cose.reversed
            $0.data.extensions = .object(["unheardOf": .array([.integer(1)])])
            ($0.reversesKeys, $0.transports) = (true, transports)
        }
        try app.succeed("createUser", signed.json)
        #expect(
            try stack.value("SELECT public_key FROM usercredential") == Base64.url(passkey.key.cose.reversed.encoded))
        #expect(try app.succeed("listPasskeys")["passkeys"]?.array?.first?["transports"] == transports.json)
        #expect(try app.signIn(with: passkey).verdict == "200")
    }

    @Test func acceptsACoordinateWithoutItsLeadingZero() throws {
        let x = { (key: PrivateKey) in key.cose[-2]?.bytes ?? [] }
        let key = try #require((0..<20_000).lazy.map { _ in PrivateKey() }.first { x($0).first == 0 })
        let (passkey, draft) = try app.draft { $0.key = key }
        let short = CBOR.bytes(Array(x(key).dropFirst()))
        try app.succeed("createUser", draft.signed { $0.data.credential?.publicKey.set(.integer(-2), to: short) }.json)
        #expect(try app.signIn(with: passkey).verdict == "200")
    }

    @Test func acceptsOddAssertions() throws {
        let passkey = try app.signUp()
        let attested = passkey.registration(challenge: []).data.credential
        let oddities: [(inout AssertionDraft) -> Void] = [
            { $0.data.credential = attested },
            { $0.userHandle = nil },
            { $0.userHandle = [] },
            { $0.userHandle = Array(Base64.url($0.userHandle ?? []).utf8) },
            {
                $0.client.text = """
                    { "later": [1e9, {"x": "\\ud800"}], "origin" : "\($0.client.origin.replacing("/", with: "\\/"))",
                      "challenge": "\(Base64.url($0.client.challenge))", "\\u0074ype": "webauthn.get" }
                    """
            },
        ]
        for oddity in oddities { #expect(try app.signIn(with: passkey, spoil: oddity).verdict == "200") }

        var body = try app.assertion(by: passkey)
        body["response"]?["userHandle"] = .null
        #expect(try app.call("login", body).verdict == "200")
    }

    @Test func acceptsSpareZerosInASignatureButNotTrailingBytes() throws {
        let passkey = try app.signUp()
        var signed = passkey.assertion(challenge: try app.begin("login").challenge).signed()
        let plain = signed.signature
        signed.signature = plain + [0]
        #expect(try app.call("login", signed.json).verdict == "401 bad_signature")
        signed.signature = [0x30, plain[1] + 1, 0x02, plain[3] + 1, 0] + plain[4...]
        #expect(try app.call("login", signed.json).verdict == "200")
    }

    @Test func anyOfSeveralOpenCeremoniesCanBeFinished() throws {
        let passkey = try app.signUp("alice")
        let signUp = try app.draft().registration.signed().json
        let signIns = try [nil, "alice", "alice", nil].map { try app.assertion(by: passkey, username: $0) }
        for body in signIns.reversed() { #expect(try app.call("login", body).verdict == "200") }
        #expect(try app.call("createUser", signUp).verdict == "200")
    }

    @Test func takesAFormOrABodyWithNoContentType() throws {
        let passkey = try app.signUp()
        let signed = { passkey.assertion(challenge: try app.begin("login").challenge).signed().flatJSON }
        let fields = try signed().members?.map { "\($0.name)=\(PercentEncoding.encode($0.value.string ?? ""))" } ?? []
        for body in [Array(fields.joined(separator: "&").utf8), try signed().bytes] {
            #expect(try app.http.send("POST", "/?operation=login", body: body).verdict == "200")
        }
    }

    @Test func aUsernamelessChallengeWritesNothing() throws {
        let changes = "CHECKSUM TABLE user, userchallenge, userauthchallenge, usersession, event"
        let before = try stack.sql(changes)
        #expect(try app.http.get("/").status == 200)
        #expect(try app.userID() == nil)
        _ = try app.begin("login")
        #expect(try stack.sql(changes) == before)
    }
}

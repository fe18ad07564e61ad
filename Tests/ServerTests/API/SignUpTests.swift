import Foundation
import Harness
import LatchkeyWire
import PasskeyVerifier
import Settings
import SoftwareAuthenticator
import Testing

@Suite struct SignUpTests {
    private let uuid: String = "0A1B2C3D-0000-4000-8000-00000000ABCD"

    @Test(arguments: App.Style.allCases)
    func runsEveryOperationWithStandardJSON(_ style: App.Style) throws {
        let app = App(try Stack(), style)
        let passkey = try app.signUp("alice")
        let id = try #require(try app.userID())
        #expect(app.http.cookies.isEmpty == (style == .token))
        let profile: JSON = [
            "userId": id, "username": "alice", "displayName": "alice", "credo": "Carpe diem", "email": "",
        ]
        #expect(try app.succeed("updateUser", ["credo": "Carpe diem"]) == profile)
        #expect(try app.succeed("readUser") == profile)
        #expect(try app.succeed("logout") == [:])
        #expect(try app.userID() == nil)
        for name in [nil, "alice"] {
            #expect(try app.signIn(with: passkey, username: name).json["userId"]?.string == id)
        }
        #expect(try app.succeed("deleteUser") == [:])
        #expect(try app.userID() == nil)
        #expect(try app.stack.count("user") == 0)
    }

    @Test func offersLevel3Options() throws {
        let options = try App(try Stack([.rpName: "Example"])).begin("createUser", ["userId": uuid]).json
        #expect(options["rp"] == ["id": "localhost", "name": "Example"])
        #expect(options["user"] == ["id": Base64.url(Array(uuid.utf8)), "name": "New User", "displayName": "New User"])
        #expect(options["pubKeyCredParams"]?.array?.first == ["type": "public-key", "alg": -7])
        #expect(options["excludeCredentials"] == .array([]))
        #expect(options["authenticatorSelection"]?["residentKey"]?.string == "required")
        #expect(options["attestation"]?.string == "none")
    }

    @Test func accountsAndSessionsSurviveARestartAndReadPlainly() throws {
        let stack = try Stack()
        let (app, waiting) = (App(stack), App(stack))
        let passkey = try app.register("createUser", ["userId": uuid, "username": "Zoë"])
        let begunBefore = try waiting.assertion(by: passkey)
        try stack.restartPool()
        #expect(try app.userID() == uuid)
        #expect(try waiting.call("login", begunBefore).verdict == "200")
        #expect(try stack.sql("SELECT id, username FROM user") == [[uuid, "Zoë"]])
        #expect(
            try stack.sql("SELECT user_id, credential_id, public_key, algorithm FROM usercredential") == [
                [uuid, passkey.base64URLID, Base64.url(passkey.cose), "ES256"]
            ])
        #expect(try stack.sql("SELECT user_id, state FROM userauthchallenge") == [[uuid, "spent"]])
    }

    @Test func anUnfinishedSignUpReservesNothing() throws {
        let stack = try Stack()
        let abandoned = try App(stack).begin("createUser", ["userId": uuid.lowercased(), "username": "alice"])
        #expect(try stack.value("SELECT challenge FROM userchallenge") == Base64.url(abandoned.challenge))
        let app = App(stack)
        try app.register("createUser", ["userId": uuid, "username": "Alice"])
        #expect(try stack.sql("SELECT id, username FROM user") == [[uuid, "Alice"]])
    }

    @Test func theSecondSignUpForAnIDOrNameGainsNothing() throws {
        let stack = try Stack()
        let rivals: [(JSON, String)] = [
            (["userId": uuid], "409 user_id_taken"), (["userId": uuid.lowercased()], "409 user_id_taken"),
            (["userId": uuid.replacing("-", with: "")], "409 user_id_taken"),
            (["username": "ALICE"], "409 username_taken"),
        ]
        let late = App(stack)
        let drafts = try rivals.map { try late.draft("createUser", $0.0).registration }
        try App(stack).register("createUser", ["userId": uuid, "username": "alice"])
        for (draft, rival) in zip(drafts, rivals) {
            #expect(try late.call("createUser", draft.signed().json).verdict == rival.1)
            #expect(try late.call("createUser", rival.0).verdict == rival.1)
        }
        #expect(try stack.count("usercredential") == 1)
        #expect(try stack.count("usersession") == 1)
    }

    @Test(arguments: ["userId", "username"])
    func simultaneousSignUpsForOneIdentityGiveOneAccount(_ argument: String) throws {
        let stack = try Stack([.workers: "8"])
        let app = App(stack, .token)
        let bodies = try (0..<8).map { _ in try app.draft("createUser", [argument: uuid]).registration.signed().json }
        let statuses = try simultaneously(8) { try app.call("createUser", bodies[$0]).status }
        #expect(statuses.sorted() == [200] + Array(repeating: 409, count: 7))
        #expect(try stack.count("usercredential") == 1)
    }

    @Test func eightCopiesOfOneFinishGiveOneSession() throws {
        let app = App(try Stack([.workers: "8"]))
        let body = try app.draft().registration.signed().json
        let verdicts = try simultaneously(8) { _ in try app.call("createUser", body).verdict }
        #expect(verdicts.sorted() == ["200"] + Array(repeating: "400 challenge_used", count: 7))
        #expect(try app.stack.count("usersession") == 1)
    }

    @Test func aKnownCredentialNeverReplacesOrJoinsAnAccount() throws {
        let stack = try Stack()
        let (victim, other) = (App(stack), App(stack))
        let passkey = try victim.signUp("alice")
        let copy = try other.draft("createUser", ["username": "bob"]) { $0.id = passkey.id }
        #expect(try other.call("createUser", copy.registration.signed().json).verdict == "409 credential_taken")
        #expect(try other.signIn(with: copy.passkey) { $0.userHandle = nil }.verdict == "401 bad_signature")

        let underVictim = "createUser&userId=\(try #require(try victim.userID()))"
        #expect(
            try other.call(underVictim, try other.draft().registration.signed().json).verdict == "400 wrong_account")
        #expect(try stack.sql("SELECT username FROM user") == [["alice"]])
        #expect(try other.signIn(with: passkey).verdict == "200")
    }

    @Test func refusesKeysThatCouldNotSignInLater() throws {
        let app = App(try Stack([.algorithms: "ES256"]))
        let spoilers: [(String, (inout RegistrationDraft) -> Void)] = [
            ("algorithm_not_allowed", { $0.data.credential?.publicKey = PrivateKey(.edDSA).cose }),
            ("invalid_public_key", { $0.data.credential?.publicKey.set(.integer(-1), to: .integer(2)) }),
            ("invalid_public_key", { $0.data.credential?.publicKey.set(.integer(-3), to: .bytes([7])) }),
            ("malformed_authenticator_data", { $0.data.trailing = [0] }),
            ("user_not_verified", { $0.data.flags.remove(.userVerified) }),
            ("origin_mismatch", { $0.client.origin = "https://localhost" }),
            ("type_mismatch", { $0.client.type = "webauthn.get" }),
        ]
        for (code, spoil) in spoilers {
            #expect(
                try app.call("createUser", try app.draft().registration.signed(after: spoil).json).verdict
                    == "400 \(code)")
        }
        #expect(try app.stack.count("usercredential") == 0)
    }

    @Test func namesMatchAsPeopleTypeThem() throws {
        let stack = try Stack()
        let passkey = try App(stack).signUp(" Zoë O'Neil ")
        for typed in ["zoë o'neil", "ZOE\u{308}  O’NEIL ", "Ｚｏë\u{a0}O'Neil"] {
            #expect(try App(stack).signIn(with: passkey, username: typed).verdict == "200")
            #expect(try App(stack).call("createUser", ["username": typed]).verdict == "409 username_taken")
        }
        // The table's collation would take each of these pairs for one name.
        for name in ["Zoe O'Neil", "🦊", "🐻"] { try App(stack).signUp(name) }
        #expect(try App(stack).signIn(with: passkey, username: "Zoe O'Neil").verdict == "401 wrong_account")
    }

    @Test func refusesNamesAndIDsThatCouldMislead() throws {
        let app = App(try Stack())
        for name in [
            "a\u{200b}b", "a\nb", "a\u{0}", "\u{202e}nimda", "\u{3164}", "  ", String(repeating: "é", count: 101),
        ] {
            #expect(try app.call("createUser", ["username": name]).verdict == "400 invalid_username")
        }
        for id in ["admin", uuid + "0", "-" + uuid.dropFirst(), uuid.replacing("A", with: "G")] {
            #expect(try app.call("createUser", ["userId": id]).verdict == "400 invalid_argument")
        }
        let long = String(repeating: "🦊", count: 255)
        #expect(try app.call("createUser", ["displayName": long + "x"]).verdict == "400 invalid_argument")
        #expect(try app.stack.count("user") == 0)
        try app.register("createUser", ["username": String(repeating: "ΐ", count: 100), "displayName": long])
        #expect(try app.succeed("readUser")["displayName"]?.string == long)
    }

    @Test func aDeletedNameIsFreeButItsIDNeverIs() throws {
        let app = App(try Stack())
        let bare = uuid.replacing("-", with: "")
        let begunEarlier = try app.draft("createUser", ["userId": bare]).registration
        try app.register("createUser", ["userId": uuid, "username": "alice"])
        try app.succeed("deleteUser")
        #expect(try app.call("createUser", begunEarlier.signed().json).verdict == "409 user_id_taken")
        #expect(try app.call("createUser", ["userId": uuid.lowercased()]).verdict == "409 user_id_taken")
        try app.signUp("alice")
    }
}

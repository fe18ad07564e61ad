import Harness
import LatchkeyWire
import PasskeyVerifier
import Settings
import SoftwareAuthenticator
import Testing

@Suite struct PasskeyManagementTests {
    private let stack: Stack
    private let app: App
    private let first: Passkey

    init() throws {
        stack = try Stack([.workers: "8"])
        app = App(stack)
        first = try app.signUp("alice")
    }

    private func list(_ app: App, _ field: String) throws -> [String] {
        try app.succeed("listPasskeys")["passkeys"]?.array?.compactMap { $0[field]?.string } ?? []
    }

    @Test func addsNamesAndRenames() throws {
        let excluded = try app.begin("addPasskey").json["excludeCredentials"]?.array
        #expect(excluded?.map { $0["id"]?.string } == [first.base64URLID])
        let provider = try #require(AAGUID("bada5566-a7aa-401f-bd96-45619a55120d"))
        let second = try app.register("addPasskey") { $0.aaguid = provider }
        try app.register("addPasskey", ["name": "Spare key"])
        try app.succeed("renamePasskey", ["id": first.base64URLID, "name": " <b>Phone</b> "])
        #expect(try list(app, "name") == ["<b>Phone</b>", "1Password", "Spare key"])
        #expect(try App(stack).signIn(with: second).json["userId"]?.string == app.userID())
        #expect(
            try app.call("renamePasskey", ["id": first.base64URLID, "name": " "]).verdict == "400 invalid_argument")
    }

    @Test func deletingEndsTheOtherSessionsItStarted() throws {
        let second = try app.register("addPasskey")
        let (sameKey, otherKey) = (App(stack), App(stack))
        try sameKey.signIn(with: first)
        try otherKey.signIn(with: second)
        try app.succeed("deletePasskey", ["id": first.base64URLID])
        #expect(try [app, sameKey, otherKey].map { try $0.userID() != nil } == [true, false, true])
        #expect(try sameKey.signIn(with: first).verdict == "404 credential_deleted")
        #expect(try app.call("deletePasskey", ["id": second.base64URLID]).verdict == "409 last_passkey")
    }

    @Test func aSessionCannotShakeOffThePasskeyThatLetItIn() throws {
        try app.register("addPasskey")
        let thief = App(stack)
        try thief.signIn(with: first)
        let own = try thief.register("addPasskey")
        try thief.signIn(with: own)
        try thief.succeed("deletePasskey", ["id": own.base64URLID])
        try #require(try thief.userID() != nil)
        try app.succeed("deletePasskey", ["id": first.base64URLID])
        #expect(try thief.userID() == nil)
    }

    @Test func twoSimultaneousDeletionsLeaveOnePasskey() throws {
        for _ in 0..<10 {
            try app.register("addPasskey")
            let ids = try list(app, "id")
            let statuses = try simultaneously(2) { [app] in try app.call("deletePasskey", ["id": ids[$0]]).status }
            #expect(statuses.sorted() == [200, 409])
            #expect(try stack.count("usercredential") == 1)
        }
    }

    @Test func aSignInRacedWithTheRemovalOfItsPasskeyLeavesNoSession() throws {
        for _ in 0..<10 {
            let doomed = try app.register("addPasskey")
            let other = App(stack)
            let body = try other.assertion(by: doomed)
            let statuses = try simultaneously(2) { [app] index in
                try (index == 0 ? app.call("deletePasskey", ["id": doomed.base64URLID]) : other.call("login", body))
                    .status
            }
            #expect(statuses[0] == 200 && [200, 401, 404].contains(statuses[1]))
            #expect(try other.userID() == nil)
        }
    }

    @Test func aStaleSessionMustConfirmWithItsOwnPasskey() throws {
        let browser = App(stack, .browser)
        try browser.signIn(with: first)
        let stranger = try App(stack).signUp("bob")
        try stack.sql("UPDATE usersession SET checked_at = checked_at - INTERVAL 301 SECOND")
        #expect(
            try browser.call("confirm", try browser.assertion(by: stranger, operation: "confirm")).verdict
                == "401 wrong_account")
        #expect(
            try browser.call("confirm", try app.assertion(by: first, operation: "confirm")).verdict
                == "401 challenge_invalid")
        for operation in ["addPasskey", "deletePasskey", "createRecoveryCodes", "createLink", "deleteUser"] {
            let arguments: JSON = operation == "deletePasskey" ? ["id": first.base64URLID] : [:]
            #expect(try browser.call(operation, arguments).verdict == "403 fresh_check_required")
        }
        let confirmation = try browser.assertion(by: first, operation: "confirm")
        try browser.succeed("confirm", confirmation)
        #expect(try browser.call("confirm", confirmation).status == 401)
        #expect(try browser.call("createLink").verdict == "200")
        #expect(try app.call("createLink").verdict == "403 fresh_check_required")
        // An app has no way to confirm.
        #expect(try app.call("deleteUser").verdict == "200")
    }

    @Test func aFinishNeedsTheSessionThatBeganIt() throws {
        let body = try app.draft("addPasskey").registration.signed().json
        let bob = App(stack)
        try bob.signUp("bob")
        #expect(try bob.call("addPasskey", body).verdict == "400 challenge_invalid")
        #expect(try app.call("createUser", body).verdict == "400 challenge_invalid")
        try app.succeed("logout")
        #expect(try app.call("addPasskey", body).verdict == "401 not_signed_in")
        #expect(try stack.count("usercredential") == 2)
    }

    @Test func aSignUpChallengeAddsNoPasskeyToTheAccountThatTookItsID() throws {
        let (late, owner) = (App(stack), App(stack))
        let id: JSON = ["userId": String(repeating: "a", count: 32)]
        let body = try late.draft("createUser", id).registration.signed().json
        try owner.register("createUser", id)
        #expect(try late.call("addPasskey", body).verdict == "400 challenge_invalid")
        #expect(try list(owner, "id").count == 1)
    }

    @Test func passkeysAreCappedButRecoveryStillWorks() throws {
        let begunEarlier = try app.draft("addPasskey").registration.signed().json
        for _ in 1..<50 { try app.register("addPasskey") }
        #expect(try app.call("addPasskey").verdict == "409 too_many_passkeys")
        #expect(try app.call("addPasskey", begunEarlier).verdict == "409 too_many_passkeys")
        let code = try app.succeed("createRecoveryCodes")["codes"]?.array?.first
        try App(stack).register("addPasskey", ["grant": code])
    }

    @Test func listsAndRevokesSessions() throws {
        let others = [App(stack, .token), App(stack, .browser), App(stack)]
        for other in others {
            try other.call("login", try other.assertion(by: first), headers: ["User-Agent": "Other/1"])
        }
        let sessions = try app.succeed("listSessions")["sessions"]?.array ?? []
        #expect(sessions.map { $0["current"]?.bool } == [false, false, false, true])
        #expect(sessions.first?["userAgent"]?.string == "Other/1")
        #expect(sessions.first?["address"]?.string == "127.0.0.1")
        try app.succeed("revokeSession", ["id": sessions.first?["id"]])
        #expect(try others.map { try $0.userID() != nil } == [true, true, false])
        try app.succeed("revokeSession", ["id": "others"])
        #expect(try (others + [app]).map { try $0.userID() != nil } == [false, false, false, true])
    }

    @Test func noOperationReadsOrChangesAnotherAccount() throws {
        try app.register("addPasskey")
        try app.succeed("createRecoveryCodes")
        try app.succeed("updateUser", ["credo": "alice's own"])
        let id = try #require(try app.userID())
        let sessionID = try #require(try app.succeed("listSessions")["sessions"]?.array?.first?["id"]?.string)
        let rows = ["user WHERE id", "usercredential WHERE user_id"].map { "SELECT * FROM \($0) = '\(id)'" }
        let counts = ["usersession", "usergrant"].map { "SELECT COUNT(*) FROM \($0) WHERE user_id = '\(id)'" }
        let state = (rows + counts).joined(separator: ";")
        let before = try stack.sql(state)

        let bob = App(stack)
        let bobs = try bob.signUp("bob")
        try bob.register("addPasskey")
        let operations = [
            "readUser", "verify", "updateUser", "listPasskeys", "listSessions", "renamePasskey", "deletePasskey",
            "revokeSession", "createRecoveryCodes", "createLink", "confirm", "addPasskey", "logout", "deleteUser",
        ]
        for operation in operations {
            for target in [first.base64URLID, sessionID, "others"] {
                try bob.signIn(with: bobs)
                let body: JSON = ["id": target, "userId": id, "username": "alice", "name": "x", "credo": "x"]
                let answer = try bob.call("\(operation)&userId=\(id)", body)
                #expect(
                    [id, "alice", first.base64URLID, sessionID].allSatisfy { !answer.text.contains($0) }, "\(operation)"
                )
            }
        }
        #expect(try stack.sql(state) == before)
        #expect(try stack.sql("SELECT username FROM user") == [["alice"]])
    }
}

import Harness
import LatchkeyWire
import SoftwareAuthenticator
import Testing

@Suite struct EventTests {
    @Test func everyChangeIsRecordedAndDeletionMakesItAnonymous() throws {
        let stack = try Stack()
        let app = App(stack)
        let passkey = try app.signUp("alice")
        try app.succeed("logout")
        try app.signIn(with: passkey) { $0.client.origin = "https://alice.test" }
        try app.signIn(with: passkey)
        try app.succeed("confirm", try app.assertion(by: passkey, operation: "confirm"))
        try app.succeed("updateUser", ["credo": "x"])
        try app.call("deletePasskey", ["id": passkey.base64URLID])
        try app.register("addPasskey")
        try app.succeed("renamePasskey", ["id": passkey.base64URLID, "name": "alice's phone"])
        try app.succeed("deletePasskey", ["id": passkey.base64URLID])
        for operation in ["createRecoveryCodes", "createLink"] { try app.succeed(operation) }
        try app.succeed("revokeSession", ["id": "others"])
        let own =
            "SELECT CONCAT_WS(' ', action, refusal) FROM event WHERE user_id IS NOT NULL AND address = '127.0.0.1'"
        #expect(
            try stack.sql(own + " ORDER BY id").map { $0[0] } == [
                "sign_up", "sign_out", "sign_in origin_mismatch", "sign_in", "confirm", "update_profile",
                "delete_passkey last_passkey", "add_passkey", "rename_passkey", "delete_passkey",
                "create_recovery_codes", "create_link", "revoke_session",
            ])

        try stack.sql(
            """
            INSERT INTO event (at, action, anonymous, user_id, address)
            SELECT UTC_TIMESTAMP(), 'sign_in', FALSE, id, '127.0.0.1' FROM user, seq_1_to_5000
            """)
        try app.succeed("deleteUser")
        #expect(try stack.count("event WHERE action = 'sign_in'") == 5001)
        #expect(try stack.count("event WHERE action = 'delete_account'") == 1)
        let personal = "COALESCE(user_id, passkey_id, detail, received, address, user_agent, request_id) IS NOT NULL"
        #expect(try stack.count("event WHERE \(personal)") == 0)
        for table in ["user", "usercredential", "usersession", "usergrant", "userchallenge"] {
            #expect(try stack.count(table) == 0)
        }
    }

    @Test func strangersCannotGrowEventsOrPushOutOthers() throws {
        let stack = try Stack()
        let app = App(stack)
        let (alice, bob) = (try app.signUp("alice"), try app.signUp("bob"))
        try app.signIn(with: bob) { $0.client.origin = "https://example.test" }
        try stack.sql(
            "INSERT INTO event (at, action, refusal, anonymous) SELECT UTC_TIMESTAMP(), 'sign_in', 'x', TRUE FROM seq_1_to_995"
        )

        let forged = try app.assertion(by: alice) { $0.key = PrivateKey() }
        let unknown = try app.assertion(by: Passkey(rpID: "localhost", origin: stack.origin))
        for _ in 0..<60 { for body in [forged, unknown] { try app.call("login", body) } }
        #expect(try stack.count("event WHERE refusal = 'bad_signature'") == 50)
        #expect(try stack.count("event WHERE user_id IS NULL") == 1000)
        #expect(try stack.count("event WHERE refusal = 'unknown_credential'") == 60)
        #expect(try stack.count("event WHERE action = 'sign_up' OR refusal = 'origin_mismatch'") == 3)
        #expect(try app.signIn(with: alice).verdict == "200")
    }
}

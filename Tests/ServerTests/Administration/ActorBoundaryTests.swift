import Harness
import LatchkeyWire
import Posix
import Settings
import Testing

/// What one actor does must not pass for another's, or undo it.
struct ActorBoundaryTests {
    private let stack: Stack
    private let key: App

    init() throws {
        stack = try Stack([.adminGroup: "admin", .helpdeskGroup: "helpdesk"])
        key = try stack.holderOfKey(role: "admin")
    }

    @Test func anAccountThatTakesAKeysIDCannotEraseWhatTheKeyDid() throws {
        let invitation = try grant(in: key.succeed("adminInvite"))
        let keyID = try #require(try stack.value("SELECT id FROM apikey"))

        let stranger = App(stack)
        try stranger.register("createUser", ["userId": keyID])
        try key.succeed("adminLogout", ["userId": keyID, "revokeCodes": true])
        try key.succeed("adminDeleteUser", ["userId": keyID])

        #expect(try App(stack).call("readGrant", ["grant": invitation]).status == 200)
        #expect(try stack.value("SELECT actor_name FROM event WHERE action = 'create_invitation'") == "admin")
    }

    @Test func aLinkMarksTheAccountIfItsMakerHasSinceJoinedTheHelpdesk() throws {
        let (maker, owner) = (App(stack), App(stack))
        let passkey = try maker.signUp("ada")
        try owner.signUp("bob")
        try key.succeed("adminUpdateUser", ["userId": maker.userID(), "groups": ["admin"]])
        try maker.signIn(with: passkey)
        let link = try grant(in: maker.succeed("adminCreateLink", ["userId": owner.userID()]))
        try stack.latchkey("users", "group", "ada", "add", "helpdesk").checked()
        try stack.latchkey("users", "group", "ada", "remove", "admin").checked()
        try App(stack).register("addPasskey", ["grant": link])

        let promotion = try key.call("adminUpdateUser", ["userId": owner.userID(), "groups": ["admin"]])
        #expect(promotion.verdict == "409 clean_start_required")
    }

    @Test func aBackendKeepsAnEmailVerifiedOnlyByRepeatingIt() throws {
        try App(stack).signUp("ross")
        try stack.sql("UPDATE user SET account_external_id = '7'")
        let backend = try stack.holderOfKey(role: "backend")
        for (email, isVerified) in [("Ross@example.com", true), ("roß@example.com", false)] {
            try key.succeed("adminUpdateUser", ["externalId": "7", "email": "ross@example.com"])
            let account = try backend.succeed("adminUpdateUser", ["externalId": "7", "email": email])
            #expect(account["emailVerified"] == .bool(isVerified), "\(email)")
        }
    }

    @Test func aKeyReadsEvenIfItsUseCannotBeNoted() throws {
        try stack.sql("ALTER TABLE apikey ADD CONSTRAINT never_used CHECK (last_used_at IS NULL)")
        #expect(try key.call("adminListUsers").verdict == "200")
        try stack.sql("ALTER TABLE apikey DROP CONSTRAINT never_used")
        #expect(
            try waitUntil(seconds: 60) {
                try key.succeed("adminListUsers")
                return try stack.count("apikey WHERE last_used_at IS NOT NULL") == 1
            })
    }

    private func grant(in answer: JSON) throws -> String {
        String(try #require(answer["url"]?.string?.split(separator: "#grant=").last))
    }
}

extension Stack {
    fileprivate func holderOfKey(role: String) throws -> App {
        let app = App(self, .token)
        app.token = try latchkey("keys", "add", role, "--role", role, "--json").printedJSON()["key"]?.string
        return app
    }
}

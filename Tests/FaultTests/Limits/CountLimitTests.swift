import Addresses
import Faults
import HTTP
import Harness
import LatchkeyWire
import Posix
import Settings
import SoftwareAuthenticator
import Testing

struct CountLimitTests {
    @Test func whatAnAccountMayHold() throws {
        try CappedSite.run { stack in
            let app = App(stack)
            try app.signUp()
            for _ in 2...50 { try app.register("addPasskey") }
            #expect(try app.call("addPasskey").verdict == "409 too_many_passkeys")
            for _ in 1...11 { try app.succeed("createLink") }
            #expect(try stack.count("usergrant WHERE kind = 'link'") == 10)
            for _ in 1...2 { try app.succeed("createRecoveryCodes") }
            #expect(try stack.count("usergrant WHERE kind = 'recovery'") == 10)
        }
    }

    @Test func theOldestSessionsGoAtTheNextSweep() throws {
        try CappedSite.run { stack in
            let apps = (0...100).map { _ in App(stack) }
            let passkey = try apps[0].signUp()
            for app in apps.dropFirst() { try app.signIn(with: passkey) }
            // A pool sweeps as it starts.
            try stack.restartPool()
            #expect(try waitUntil(seconds: 60) { try stack.count("usersession") == 100 })
            #expect(try apps.map { try $0.userID() != nil } == [false] + Array(repeating: true, count: 100))
        }
    }

    @Test func whatStrangersCanMakeItStoreOrList() throws {
        try CappedSite.run { stack in
            let app = App(stack)
            let passkey = try app.signUp()
            for _ in 1...52 { try app.signIn(with: passkey) { $0.client.origin = "https://example.test" } }
            #expect(try stack.count("event WHERE anonymous AND user_id IS NOT NULL") == 50)

            try stack.sql(
                """
                INSERT INTO event (at, action, anonymous) SELECT UTC_TIMESTAMP(), 'sign_in', TRUE FROM seq_1_to_1000;
                INSERT INTO usercredential (user_id, credential_id, public_key)
                SELECT user.id, CONCAT(LPAD(seq, 4, 0), REPEAT('A', 1360)), '' FROM user, seq_1_to_1001;
                """)
            #expect(try app.signIn(with: try app.draft().passkey).status == 404)
            #expect(try stack.count("event WHERE anonymous AND user_id IS NULL") == 1000)
            #expect(try App(stack).succeed("login")["allowedIDs"]?.array?.count == 1000)
        }
    }

    @Test func pastTheLimitTheLongestIdleConnectionIsClosed() throws {
        raiseDescriptorLimit()
        try CappedSite.run { stack in
            let clients = try (0..<4096).map { _ in try FastCGIClient(to: stack.settings.listen) }
            #expect(try clients[4095].ask().hasPrefix("Status: 200"))
            #expect(try clients[0].ask().hasPrefix("Status: 200"))
            let more = try (0..<2).map { _ in try FastCGIClient(to: stack.settings.listen) }
            #expect(try more[1].ask().hasPrefix("Status: 200"))
            #expect(clients[1].getsClosed())
            #expect(try clients[0].ask().hasPrefix("Status: 200"))
        }
    }

    /// Together they are twice the cap.
    @Test func halfSentRequestsPastTheirShareOfMemoryAreClosed() throws {
        raiseDescriptorLimit()
        try CappedSite.run { stack in
            let request = FastCGIClient.request(body: Array(repeating: 32, count: Request.maximumBodySize))
            let start = Array(request.dropLast())
            let clients = try (0..<1024).map { _ in
                let client = try FastCGIClient(to: stack.settings.listen)
                try? client.socket.send(start)
                return client
            }
            #expect(try App(stack).call("health").status == 200)
            let answered = clients.count { client in
                try? client.socket.send(Array(request.suffix(1)))
                return (try? client.answer()) != nil
            }
            #expect((1...128).contains(answered))
        }
    }
}

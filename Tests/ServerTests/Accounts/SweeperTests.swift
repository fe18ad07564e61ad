import Harness
import LatchkeyWire
import Posix
import Settings
import SoftwareAuthenticator
import Testing

/// The pool sweeps when it starts, so a restart stands in for waiting.
@Suite struct SweeperTests {
    @Test func sweepsWhatHasExpiredAndNothingElse() throws {
        let stack = try Stack()
        let (live, idle) = (App(stack), App(stack))
        let id: JSON = ["userId": String(repeating: "a", count: 32), "username": "alice"]
        _ = try idle.begin("createUser", id)
        let passkey = try live.register("createUser", id)
        _ = try idle.begin("createUser")
        _ = try idle.begin("login", ["username": "alice"])
        try idle.signIn(with: passkey)
        try live.succeed("createLink")
        try live.succeed("createRecoveryCodes")
        try stack.sql(
            """
            SET @past = UTC_TIMESTAMP() - INTERVAL 1 MINUTE;
            UPDATE userchallenge SET expires_at = @past; UPDATE userauthchallenge SET expires_at = @past;
            INSERT INTO userauthchallenge (challenge, id, state, expires_at)
                SELECT '', seq, 'spent', @past - INTERVAL 1 HOUR FROM seq_1_to_1200;
            UPDATE usergrant SET expires_at = @past WHERE kind = 'link';
            UPDATE usersession SET last_seen_at = @past - INTERVAL 7 DAY ORDER BY id DESC LIMIT 1;
            UPDATE event SET at = @past - INTERVAL 90 DAY WHERE action = 'sign_up'
            """)
        let open = try idle.draft().registration.signed().json
        try stack.restartPool()
        try #require(waitUntil(seconds: 30) { (try? stack.count("event")) == 3 })

        #expect(try stack.sql("SELECT state FROM userauthchallenge") == [["spent"]])
        let left = try ["user", "userchallenge", "usersession", "usergrant"].map(stack.count)
        #expect(left == [1, 1, 1, 10])
        #expect(try live.userID() != nil)
        #expect(try idle.call("createUser", open).verdict == "200")
    }

    @Test func trimsAnAccountsOldestSessions() throws {
        let stack = try Stack()
        let (oldest, busy, bystander) = (App(stack), App(stack), App(stack))
        try bystander.signUp()
        let passkey = try oldest.signUp()
        for _ in 0..<100 {
            busy.http.cookies = [:]
            try busy.signIn(with: passkey)
        }
        try stack.restartPool()
        try #require(waitUntil(seconds: 30) { (try? stack.count("usersession")) == 101 })
        #expect(try [oldest, busy, bystander].map { try $0.userID() != nil } == [false, true, true])
    }

    @Test func aPoolThatStartsWithBothClocksAheadDeletesNothing() throws {
        let stack = try Stack()
        let app = App(stack)
        try app.signUp()
        try app.succeed("createLink")
        try #require(waitUntil(seconds: 30) { (try? stack.count("sweepclock")) == 1 })
        stack.stopPool()
        // To the pool, this is the same as a boot with the clock 100 days ahead.
        let (days, milliseconds) = ("INTERVAL 100 DAY", 100 * 86_400_000)
        try stack.sql(
            """
            UPDATE sweepclock SET believed_at = believed_at - \(days);
            UPDATE event SET at = at - \(days); UPDATE usergrant SET expires_at = expires_at - \(days), session_id = NULL;
            UPDATE usersession SET last_seen_at = last_seen_at - \(days),
                id = CONCAT(UNHEX(LPAD(HEX(CONV(HEX(LEFT(id, 6)), 16, 10) - \(milliseconds)), 12, '0')), RIGHT(id, 10));
            INSERT INTO event (at, action, anonymous) VALUES (UTC_TIMESTAMP() - INTERVAL 191 DAY, 'verify', FALSE)
            """)
        try stack.startPool()
        try #require(waitUntil(seconds: 30) { (try? stack.count("event WHERE action = 'verify'")) == 0 })
        #expect(try ["usersession", "usergrant", "event"].map(stack.count) == [1, 1, 2])
        #expect(waitUntil(seconds: 10) { stack.poolLog.contains("seconds past the last sweep") })
    }

    @Test func thinsAFloodOfEventsAndKeepsThoseThatMatter() throws {
        let stack = try Stack()
        let app = App(stack)
        try app.signUp("ada")
        func flood(_ action: String, _ detail: String) throws {
            try stack.sql(
                """
                INSERT INTO event (at, action, anonymous, user_id, detail, request_id)
                SELECT UTC_DATE(), '\(action)', FALSE, id, '\(detail)', seq FROM user, seq_1_to_1500
                """)
        }
        for _ in 0..<2 {
            try flood("add_passkey", "flood")
            try flood("app_sign_in", "Wiki")
            try app.register("addPasskey")
            try stack.sql(
                """
                INSERT INTO event (at, action, anonymous, user_id, detail, actor_kind)
                SELECT UTC_DATE(), 'app_sign_in', FALSE, id, 'Vault', NULL FROM user
                UNION ALL SELECT UTC_DATE(), 'add_passkey', FALSE, id, 'by command', 'command' FROM user
                """)
        }
        try stack.restartPool()
        try #require(waitUntil(seconds: 30) { (try? stack.count("event WHERE detail = 'Wiki'")) == 400 })
        #expect(
            try stack.sql(
                "SELECT detail, COUNT(*) FROM event WHERE action <> 'sign_up' GROUP BY detail ORDER BY detail")
                == [["NULL", "2"], ["by command", "2"], ["flood", "399"], ["Vault", "2"], ["Wiki", "400"]])
        #expect(try stack.count("event WHERE detail = 'Wiki' AND request_id IN ('1', '1500')") == 2)
    }

    @Test func sweepsSessionsPastTheirWholeLife() throws {
        let stack = try Stack([.sessionSeconds: "1"])
        try App(stack).signUp()
        #expect(waitUntil(seconds: 30) { (try? stack.count("usersession")) == 0 })
    }
}

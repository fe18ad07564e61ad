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
            INSERT INTO user (id, pending_until) VALUES ('old', @past), ('open', @past + INTERVAL 1 HOUR);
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
        #expect(left == [2, 1, 1, 10])
        #expect(try live.userID() != nil)
        #expect(try idle.call("createUser", open).verdict == "200")
    }

    @Test func trimsAnAccountsOldestSessions() throws {
        let stack = try Stack()
        let (oldest, busy, bystander) = (App(stack), App(stack), App(stack))
        try bystander.signUp()
        let passkey = try oldest.signUp()
        for _ in 0..<100 { try busy.signIn(with: passkey) }
        try stack.restartPool()
        try #require(waitUntil(seconds: 30) { (try? stack.count("usersession")) == 101 })
        #expect(try [oldest, busy, bystander].map { try $0.userID() != nil } == [false, true, true])
    }

    @Test func sweepsSessionsPastTheirWholeLife() throws {
        let stack = try Stack([.sessionSeconds: "1"])
        try App(stack).signUp()
        #expect(waitUntil(seconds: 30) { (try? stack.count("usersession")) == 0 })
    }
}

import Accounts
import Foundation
import Harness
import LatchkeyServer
import LatchkeyWire
import MariaDB
import Posix
import Settings
import Testing

/// These sweep in the test's own process, where the clock can be set.
struct SweepFaultTests {
    @discardableResult
    private func sweep(_ stack: Stack, daysAhead: Double = 0) throws -> (problems: [Sweeper.Problem], site: Site) {
        let site = try Site(stack.settings) { Date() + daysAhead * 86_400 }
        var sweeper = Sweeper()
        let work = try site.work(on: MariaDB.Database(site.cluster, timeouts: .background), for: .command)
        return (try sweeper.sweep(work) { false }, site)
    }

    @Test func aHostWhoseClockIsAheadDeletesNothingAndSaysSo() throws {
        let stack = try Stack()
        let app = App(stack)
        try app.signUp()
        try app.succeed("createLink")
        _ = try App(stack).begin("createUser")
        let tables = ["user", "userchallenge", "usersession", "usergrant", "event"]
        let before = try tables.map(stack.count)
        #expect(try sweep(stack, daysAhead: 100).problems.map { $0.message.hasPrefix("Clock skew") } == [true])
        #expect(try tables.map(stack.count) == before)
    }

    @Test func aLockedRowASlowStatementOrAFailureStopsNothingElse() throws {
        let stack = try Stack()
        stack.stopPool()
        try stack.sql(
            """
            SET @past = UTC_TIMESTAMP() - INTERVAL 100 DAY;
            INSERT INTO userchallenge (id, expires_at) SELECT seq, @past FROM seq_1_to_600;
            INSERT INTO userauthchallenge (challenge, id, state, expires_at) VALUES ('', 'a', 'issued', @past);
            INSERT INTO usergrant (secret_hash, kind, created_at, expires_at) VALUES ('a', 'invitation', @past, @past);
            INSERT INTO event (at, action, anonymous) VALUES (@past, 'sign_in', FALSE);
            CREATE TRIGGER slow BEFORE DELETE ON userauthchallenge FOR EACH ROW DO SLEEP(3.1);
            CREATE TRIGGER fails BEFORE DELETE ON usergrant FOR EACH ROW SIGNAL SQLSTATE '45000';
            """)
        let holder = stack.settings.commandDatabase()
        let expiry: Date? = try holder.value("SELECT expires_at FROM userchallenge")
        let (problems, site) = try holder.transaction {
            try holder.execute("UPDATE userchallenge SET challenge = 'held' WHERE expires_at = \(expiry) AND id = '1'")
            return try sweep(stack)
        }
        #expect(problems.map(\.message) == ["Sweeping usergrant failed, and will be tried again."])
        #expect(try ["userchallenge", "userauthchallenge", "event"].map(stack.count) == [1, 0, 0])
        #expect(site.cluster.isUp && site.cluster.failureCount == 0)
    }

    @Test func anAccountWithALongHistoryGoesAtOnceAndItsEventsAreErasedByTheSweeper() throws {
        let stack = try Stack()
        let (app, bystander) = (App(stack), App(stack))
        let passkey = try app.signUp("ada")
        try app.signIn(with: passkey)
        try app.succeed("createRecoveryCodes")
        try stack.sql(
            """
            INSERT INTO usergroup SELECT id, 'staff' FROM user;
            INSERT INTO event (at, action, anonymous, user_id, address)
            SELECT UTC_TIMESTAMP() - INTERVAL 3 + seq % 60 DAY, 'verify', FALSE, id, '127.0.0.1' FROM user, seq_1_to_6500
            """)
        try app.succeed("deleteUser")
        for table in ["user", "usercredential", "usersession", "usergrant", "usergroup"] {
            #expect(try stack.count(table) == 0)
        }
        #expect(try App(stack).signIn(with: passkey).verdict == "404 credential_deleted")
        try bystander.signUp("ada")

        #expect(try sweep(stack).problems == [])
        #expect(try stack.count("event WHERE action = 'verify' AND COALESCE(user_id, address) IS NULL") == 6500)
        #expect(try stack.sql("SELECT action FROM event WHERE user_id IS NOT NULL") == [["sign_up"]])
        #expect(try ["erasure", "userauthchallenge WHERE user_id IS NOT NULL"].map(stack.count) == [0, 0])
    }
}

import Addresses
import Harness
import LatchkeyWire
import MariaDB
import Settings
import SoftwareAuthenticator
import Testing

/// Sign-ins that arrive together are committed together. Each must still get the answer it would have got alone.
struct SharedTransactionTests {
    private let stack: Stack
    private let app: App
    private let passkeys: [Passkey]

    /// Spending a challenge is made slow, so that the others queue, and is noted in a table that no rollback undoes.
    init() throws {
        let stack = try Stack([.workers: "12"])
        self.stack = stack
        app = App(stack, .token)
        passkeys = try (0..<6).map { _ in try App(stack).signUp() }
        try stack.sql(
            """
            CREATE TABLE spending (connection int, at datetime(6), slept int) ENGINE = MEMORY;
            CREATE TRIGGER spending BEFORE INSERT ON userauthchallenge FOR EACH ROW
                INSERT INTO spending VALUES (CONNECTION_ID(), NOW(6), SLEEP(0.03));
            """)
    }

    /// Sends the odd finishes along with four good ones, and checks the answers to each kind, until a round has been
    /// seen to share a statement. There are at least two odd ones, since only the first arrival is written alone.
    private func race(_ oddOnes: () throws -> [JSON], expecting statuses: [Int]) throws {
        for _ in 0..<20 {
            let bodies = try passkeys.prefix(4).map { try app.assertion(by: $0) } + oddOnes()
            try stack.sql("DELETE FROM spending")
            let sessions = try #require(try stack.count("usersession"))
            let apps = bodies.map { _ in App(stack, .token) }
            let answers = try simultaneously(bodies.count) { try apps[$0].call("login", bodies[$0]) }

            #expect(answers.dropFirst(4).map(\.status).sorted() == statuses)
            for (index, passkey) in passkeys.prefix(4).enumerated() {
                let handle = try apps[index].succeed("listPasskeys")["userHandle"]?.string
                #expect(handle == passkey.userHandle.map(Base64.url), "\(answers[index])")
            }
            #expect(try stack.count("usersession") == sessions + answers.count { $0.status == 200 })
            if try !stack.sql("SELECT 1 FROM spending GROUP BY connection, at HAVING COUNT(*) > 1").isEmpty { return }
        }
        Issue.record("No two sign-ins ever shared a transaction.")
    }

    /// The spent ones are the newest. A batch writes its oldest challenge first, and would otherwise get no further.
    @Test func aSpentChallengeFailsAlone() throws {
        try race(
            {
                let spent = try passkeys.suffix(2).map { try app.assertion(by: $0) }
                for body in spent { try app.succeed("login", body) }
                return spent
            }, expecting: [401, 401])
    }

    @Test(arguments: [nil, "named"])
    func ofThreeCopiesOneGetsIn(username: String?) throws {
        let passkey = try App(stack).signUp("named")
        try race(
            { Array(repeating: try app.assertion(by: passkey, username: username), count: 3) },
            expecting: [200, 401, 401])
    }

    @Test func aLockedPasskeyHoldsUpOnlyItsOwnSignIn() throws {
        let blocked = try passkeys.suffix(2).map { try app.assertion(by: $0) }
        let holder = MariaDB.Database(Cluster(stack.settings.database), timeouts: .command)
        try holder.transaction {
            for passkey in passkeys.suffix(2) {
                try holder.execute(
                    "UPDATE usercredential SET name = 'held' WHERE credential_id = \(passkey.base64URLID)")
            }
            try race({ blocked }, expecting: [503, 503])
        }
        for body in blocked { #expect(try app.call("login", body).status == 200) }
    }
}

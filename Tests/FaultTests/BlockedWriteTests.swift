import Faults
import Harness
import LatchkeyWire
import Posix
import Settings
import SoftwareAuthenticator
import Testing

/// Reading never depends on writing, and one account's trouble stays with that account.
struct BlockedWriteTests {
    private static let ageSessions: String = "UPDATE usersession SET last_seen_at = UTC_TIMESTAMP() - INTERVAL 5 MINUTE"
    private static let dueSessions: String = "usersession WHERE last_seen_at < UTC_TIMESTAMP() - INTERVAL 4 MINUTE"

    @Test func whoeverIsSignedInStaysInWhileNothingCanBeWritten() throws {
        let port = try freePort()
        let database = try DatabaseServer(port: port).makeDatabase()
        let stack = try Stack([.database: try database.url(ports: [port])], database: database)
        let (app, signedOut) = (App(stack), App(stack))
        try app.signUp()
        try signedOut.signUp()
        let cookies = signedOut.http.cookies
        try signedOut.succeed("logout")
        signedOut.http.cookies = cookies
        let refusedGrant = try App(stack).call("readGrant", ["grant": "wrong"]).verdict
        #expect(refusedGrant.hasSuffix(" invalid_grant"))
        let recorded = "event WHERE action = 'read_grant' AND refusal = 'invalid_grant' AND anonymous"
        #expect(try waitUntil(seconds: 60) { try stack.count(recorded) == 1 })

        for fault in [WriteFault.readOnly, .tablesLockedForReading, .globalReadLock] {
            try stack.sql(Self.ageSessions)
            try fault.during(on: database) { () throws in
                #expect(Set(try simultaneously(12) { _ in try app.call("verify").verdict }) == ["200"])
                #expect(try app.call("verify", ["group": "staff"]).verdict == "403 not_in_group")
                #expect(try signedOut.call("verify").status == 401)
                #expect(try App(stack).call("readGrant", ["grant": "wrong"]).verdict == refusedGrant)
                #expect(try stack.client().get("/").status == 200)
                #expect(try stack.metricsClient().get("/ready").status == 200)
                if case .readOnly = fault { #expect(try App(stack).call("createUser").verdict == "503 unavailable") }
            }
            #expect(try waitUntil(seconds: 60) { try app.userID() != nil && stack.count(Self.dueSessions) == 0 })
        }
        let metrics = try stack.metrics()
        #expect(metrics["database_failures_total"] == 0)
        #expect(try #require(metrics[#"database_refusals_total{cause="read_only"}"#]) > 0)
    }

    /// If each of the 40 kept one of the four workers for its two seconds, the others would be shed.
    @Test func aLockedAccountHoldsUpNobodyElse() throws {
        let stack = try Stack()
        let (locked, other) = (App(stack), App(stack))
        let (lockedPasskey, otherPasskey) = (try locked.signUp(), try other.signUp())
        let finishes = try (0..<40).map { _ in try App(stack, .token).assertion(by: lockedPasskey) }
        let fault = WriteFault.lockedAccount(id: try #require(try locked.userID()))
        try stack.sql(Self.ageSessions)
        let statuses = try fault.during(on: stack.database) {
            let statuses = try simultaneously(finishes.count + 1) { index -> [Int] in
                guard index == 0 else { return [try App(stack, .token).call("login", finishes[index - 1]).status] }
                return try (0..<5).flatMap { _ in
                    [try App(stack).signIn(with: otherPasskey), try other.call("verify"), try locked.call("verify")]
                        .map(\.status)
                }
            }
            #expect(try waitUntil(seconds: 60) { try other.userID() != nil && stack.count(Self.dueSessions) == 1 })
            return statuses
        }
        #expect(Set(statuses[0]) == [200])
        #expect(Set(statuses.dropFirst().joined()) == [503])
        #expect(try App(stack, .token).call("login", finishes[0]).status == 200)
    }

    /// If each of the 40 kept a thread for its two seconds, there would be none for the others, which would be shed.
    @Test func readsThatWaitForALockHoldUpNeitherSessionChecksNorPages() throws {
        let stack = try Stack()
        let app = App(stack)
        try app.signUp()
        let link = try #require(try app.succeed("createLink")["url"]?.string)
        let grant = String(link.split(separator: "#grant=")[1])
        let statuses = try WriteFault.tableLocked("usergrant").during(on: stack.database) {
            try simultaneously(41) { index -> [Int] in
                guard index == 0 else { return [try App(stack).call("readGrant", ["grant": grant]).status] }
                return try (0..<20).flatMap { _ in [try app.call("verify").status, try stack.client().get("/").status] }
            }
        }
        #expect(Set(statuses[0]) == [200])
        #expect(Set(statuses.dropFirst().joined()) == [503])
    }

    @Test func manyMoreWritesThanWorkersAreAllServedEvenOnOneAccount() throws {
        let stack = try Stack()
        let app = App(stack, .token)
        let passkey = try app.signUp()
        let finishes = try (0..<64).map { _ in try app.assertion(by: passkey) }
        let verdicts = try simultaneously(72) { index in
            try index < finishes.count
                ? App(stack, .token).call("login", finishes[index]).verdict
                : app.call("updateUser", ["credo": "\(index)"]).verdict
        }
        #expect(Set(verdicts) == ["200"])
    }
}

import Faults
import Harness
import Posix
import Testing

struct OutageTests {
    @Test func aDatabaseThatIsStoppedKilledOrFrozenGives503UntilItIsBack() throws {
        let stack = try Stack.withOwnDatabase()
        let (server, app) = (stack.database.server, App(stack))
        let passkey = try app.signUp()
        let outages: [(begin: () -> Void, end: () throws -> Void)] = [
            (server.stop, server.start), (server.kill, server.start), (server.freeze, server.thaw),
        ]
        for (index, outage) in outages.enumerated() {
            let finish = try app.assertion(by: passkey)
            outage.begin()
            try app.expectOutage()
            #expect(try app.call("login", finish).verdict == "503 unavailable")
            #expect(try stack.metricsClient().get("/ready").status == 503)
            #expect(try stack.metrics()["database_up"] == 0)
            #expect(try stack.client().get("/").status == 200)

            try outage.end()
            #expect(try stack.becomesReady())
            #expect(try app.userID() != nil)
            #expect(try app.call("login", finish).status == 200)
            let metrics = try stack.metrics()
            #expect(metrics["database_up"] == 1)
            #expect(metrics["database_failures_total"] == Double(index + 1))
        }
    }

    /// Each kind of first statement meets a connection that the last server left behind.
    @Test func aRestartBetweenRequestsFailsNone() throws {
        let stack = try Stack.withOwnDatabase()
        let app = App(stack)
        let passkey = try app.signUp()
        _ = try simultaneously(12) { _ in try App(stack).signIn(with: passkey) }
        stack.database.server.kill()
        try stack.database.server.start()
        let verdicts = try simultaneously(12) { index in
            if index % 3 == 0 { return try App(stack).signIn(with: passkey).verdict }
            return try app.call(index % 3 == 1 ? "readUser" : "createUser").verdict
        }
        #expect(Set(verdicts) == ["200"])
    }

    @Test func aPoolStartedBeforeItsDatabaseServesOnceItComes() throws {
        let stack = try Stack.withOwnDatabase()
        let app = App(stack)
        let passkey = try app.signUp()
        stack.database.server.stop()
        try stack.restartPool()
        try app.expectOutage()
        try stack.database.server.start()
        #expect(try stack.becomesReady())
        #expect(try app.signIn(with: passkey).status == 200)
    }

    @Test(arguments: [
        ("DELETE FROM schemaversion ORDER BY version DESC LIMIT 1", "Run latchkey migrate."),
        ("INSERT INTO schemaversion VALUES (999, 'future', NOW())", "Upgrade Latchkey."),
    ])
    func serveRefusesAnotherSchema(_ change: String, advice: String) throws {
        let stack = try Stack()
        stack.stopPool()
        try stack.sql(change)
        let outcome = try stack.latchkey("serve")
        #expect(outcome.status == 1)
        #expect(outcome.errors.contains(advice))
    }

    @Test func aSchemaThatIsFirstSeenAfterTheStartIsCheckedToo() throws {
        let stack = try Stack.withOwnDatabase()
        let app = App(stack)
        try app.signUp()
        try stack.sql("INSERT INTO schemaversion VALUES (999, 'future', NOW())")
        stack.database.server.stop()
        try stack.restartPool()
        try stack.database.server.start()
        #expect(
            try waitUntil(seconds: 60) { try app.call("health").status == 503 && stack.poolLog.contains("Upgrade") })
        try app.expectOutage()
    }
}

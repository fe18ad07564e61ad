import Accounts
import Deliveries
import Foundation
import Harness
import LatchkeyServer
import LatchkeyWire
import Posix
import Settings
import Testing

/// The outbox on bad days. Each test has a site of its own.
struct OutboxTests {
    private let folder: TemporaryFolder
    private let settings: [Key: String]
    private let stack: Stack
    private let person: Person

    init() throws {
        folder = try TemporaryFolder()
        settings = try Stack.providerSettings(in: folder)
        stack = try Stack(settings)
        person = try Person(on: stack)
    }

    /// Takes the pool's place, with a clock that the test moves.
    private struct ClockedSender {
        let time = Locked(Date(timeIntervalSince1970: Date().timeIntervalSince1970.rounded()))
        let sender: Sender

        init(replacingPoolOf stack: Stack) throws {
            stack.stopPool()
            let site = try Site(stack.settings) { [time] in time.withLock { $0 } }
            sender = Sender(site: site, settings: stack.settings, metrics: DeliveryMetrics())
        }

        func send(after seconds: TimeInterval) throws {
            time.withLock { $0 += seconds }
            try sender.tidy()
            while try sender.send(forUpTo: .seconds(1)) {}
        }
    }

    @Test func anAppThatIsDownForAnHourIsToldWhenItReturns() throws {
        let port = try freePort()
        let app = try OpenIDApp(on: stack, telling: "http://127.0.0.1:\(port)/logout")
        let sid = try app.signIn(person.browser).sid
        let clocked = try ClockedSender(replacingPoolOf: stack)
        try stack.json("users", "logout", person.name)
        for _ in 0..<61 { try clocked.send(after: 60) }
        #expect(try stack.value("SELECT attempts FROM admin_deliveries") == "61")
        #expect(try person.logouts() == [app.id: "pending"])

        let inbox = try Inbox(port: port)
        try clocked.send(after: 60)
        let claims = try #require(inbox.posts.first).logoutToken.claims
        #expect(claims["sid"]?.string == sid)
        #expect(claims["iat"]?.integer == Int(clocked.time.withLock { $0.timeIntervalSince1970 }))
        #expect(try person.logouts() == [app.id: "sent"])
    }

    @Test func aLogoutIsRetriedSoonAndGivenUpAfterADayUntilItIsAskedForAgain() throws {
        let inbox = try Inbox(.status(503))
        let app = try OpenIDApp(on: stack, telling: inbox.url)
        _ = try app.signIn(person.browser)
        let clocked = try ClockedSender(replacingPoolOf: stack)
        try stack.json("users", "logout", person.name)
        var counts: [Int] = []
        for seconds in [0, 1, 2, 86_000.0] {
            try clocked.send(after: seconds)
            counts.append(inbox.posts.count)
        }
        #expect(try counts == [1, 1, 2, 3] && person.logouts() == [app.id: "pending"])
        // The day is over, but that may be a wrong clock or a weekend without power.
        try clocked.send(after: 400)
        #expect(try person.logouts() == [app.id: "pending"])
        for _ in 0..<60 { try clocked.send(after: 60) }
        #expect(try inbox.posts.count == 60 && person.logouts() == [app.id: "failed"])
        #expect(try stack.latchkey("doctor").output.contains("\(app.name) is not accepting sign-outs"))
        try clocked.send(after: 8 * 86_400)
        #expect(try stack.count("delivery") == 0 && person.logouts() == [app.id: "failed"])

        inbox.answer(.status(204))
        try stack.json("users", "logout", person.name)
        try clocked.send(after: 0)
        #expect(try person.logouts() == [app.id: "sent"])
    }

    @Test func aSlowAttemptSettlesNothingForTheOneThatTookItsPlace() throws {
        let inbox = try Inbox(.slow(seconds: 2))
        let app = try OpenIDApp(on: stack, telling: inbox.url)
        _ = try app.signIn(person.browser)
        let clocked = try ClockedSender(replacingPoolOf: stack)
        try stack.json("users", "logout", person.name)
        while inbox.posts.isEmpty { try #require(try clocked.sender.send(forUpTo: .milliseconds(10))) }
        inbox.answer(.status(503))
        try stack.json("users", "logout", person.name)
        try clocked.send(after: 1)
        #expect(try inbox.posts.count == 2 && person.logouts() == [app.id: "pending"] && stack.count("delivery") == 1)
    }

    @Test func aSessionThatIsEndedForLackOfRoomIsToldToItsApps() throws {
        let inbox = try Inbox()
        let app = try OpenIDApp(on: stack, telling: inbox.url)
        let sid = try app.signIn(person.browser).sid
        for _ in 0..<100 { _ = try person.elsewhere() }
        // A pool sweeps as it starts.
        try stack.restartPool()
        try inbox.posts(atLeast: 1)
        #expect(try inbox.sids == [sid] && stack.count("usersession") == 100)
    }

    @Test func aClockThatIsSetBackStrandsNothing() throws {
        let inbox = try Inbox(.status(503))
        let clocked = try ClockedSender(replacingPoolOf: stack)
        try stack.json("webhooks", "add", inbox.url, "--action=end_sessions")
        try stack.json("users", "logout", person.name)
        try clocked.send(after: 100 * 86_400)
        try clocked.send(after: -100 * 86_400)
        #expect(inbox.posts.count == 2 && inbox.posts[0].headers["webhook-id"] == inbox.posts[1].headers["webhook-id"])
    }

    @Test func noLogoutIsLostWhenAPoolIsKilledBeforeOrWhileItSends() throws {
        let inbox = try Inbox(.silence)
        let app = try OpenIDApp(on: stack, telling: inbox.url)
        let devices = try (0..<10).map { _ in try person.elsewhere() }
        let sids = Set(try devices.map { try app.signIn($0.http).sid })
        try person.client.succeed("revokeSession", ["id": "others"])
        // The pool has four under way, and has not begun the other six.
        try inbox.posts(atLeast: 4)
        stack.killPool()
        #expect(try stack.count("delivery") == 10)

        let before = inbox.posts.count
        inbox.answer(.status(200))
        let other = try Stack(settings, database: stack.database)
        try stack.startPool()
        try other.awaitDeliveries(to: app.id)
        let accepted = inbox.posts.dropFirst(before).compactMap { $0.logoutToken.claims["sid"]?.string }
        #expect(Set(accepted) == sids && accepted.count == 10)
    }

    @Test func badReceiversHoldUpNoSignInAndNoOtherReceiver() throws {
        let (good, hanging, flooding, hidden) = (try Inbox(), try Inbox(.silence), try Inbox(.flood), try Inbox())
        let redirecting = try Inbox(.redirect(to: hidden.url))
        let (certificate, port) = (try TestCertificate(for: "localhost", in: folder), try freePort())
        let front = try Stack(http: Self.tlsServer(on: port, with: certificate, for: hidden))
        let urls = [hanging.url, flooding.url, redirecting.url, "https://localhost:\(port)/", good.url]
        for url in urls { try stack.json("webhooks", "add", url, "--action=sign_in") }
        for _ in 0..<10 { #expect(try person.elsewhere().userID() == person.id) }

        try good.posts(atLeast: 10)
        #expect(try stack.count("delivery WHERE error LIKE '%timed out%'") == 0)
        #expect(try waitUntil(seconds: 60) { try stack.count("delivery WHERE error LIKE '%timed out%'") ?? 0 > 0 })
        let errors = try stack.json("webhooks", "list").array?.map { $0["deliveries"]?["lastError"]?.string ?? "none" }
        for (error, cause) in zip(try #require(errors), ["timed out", "none", "redirects", "certificate", "none"]) {
            #expect(error.contains(cause))
        }
        #expect(hidden.posts.isEmpty && good.posts.count == 10 && flooding.posts.count == 10)
        #expect(flooding.floodedBytes < 10 * (32 << 20))
        let metrics = try stack.metricsClient().get("/metrics").text
        #expect(metrics.contains(#"latchkey_deliveries_sent_total{kind="webhook"} 20"#))
        #expect(metrics.contains(/latchkey_deliveries_failing\{kind="webhook"\} [1-9]/))
        #expect(try stack.latchkey("doctor").output.contains("is failing"))
        withExtendedLifetime(front) {}
    }

    @Test func aCertificateMustBeTrustedAndNameTheHost() throws {
        let (inbox, certificate, port) = (
            try Inbox(), try TestCertificate(for: "localhost", in: folder), try freePort()
        )
        let front = try Stack(http: Self.tlsServer(on: port, with: certificate, for: inbox))
        let statuses = try ["localhost", "127.0.0.1"].map { host in
            let id =
                try stack.json("webhooks", "add", "https://\(host):\(port)/", "--action=enroll")["id"]?.string ?? ""
            return try stack.latchkey("webhooks", "test", id, environment: ["SSL_CERT_FILE": certificate.authority])
                .status
        }
        #expect(statuses == [0, 1] && inbox.posts.count == 1)
        withExtendedLifetime(front) {}
    }

    @Test func aWebhookKeepsItsNewestDeliveriesAndAFloodOfRefusalsPushesOutNone() throws {
        let clocked = try ClockedSender(replacingPoolOf: stack)
        let inbox = try Inbox()
        let id = try stack.json("webhooks", "add", inbox.url)["id"]?.string ?? ""
        try stack.sql(
            """
            INSERT INTO event (id, at, action, anonymous) SELECT 1000 + seq, NOW(), 'sign_in', FALSE FROM seq_1_to_20007;
            INSERT INTO delivery (kind, receiver_id, event_id, due_at)
            SELECT 'webhook', '\(id)', 1000 + seq, NOW() FROM seq_1_to_25000
            """)
        try clocked.sender.tidy()
        #expect(try stack.sql("SELECT COUNT(*), MIN(event_id) FROM delivery") == [["20000", "1008"]])
        #expect(try stack.json("webhooks", "list").array?.first?["dropped"]?.integer == 7)
    }

    /// Galera spaces a node's ids like this, and gives those between to other nodes.
    @Test func everyEventOfABatchIsSentWhenIDsAreSpaced() throws {
        let (inbox, server) = (try Inbox(), try DatabaseServer(options: ["--auto-increment-increment=3"]))
        let spaced = try Stack(settings, database: server.makeDatabase())
        let id = try spaced.json("webhooks", "add", inbox.url)["id"]?.string ?? ""
        let lines = (0..<5).map { #"{"version": 1, "id": "id\#($0)", "username": "user\#($0)", "passkeys": []}"# }
        try spaced.latchkey("import", "-", input: lines.joined(separator: "\n")).checked()
        try spaced.awaitDeliveries(to: id)
        #expect(inbox.posts.compactMap { $0.json["data"]?["username"]?.string }.sorted() == (0..<5).map { "user\($0)" })
    }

    private static func tlsServer(on port: Int, with certificate: TestCertificate, for inbox: Inbox) -> String {
        """
        server {
            listen 127.0.0.1:\(port) ssl;
            ssl_certificate \(certificate.certificate);
            ssl_certificate_key \(certificate.key);
            location / { proxy_pass http://127.0.0.1:\(inbox.port); }
        }
        """
    }
}

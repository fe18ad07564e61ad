import Foundation
import Harness
import LatchkeyWire
import Settings
import SoftwareAuthenticator
import Testing

struct ObservabilityTests {
    @Test func metricsCountWhatHappened() throws {
        let stack = try Stack()
        let app = App(stack)
        let finish = try app.assertion(by: try app.signUp())
        for _ in 0..<3 { try app.call("login", finish) }
        try app.call("secret-word")

        let metrics = try stack.metrics()
        #expect(metrics[#"requests_total{operation="createUser",status="200"}"#] == 2)
        #expect(metrics[#"requests_total{operation="login",status="200"}"#] == 2)
        #expect(metrics[#"requests_total{operation="login",status="401"}"#] == 2)
        #expect(metrics[#"refusals_total{code="challenge_used"}"#] == 2)
        #expect(metrics[#"requests_total{operation="unknown",status="400"}"#] == 1)
        #expect(!metrics.keys.contains { $0.contains("secret") })
        #expect([metrics["workers"], metrics["database_up"], metrics["database_host"]] == [4, 1, 0])
        #expect(try #require(metrics["workers_busy"]) >= 1)

        let buckets = metrics.compactMap { name, count -> (bound: Double, count: Double)? in
            guard name.hasPrefix(#"request_duration_seconds_bucket{operation="login""#) else { return nil }
            return Double(name.split(separator: "\"")[3]).map { ($0, count) }
        }
        let counts = buckets.sorted { $0.bound < $1.bound }.map(\.count)
        #expect(counts.count == 10 && counts == counts.sorted() && counts.last == 4)
        #expect(metrics[#"request_duration_seconds_count{operation="login"}"#] == 4)
        #expect(try #require(metrics[#"request_duration_seconds_sum{operation="login"}"#]) > 0)
    }

    @Test(arguments: ["metrics", "ready"])
    func theSiteItselfDoesNotGiveOut(_ name: String) throws {
        let stack = try Stack()
        #expect(try stack.metricsClient().get("/\(name)").status == 200)
        #expect(try stack.client().get("/\(name)").status == 404)
        let headers = ["Latchkey-Private": "1", "LATCHKEY_PRIVATE": "1"]
        let answer = try stack.client().get("/?operation=\(name)&LATCHKEY_PRIVATE=1", headers: headers)
        #expect(answer.verdict == "400 unknown_operation")
    }

    @Test func theLogIsJSONLinesThatHoldNoSecret() throws {
        let stack = try Stack([.log: "requests"])
        let app = App(stack)
        let passkey = try app.signUp("wanda")
        let secrets = [try #require(app.token), "wanda"] + app.http.cookies.values
        let refusal = try app.signIn(with: passkey) { $0.client.origin = "https://example.test\n{}" }

        let lines = try stack.poolLog.split(separator: "\n").map { try JSON(parsing: Array($0.utf8)) }
        let line = try #require(lines.first { $0["request_id"]?.string == refusal.header("X-Request-Id") })
        #expect(
            [line["level"], line["operation"], line["code"]].map { $0?.string } == ["warning", "login", refusal.code])
        #expect(lines.count { $0["status"]?.integer == 200 } == 3)
        for secret in secrets { #expect(!stack.poolLog.contains(secret)) }
    }

    /// A pool that is suspended looks, to the requests that queue, like one with too much to do.
    @Test func aBacklogIsShedWhileMetricsStillAnswer() throws {
        let stack = try Stack()
        let pool = try #require(stack.poolPID)
        kill(pool, SIGSTOP)
        let answers = try simultaneously(42) { index -> HTTPResponse? in
            if index > 0 {
                return try index == 1 ? stack.metricsClient().get("/metrics") : App(stack).call("createUser")
            }
            sleep(4)
            kill(pool, SIGCONT)
            return nil
        }.compactMap(\.self)
        #expect(answers[0].status == 200)
        let shed = answers.filter { $0.status != 200 }
        #expect(Set(shed.map(\.verdict)) == ["503 overloaded"])
        #expect(shed.allSatisfy { $0.header("Retry-After") == "1" })
        #expect(try stack.count("userchallenge") == 40 - shed.count)

        let metrics = try stack.metrics()
        #expect(metrics[#"refusals_total{code="overloaded"}"#] == Double(shed.count))
        #expect(try #require(metrics["queue_seconds_total"]) >= Double(shed.count * 2))
        #expect(try App(stack).call("createUser").status == 200)
    }
}

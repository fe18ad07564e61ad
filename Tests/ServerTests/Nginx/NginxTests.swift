import Harness
import LatchkeyWire
import Posix
import Settings
import Testing

struct NginxTests {
    private static let health: String = "/?operation=health"

    @Test func answersItsOwnRefusalsAsJSON() throws {
        let site = try Stack()
        let client = site.client()
        let spaces: (Int) -> [UInt8] = { Array("{}".utf8) + Array(repeating: 32, count: $0 - 2) }
        #expect(try client.send("POST", "/?operation=login", body: spaces(256 << 10)).status == 200)
        var refusals = [
            try client.send("POST", "/?operation=login", body: spaces(256 << 10 + 1)),
            try client.send("PUT", "/api/login", body: spaces(2 << 20)),
            try client.get("/?operation=" + String(repeating: "x", count: 9000)),
            try client.get(Self.health, headers: ["Cookie": String(repeating: "x", count: 9000)]),
            try client.get("/%zz"),
        ]
        site.stopPool()
        refusals.append(try client.get(Self.health, headers: ["Origin": site.origin]))
        #expect(
            refusals.map(\.verdict) == [
                "413 body_too_large", "413 body_too_large", "414 url_too_long", "400 bad_request", "400 bad_request",
                "502 unavailable",
            ])
        for refusal in refusals {
            #expect(
                refusal.header("Content-Type") == "application/json" && refusal.header("Cache-Control") == "no-store")
        }
        #expect(refusals.last?.header("Access-Control-Allow-Origin") == site.origin)
        let foreign = try client.get(Self.health, headers: ["Origin": site.origin + "0"])
        #expect(foreign.header("Access-Control-Allow-Origin") == nil)
    }

    @Test func limitsEachAddressAndEachIPv6Network() throws {
        let site = try Stack([.rateLimit: "1"], locations: "set_real_ip_from 127.0.0.1;")
        let ask: (String) throws -> HTTPResponse = { try site.client().get(Self.health, headers: ["X-Real-IP": $0]) }
        let floods: [(address: (Int) -> String, neighbour: String)] = [
            ({ _ in "192.0.2.1" }, "192.0.2.2"), ({ "2001:db8:a:1::\($0)" }, "2001:db8:a:2::1"),
            ({ _ in "::ffff:192.0.2.3" }, "::ffff:192.0.2.4"),
        ]
        for flood in floods {
            let answers = try (1...100).map { try ask(flood.address($0)) }
            #expect(answers.prefix(20).allSatisfy { $0.status == 200 })
            let refusal = try #require(answers.first { $0.status != 200 })
            #expect(refusal.verdict == "429 rate_limited" && refusal.header("Retry-After") == "1")
            #expect(try ask(flood.neighbour).status == 200)
        }
        #expect(!site.nginxLog.contains("operation="))
    }

    @Test func servesManyClientsAtOnce() throws {
        let client = try Stack().client()
        #expect(Set(try simultaneously(256) { _ in try client.get(Self.health).status }) == [200])
    }

    @Test func keepsSecretsAndProfileTextOutOfTheAccessLog() throws {
        let site = try Stack(accessLog: true)
        let app = App(site)
        try app.signUp("alice")
        let headers = ["Authorization": "Bearer \(app.token ?? "")", "Referer": site.origin + "/?private"]
        let update = try app.http.get("/index.php?operation=updateUser&credo=private", headers: headers)
        try #require(update.status == 200)
        _ = try app.http.send("POST", "/?operation=login", body: Array(repeating: 32, count: 300_000))
        _ = try app.http.get("/signup?username=private&operation=private%20text")
        try #require(waitUntil(seconds: 10) { site.accessLog.contains("/signup") })

        #expect(site.accessLog.contains(#""GET /index.php" updateUser 200"#))
        #expect(site.accessLog.contains(#""POST /" login 413"#))
        for secret in ["private", "alice", app.token ?? ""] + app.http.cookies.values {
            #expect(!site.accessLog.contains(secret))
        }
    }

    @Test func claimsOnlyItsOwnRoutes() throws {
        let site = try Stack([.dialects: "express", .basePath: "/a.b/"], locations: "location / { return 200 site; }")
        let client = site.client()
        for path in ["/", "/register", "/signup", "/content", "/aXb/", "/a.b/other", "/a.b/ACCOUNT"] {
            #expect(try client.get(path).text == "site", "\(path)")
        }
        #expect(try client.post("/register", json: ["username": "alice"]).json["status"]?.string == "success")
        #expect(try client.get("//a.b//index.php?operation=health").json["status"]?.string == "ok")
        #expect(try client.get("/a.b?x=1").header("Location") == "/a.b/?x=1")
    }

    @Test func letsTheSitesOwnFilesWin() throws {
        let site = try Stack([.appleApps: "ABCDE12345.com.example.app"])
        let (client, path) = (site.client(), "/.well-known/apple-app-site-association")
        #expect(try client.get(path).text.contains("ABCDE12345"))
        #expect(try client.get("/content").status == 307)

        try site.folder.write("www" + path, #"{"applinks":{}}"#)
        try site.folder.write("www/content.html", "own")
        let own = try client.get(path)
        #expect(own.text == #"{"applinks":{}}"# && own.header("Content-Type") == "application/json")
        #expect(own.headers(named: "X-Content-Type-Options") == ["nosniff"])
        #expect(try client.get("/content").text == "own")
        #expect(try client.get("/").headers(named: "X-Content-Type-Options") == ["nosniff"])
    }

    @Test func givesMetricsOnlyToThePrivateListener() throws {
        let site = try Stack()
        for operation in ["metrics", "ready"] {
            #expect(try site.metricsClient().get("/" + operation).status == 200)
            let attempt = try site.client().get("/?operation=" + operation, headers: ["Latchkey-Private": "1"])
            #expect(attempt.code == "unknown_operation")
        }
        #expect(try site.metricsClient().get("/?operation=login").status == 404)
    }
}

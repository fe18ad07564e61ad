import Harness
import LatchkeyWire
import Posix
import Settings
import Testing

/// What the gate makes of real visitors' groups, cookies and hosts, and what it tells them and the operator.
struct GateVisitorTests {
    @Test func admitsAMemberOfAnyListedGroupAndLogsWhoItWas() throws {
        let lists = [
            "/either/": "board,staff", "/spaced/": " staff , board", "/neither/": "board,staffers", "/commas/": ",",
        ]
        let site = try Stack(locations: lists.map { Gated.location($0, group: $1) }.joined(), accessLog: true)
        for path in lists.keys { try site.folder.write("www\(path)page.html", "secret") }
        let zoe = try site.member("Zoë \"Q\"", of: "staff")
        for (path, status) in ["/either/": 200, "/spaced/": 200, "/neither/": 403, "/commas/": 403] {
            #expect(try zoe.app.http.get(path + "page.html").status == status, "\(path)")
            #expect(try zoe.app.call("verify", ["group": lists[path]]).status == status, "\(path)")
        }
        #expect(try site.client().get("/commas/", headers: Gated.navigation).status == 403)
        // Like HTTP/3, this request leaves nginx's $http_host empty.
        let hostless = try site.client().send(raw: Array("GET /either/ HTTP/1.0\r\nAccept: text/html\r\n\r\n".utf8))
        #expect(hostless.header("Location")?.hasSuffix(PercentEncoding.encode(site.origin + "/either/")) == true)
        #expect(try site.client().get("/either/last", headers: Gated.forgeries).status == 401)

        try #require(waitUntil(seconds: 10) { site.accessLog.contains("/either/last") })
        let named = " \"\(zoe.id)\" \"Zo%C3%AB%20%22Q%22\""
        let endings = ["/either/page": named, "/neither/page": named, "/either/last": #" "" """#]
        for (path, ending) in endings {
            #expect(site.accessLog.split(separator: "\n").contains { $0.contains(path) && $0.hasSuffix(ending) })
        }
    }

    @Test func isNotConfusedByOtherCookiesOrHosts() throws {
        let site = try Stack(
            [.rpID: "example.test", .origins: "https://login.example.test,https://other.test:8443"],
            locations: Gated.location("/any/", group: "*"))
        try site.folder.write("www/any/page.html", "secret")
        let name = "__Host-latchkey_session"
        let live = "\(name)=" + (try #require(try site.member("alice").app.http.cookies[name]))
        for other in ["latchkey_session=junk", "theme=e" + String(repeating: "\u{301}", count: 100)] {
            for header in ["\(other); \(live)", "\(live); \(other)"] {
                #expect(try site.client().get("/any/page.html", headers: ["Cookie": header]).status == 200, "\(header)")
            }
        }

        // nginx is reached over plain HTTP here, as it is behind a tunnel.
        let origins = [
            "Login.example.test": site.origin, "other.test:8443": "https://other.test:8443",
            "other.test": "https://other.test:8443", "evil.test": site.origin,
        ]
        let forged = ["Accept": "text/html", "X-Forwarded-Host": "evil.test", "X-Forwarded-Proto": "http"]
        for (host, origin) in origins {
            let answer = try site.client().get("/any/?a=1", headers: forged.merging(["Host": host]) { $1 })
            #expect(answer.location == "\(origin)/#return=" + PercentEncoding.encode(origin + "/any/?a=1"))
        }
    }

    @Test func showsABrowserAPageAndOtherClientsJSON() throws {
        let site = try Stack([.rateLimit: "1"], locations: Gated.location("/staff/", group: "staff"))
        let (bob, stranger) = (try site.member("bob").app.http, site.client())
        func expectBoth(_ verdict: String, _ send: ([String: String]) throws -> HTTPResponse) throws -> String {
            let (json, page) = (try send([:]), try send(Gated.navigation))
            #expect(json.verdict == verdict && page.status == json.status)
            #expect(page.header("Content-Type") == "text/html; charset=utf-8", "\(verdict)")
            #expect(page.header("Cache-Control") == "no-store" && page.header("Content-Security-Policy") != nil)
            return page.text
        }
        var pages = [
            try expectBoth("401 not_signed_in") {
                try stranger.send("POST", "/staff/", headers: $0, body: Array("a=b".utf8))
            },
            try expectBoth("403 not_in_group") { try bob.get("/staff/", headers: $0) },
            try expectBoth("413 body_too_large") {
                try bob.send("POST", "/", headers: $0, body: Array(repeating: 32, count: 300_000))
            },
        ]
        site.killPool()
        pages.append(try expectBoth("503 unavailable") { try bob.get("/staff/", headers: $0) })
        #expect(try expectBoth("502 unavailable") { try stranger.get("/", headers: $0) } == pages.last)
        let flood = try (0..<60).map { _ in try stranger.get("/?operation=login", headers: Gated.navigation) }
        pages.append(try #require(flood.first { $0.status == 429 }).text)
        #expect(Set(pages).count == pages.count && pages.allSatisfy { $0.contains("<h1") })
    }
}

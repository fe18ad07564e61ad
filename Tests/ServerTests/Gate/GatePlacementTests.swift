import Harness
import LatchkeyWire
import Settings
import SoftwareAuthenticator
import Testing

/// The gate among the other things that a server block holds.
struct GatePlacementTests {
    @Test func deniesWhileThePoolIsDownWhateverErrorPageTheSiteHas() throws {
        let site = try Stack(
            locations: "error_page 500 502 503 504 =200 /sorry.html;" + Gated.location("/any/", group: "*"))
        try site.folder.write("www/sorry.html", "sorry")
        try site.folder.write("www/any/index.html", "secret")
        let alice = try site.member("alice").app
        #expect(try alice.http.get("/any/").text == "secret")

        site.killPool()
        let answer = try alice.http.get("/any/")
        #expect(answer.verdict == "503 unavailable")
        #expect(answer.header("Retry-After") == "1")
        try site.startPool()
        #expect(try alice.http.get("/any/").text == "secret")
    }

    @Test func deniesWhileTheDatabaseIsDown() throws {
        let server = try DatabaseServer()
        let site = try Stack(locations: Gated.location("/any/", group: "*"), database: server.makeDatabase())
        try site.folder.write("www/any/index.html", "secret")
        let alice = try site.member("alice").app
        #expect(try alice.http.get("/any/").text == "secret")
        server.kill()
        #expect(try alice.http.get("/any/").verdict == "503 unavailable")
    }

    @Test func letsALocationTightenAGateOnTheWholeServer() throws {
        let wholeServer = "set $latchkey_group *; include snippets/latchkey-gate.conf;"
        let site = try Stack(locations: wholeServer + Gated.location("/admin/", group: "admin"))
        try site.folder.write("www/page.html", "members")
        try site.folder.write("www/admin/index.html", "admins")
        #expect(try site.client().get("/page.html").status == 401)
        for open in ["/", "/latchkey/latchkey.js", "/.well-known/webauthn"] {
            #expect(try site.client().get(open).status == 200, "\(open)")
        }

        let (alice, bob) = (try site.member("alice", of: "admin").app, try site.member("bob").app)
        #expect(try bob.http.get("/page.html").text == "members")
        #expect(try bob.http.get("/admin/").status == 403)
        #expect(try alice.http.get("/admin/").text == "admins")
    }

    @Test func refusesToRunBelowAServerWideGroup() throws {
        let server = "server { listen unix:{folder}/wiki.sock; root www; set $latchkey_group *;"
        let site = try Stack(http: server + Gated.serverPart() + Gated.location("/", group: "admin") + "}")
        let wiki = HTTPClient(socket: site.folder.path + "/wiki.sock")
        wiki.cookies = try site.member("bob").app.http.cookies
        let answer = try wiki.get("/")
        #expect(answer.status == 500 && answer.text.contains("top of the server block"))
    }

    @Test func staysClosedInAServerBlockThatLacksLatchkeysPart() throws {
        // The app answers 200 on every path, and so would to the gate's check.
        let server = "server { listen unix:{folder}/wiki.sock; \(Gated.location("/", group: "*", Gated.passToEcho)) }"
        let site = try Stack(http: Gated.echoServer + server)
        let answer = try HTTPClient(socket: site.folder.path + "/wiki.sock").get("/")
        #expect(answer.status == 500 && answer.text.contains("gate-server"))
    }

    @Test func holdsThroughTryFilesAndARewriteThatStays() throws {
        let site = try Stack(
            locations: Gated.location("/pretty/", group: "staff", "try_files $uri /front.txt;")
                + Gated.location("/renamed/", group: "staff", "rewrite ^ /front.txt break;")
                + "location = /front.txt { internal; }")
        try site.folder.write("www/front.txt", "secret")
        let (alice, bob) = (try site.member("alice", of: "staff").app, try site.member("bob").app)
        for path in ["/pretty/url", "/renamed/url"] {
            #expect(try [site.client(), bob.http, alice.http].map { try $0.get(path).status } == [401, 403, 200])
        }
    }

    @Test func opensNoWayRoundTheSitesOwnRules() throws {
        let site = try Stack(locations: "if ($http_x_banned) { return 403; } location / { return 200 site; }")
        #expect(try site.client().get("/page", headers: ["X-Banned": "1"]).status == 403)
        #expect(try site.client().get("/.latchkey/page", headers: ["X-Banned": "1"]).status == 404)
    }

    @Test func doesNotCountAgainstTheRateLimit() throws {
        let site = try Stack([.rateLimit: "1"], locations: Gated.location("/any/", group: "*"))
        try site.folder.write("www/any/index.html", "secret")
        let alice = try site.member("alice").app
        #expect(try (0..<60).allSatisfy { _ in try alice.http.get("/any/").status == 200 })
        #expect(try alice.userID() != nil)
    }

    @Test func anInheritedAllowOpensNothing() throws {
        let site = try Stack(locations: Gated.location("/any/", group: "*"), http: "satisfy any; allow all;")
        #expect(try site.client().get("/any/").status == 401)
    }

    @Test func aNestedLocationThatOnlyInheritsTheGateAdmitsNobody() throws {
        let nested = "location /any/api/ { set $latchkey_group *; proxy_set_header X-App 1; \(Gated.passToEcho) }"
        let site = try Stack(
            locations: Gated.location("/any/", group: "*", "set $latchkey_max_age 300;" + nested),
            http: Gated.echoServer)
        let alice = try site.member("alice").app.http
        #expect(try alice.get("/any/api/", headers: Gated.forgedHeaders).verdict == "403 forged_header")
        #expect(
            try alice.get("/any/api/").verdict == "403 gate_closed" && site.poolLog.contains("Repeat the set lines"))
    }

    @Test func admitsNobodyOnAHostThatIsNoOrigin() throws {
        let block = "server { listen 127.0.0.1:{port}; server_name wiki.localhost;"
        let site = try Stack(http: block + Gated.serverPart() + Gated.location("/private/", group: "*") + "}")
        let wiki = HTTPClient(port: site.port, host: "wiki.localhost")
        wiki.cookies = try site.member("alice").app.http.cookies
        #expect(try wiki.get("/private/").verdict == "403 unregistered_host")
    }
}

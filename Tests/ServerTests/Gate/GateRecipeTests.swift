import Harness
import LatchkeyWire
import Settings
import Testing

/// The blocks of docs/guides/gate-an-app.md as they stand there, in front of an app that says what it was sent.
struct GateRecipeTests {
    private static let app: String = """
        server {
            listen unix:{folder}/app.sock;
            set $proof $http_authorization$http_latchkey_username;
            if ($proof = "") { return 401 "token wanted"; }
            return 200 "$request_method|$http_authorization|$http_latchkey_username|$http_latchkey_display_name|$http_latchkey_email|$http_latchkey_user_id";
        }
        """
    private static let page: String = "https://app.example.com"

    private static func recipe(_ marker: String) throws -> String {
        try #require(try DocumentationPage("guides/gate-an-app.md").blocks("nginx").first { $0.contains(marker) })
            .replacing("127.0.0.1:3000", with: "unix:{folder}/app.sock")
    }

    @Test func keepsAForgedNameOffAnAppsUngatedPaths() throws {
        let site = try Stack(locations: Self.recipe("/git/"), http: Self.app)
        let alice = try site.member("alice", of: "staff")
        try alice.app.succeed("updateUser", ["displayName": "Alice Ö'"])
        let seen = try alice.app.http.get("/git/team/plan", headers: Gated.forgeries).text
        #expect(seen.hasSuffix("|alice|\(PercentEncoding.encode("Alice Ö'"))||\(alice.id)"))

        let (git, path) = (site.client(), "/git/team/plan.git/git-receive-pack")
        let forged = Gated.forgeries.filter { $0.key != "Authorization" }
        #expect(try git.get(path, headers: forged).text == "token wanted")
        let token = forged.merging(["Authorization": "Basic token"]) { $1 }
        let push = try git.send("POST", path, headers: token, body: Array(repeating: 0, count: 2 << 20))
        #expect(push.text == "POST|Basic token||||")
        for gated in ["/git/team/plan", "/git/team/plan.git/../../admin"] {
            #expect(try git.get(gated, headers: token).verdict == "401 not_signed_in")
        }
    }

    @Test func answersPreflightsAndLetsNoRequestPastTheGate() throws {
        let list = "set $latchkey_cors 'https://a.example, https://b.example';"
        let site = try Stack(
            locations: Self.recipe("/reports/") + Gated.location("/list/", group: "*", list), http: Self.app)
        let (alice, bob) = (try site.member("alice", of: "staff").app.http, try site.member("bob").app.http)
        let asking = ["Access-Control-Request-Method": "PUT", "Access-Control-Request-Headers": "content-type"]
        func send(_ method: String, _ path: String = "/reports/7", from origin: String, by client: HTTPClient? = nil)
            throws -> HTTPResponse
        {
            try (client ?? site.client()).send(method, path, headers: asking.merging(["Origin": origin]) { $1 })
        }

        let preflight = try send("OPTIONS", from: Self.page)
        #expect(preflight.status == 204 && preflight.header("Access-Control-Allow-Methods") == "PUT")
        #expect(preflight.header("Access-Control-Allow-Headers") == "content-type")
        let refusals = try ["GET", "POST", "PUT", "DELETE", "PATCH"].map { try send($0, from: Self.page) }
        #expect(refusals.allSatisfy { $0.verdict == "401 not_signed_in" })
        let answers = try [alice, bob].map { try send("PUT", from: Self.page, by: $0) }
        #expect(answers.map(\.status) == [200, 403])
        for answer in [preflight] + refusals + answers {
            #expect(answer.headers(named: "Access-Control-Allow-Origin") == [Self.page])
            #expect(answer.header("Access-Control-Allow-Credentials") == "true")
        }
        #expect(try send("GET", from: site.origin).header("Access-Control-Allow-Origin") == site.origin)

        for origin in ["https://a.example", "https://b.example"] {
            #expect(try send("OPTIONS", "/list/", from: origin).status == 204)
        }
        for origin in ["https://a.exampl", "https://b.example.com", "null", "https://c|https://c", Self.page, ""] {
            let answer = try send("OPTIONS", "/list/", from: origin)
            #expect(answer.status == 401 && answer.header("Access-Control-Allow-Origin") == nil, "\(origin)")
        }
    }

    @Test func greetsWhoeverIsSignedInAndServesEveryoneElse() throws {
        let php = try PHPServer()
        let site = try Stack(locations: Self.recipe("welcome").replacing("/run/php/php8.2-fpm.sock", with: php.socket))
        try site.folder.write("www/welcome.php", DocumentationPage("guides/gate-an-app.md").blocks("php")[0])
        let alice = try site.member("alice").app
        try alice.succeed("updateUser", ["displayName": "Alice <Ö>"])
        #expect(try alice.http.get("/welcome.php").text.contains("Hello, Alice &lt;Ö&gt;."))
        #expect(try site.client().get("/welcome.php", headers: Gated.forgeries).text.contains("Sign in"))
        #expect(try site.client().post("/welcome.php", json: [:]).text.contains("Sign in"))
        site.killPool()
        #expect(try alice.http.get("/welcome.php", headers: Gated.forgeries).text.contains("Sign in"))
        withExtendedLifetime(php) {}
    }

    @Test func gatesASubdomainWithItsOwnCertificate() throws {
        let (folder, port) = (try TemporaryFolder(), try freePort())
        let tls = try TestCertificate(for: "wiki.example.com", in: folder)
        let server = try Self.recipe("wiki.example.com")
            .replacing("include snippets/latchkey-gate-server.conf;", with: Gated.gateServer())
            .replacing("listen 443", with: "listen 127.0.0.1:\(port)").replacing("listen [::]:443 ssl;", with: "")
            .replacing("/etc/letsencrypt/live/wiki.example.com/fullchain.pem", with: tls.certificate)
            .replacing("/etc/letsencrypt/live/wiki.example.com/privkey.pem", with: tls.key)
            .replacing("/var/log/nginx", with: folder.path)
        let site = try Stack(
            [.rpID: "example.com", .origins: "https://login.example.com", .cookieDomain: "example.com"],
            http: Self.app + server)
        let alice = try site.member("alice", of: "staff")
        let url = "https://wiki.example.com:\(port)/page"

        let redirect = try Gated.curl(url, port: port, trusting: tls, "-H", "Accept: text/html")
        #expect(redirect.contains("https://login.example.com/#return=\(PercentEncoding.encode(url))\r\n"))
        let cookie = try #require(alice.app.http.cookies.first { $0.key.hasSuffix("latchkey_gate") })
        let page = try Gated.curl(url, port: port, trusting: tls, "-b", "\(cookie.key)=\(cookie.value)")
        #expect(page.hasSuffix(alice.id) && page.contains("max-age=31536000") && page.contains("private"))
    }
}

import Harness
import LatchkeyWire
import Settings
import Testing

/// The manual's blocks as they stand there, in front of an app that says what it was sent.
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

    private static func recipe(_ marker: String, in page: String) throws -> String {
        try #require(try DocumentationPage(page).blocks("nginx").first { $0.contains(marker) })
            .replacing("127.0.0.1:3000", with: "unix:{folder}/app.sock")
    }

    @Test func opensOnePathOfAGatedHostAndNarrowsAnother() throws {
        let start =
            "server { include snippets/latchkey-gate-server.conf; listen 127.0.0.1:{port}; server_name wiki.test;"
        let site = try Stack(
            Stack.ownHost, http: Self.app + start + Self.recipe("/feed/", in: "guides/gate-an-app.md") + "}")
        try site.gate("wiki", at: "https://wiki.test")
        let alice = try site.member("alice", of: "staff")
        try alice.app.succeed("updateUser", ["displayName": "Alice Ö'"])
        let browser = GatedVisitor(on: site, signedIn: alice.app)
        #expect(try browser.open("https://wiki.test/admin/").answer.status == 403)
        try site.latchkey("users", "group", "alice", "add", "admins").checked()
        #expect(
            try browser.step("https://wiki.test/admin/").text
                == "GET||alice|\(PercentEncoding.encode("Alice Ö'"))||\(alice.id)")

        let reader = GatedVisitor(on: site).client(for: "https://wiki.test")
        #expect(try reader.get("/feed/", headers: Gated.forgedHeaders).text == "token wanted")
        let token = Gated.forgedHeaders.merging(["Authorization": "Basic token"]) { $1 }
        #expect(try reader.get("/feed/", headers: token).text == "GET|Basic token||||")
        #expect(try reader.get("/feed/../admin/", headers: ["Authorization": "Basic token"]).status == 401)
    }

    @Test func answersPreflightsAndLetsNoRequestPastTheGate() throws {
        let list = "set $latchkey_cors 'https://a.example, https://b.example';"
        let site = try Stack(
            locations: Self.recipe("/reports/", in: "reference/gate.md") + Gated.location("/list/", group: "*", list),
            http: Self.app)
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
        let guide = "guides/embed-in-a-site.md"
        let site = try Stack(
            locations: Self.recipe("welcome", in: guide).replacing("/run/php/php8.2-fpm.sock", with: php.socket))
        try site.folder.write("www/welcome.php", DocumentationPage(guide).blocks("php")[0])
        let alice = try site.member("alice").app
        try alice.succeed("updateUser", ["displayName": "Alice <Ö>"])
        #expect(try alice.http.get("/welcome.php").text.contains("Hello, Alice &lt;Ö&gt;."))
        #expect(try site.client().get("/welcome.php", headers: Gated.forgeries).text.contains("Sign in"))
        #expect(try site.client().post("/welcome.php", json: [:]).text.contains("Sign in"))
        site.killPool()
        #expect(try alice.http.get("/welcome.php", headers: Gated.forgedHeaders).text.contains("Sign in"))
        withExtendedLifetime(php) {}
    }

    @Test func gatesAPHPAppWithAFrontController() throws {
        let (folder, port, php) = (try TemporaryFolder(), try freePort(), try PHPServer())
        let tls = try TestCertificate(for: "wiki.example.com", in: folder)
        try folder.write(
            "index.php", #"<?php echo $_SERVER["REQUEST_URI"], "|", $_SERVER["REMOTE_USER"], "|", count($_COOKIE);"#)
        try folder.write(".env", "PASSWORD=1")
        let server = try Self.recipe("fastcgi_pass", in: "guides/gate-an-app.md")
            .replacing("listen 443 ssl;", with: "listen 127.0.0.1:\(port) ssl; listen 127.0.0.1:{port};")
            .replacing("/etc/letsencrypt/live/wiki.example.com/fullchain.pem", with: tls.certificate)
            .replacing("/etc/letsencrypt/live/wiki.example.com/privkey.pem", with: tls.key)
            .replacing("/var/www/wiki", with: folder.path).replacing("/run/php/php8.2-fpm.sock", with: php.socket)
        let site = try Stack(Stack.ownHost, http: server)
        try site.gate("wiki", at: "https://wiki.example.com")
        let alice = try site.member("alice", of: "staff")
        let browser = GatedVisitor(on: site, signedIn: alice.app)
        #expect(try browser.open("https://wiki.example.com/pretty/url?a").answer.text == "/pretty/url?a|\(alice.id)|0")
        #expect(try browser.step("https://wiki.example.com/.env").status == 403)
        for path in ["/index.php", "/pretty/url"] {
            #expect(
                try Gated.curl("https://wiki.example.com" + path, port: port, trusting: tls).contains("not_signed_in"))
        }
        withExtendedLifetime(php) {}
    }
}

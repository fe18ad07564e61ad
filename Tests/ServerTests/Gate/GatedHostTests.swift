import Harness
import LatchkeyWire
import Settings
import SoftwareAuthenticator
import Testing

/// Two apps on unrelated domains, each gated as a whole. nginx is reached over plain HTTP, as it is behind a tunnel.
struct GatedHostTests {
    private static let wiki: String = "https://wiki.one.test"
    private static let board: String = "https://board.two.test"
    private static let servers: String = """
        satisfy any; allow all;
        server {
            listen unix:{folder}/app.sock;
            underscores_in_headers on;
            return 200 "$uri|$http_latchkey_username|$http_cookie|$http_authorization";
        }
        server {
            \(start("wiki.one.test www.one.test"))
            location / { \(Gated.passToEcho) }
            location ~ \\.php$ { \(Gated.passToEcho) }
            location /old/ { rewrite ^ /index.php last; }
            location /own-headers/ { proxy_set_header X-App 1; \(Gated.passToEcho) }
            location ^~ /open/ { auth_request off; include snippets/latchkey-public.conf; \(Gated.passToEcho) }
            location ^~ /greeting/ { include snippets/latchkey-optional.conf; \(Gated.passToEcho) }
            location ^~ /ops/ { set $latchkey_group ops; \(Gated.passToEcho) }
            location ^~ /any/ { set $latchkey_group *; \(Gated.passToEcho) }
            location ^~ /vault/ { set $latchkey_max_age 300; \(Gated.passToEcho) }
            location ^~ /api/ { set $latchkey_cors https://page.one.test; \(Gated.passToEcho) }
        }
        server {
            \(start("board.two.test"))
            location / { proxy_set_header X-App 1; \(Gated.passToEcho) }
        }
        server {
            \(start("forgotten.test"))
            location / { \(Gated.passToEcho) }
            location /greeting/ { include snippets/latchkey-optional.conf; \(Gated.passToEcho) }
        }
        """

    private let site: Stack
    private let ada: App
    private let browser: GatedVisitor
    private let forwardAuth: String

    init() throws {
        let secret = "{folder}/secret"
        site = try Stack(Stack.ownHost.merging([.oidc: "true", .secretFile: secret]) { $1 }, http: Self.servers)
        try site.folder.write("secret", Base64.standard([UInt8](repeating: 7, count: 32)))
        forwardAuth = try #require(try site.gate("wiki", at: Self.wiki)["forwardAuth"]?.string)
        try site.gate("board", at: Self.board)
        ada = try site.member("ada@example.com", of: "staff").app
        browser = GatedVisitor(on: site, signedIn: ada)
    }

    private static func start(_ names: String) -> String {
        "include snippets/latchkey-gate-server.conf; listen 127.0.0.1:{port}; server_name \(names);"
    }

    private var wiki: HTTPClient { browser.client(for: Self.wiki) }
    private var stranger: HTTPClient { GatedVisitor(on: site).client(for: Self.wiki) }

    @Test func opensBothByRedirectsAloneAndClosesBothAtOnce() throws {
        for origin in [Self.wiki, Self.board] {
            let deepLink = origin + "/a%20b/c?x=%26+y&z=" + String(repeating: "%2F", count: 1300)
            let (url, answer) = try browser.open(deepLink)
            #expect(url == deepLink && answer.status == 200)
        }
        wiki.cookies["theme"] = "dark"
        wiki.cookies["_first"] = "1"
        let page = try wiki.get("/page", headers: ["Authorization": "Bearer the-apps-own"])
        #expect(page.text == "/page|ada@example.com|_first=1; theme=dark|Bearer the-apps-own")
        #expect(page.cacheControl == "no-cache, private")
        #expect(
            try ada.succeed("listApps")["apps"]?.array?.map { $0["url"]?.string } == [
                Self.board + "/", Self.wiki + "/",
            ])
        #expect(
            try site.sql("SELECT name, sessions FROM admin_gates ORDER BY name") == [["board", "1"], ["wiki", "1"]])
        #expect(try site.count("event WHERE action = 'app_sign_in' AND detail = 'wiki'") == 1)

        try ada.succeed("logout")
        #expect(try [wiki, browser.client(for: Self.board)].map { try $0.get("/").status } == [401, 401])
        #expect(try browser.open(Self.wiki + "/").url.hasPrefix(site.origin + "/#return="))
    }

    @Test func closesTheWholeHostAndLetsALocationOnlyNarrowIt() throws {
        for path in ["/", "/x.php", "/old/x", "/own-headers/", "/any/", "/open/../x", "/.latchkey/../x"] {
            #expect(try stranger.get(path).verdict == "401 not_signed_in", "\(path)")
        }
        let claim = ["Latchkey-Username": "ada", "Cookie": "__Host-latchkey_pass=x; a=b"]
        #expect(try stranger.get("/open/", headers: claim).text == "/open/||a=b|")
        #expect(try stranger.get("/greeting/").text == "/greeting/|||")

        try browser.open(Self.wiki + "/")
        #expect(try wiki.get("/greeting/").text == "/greeting/|ada@example.com||")
        #expect(try wiki.get("/ops/").verdict == "403 not_in_group")
        try site.latchkey("users", "group", "ada@example.com", "add", "ops").checked()
        #expect(try ["/ops/", "/vault/"].map { try wiki.get($0).status } == [200, 200])

        try site.sql("UPDATE usersession SET checked_at = checked_at - INTERVAL 301 SECOND")
        #expect(try ["/", "/vault/"].map { try wiki.get($0).status } == [200, 401])
        #expect(try browser.open(Self.wiki + "/vault/").url.hasSuffix("&confirm=1"))

        try site.latchkey("users", "group", "ada@example.com", "remove", "staff").checked()
        #expect(try ["/", "/ops/", "/any/"].map { try wiki.get($0).status } == [403, 403, 403])
        #expect(try wiki.get("/greeting/").text == "/greeting/|||")
        #expect(try browser.open(Self.board + "/").answer.text.contains("No access"))
    }

    @Test func anAppCanUseNothingThatItIsSent() throws {
        let openID = try OpenIDApp(on: site)
        let owner = App(site, .browser)
        let passkey = try owner.signUp("owner")
        for group in ["staff", "admin"] { try site.latchkey("users", "group", "owner", "add", group).checked() }
        try owner.signIn(with: passkey)
        try #require(try owner.call("adminReadRole").status == 200)

        for person in [ada, owner] {
            // This location keeps the cookies in the request, and the app could have read the code in its log.
            let visitor = GatedVisitor(on: site, signedIn: person)
            let callback = try visitor.callbackURL(for: Self.board + "/")
            let sent = try #require(try visitor.open(callback).answer.text.split(separator: "|").last)
            let loot = CookieHeader.parse(String(sent))
            try #require(loot.map(\.name).contains("__Host-latchkey_pass"))

            let thief = GatedVisitor(on: site)
            let names = loot.map(\.name) + ["__Host-latchkey_session", "latchkey_session", "latchkey_pass"]
            for value in loot.map(\.value) + [String(callback.split(separator: "=")[1])] {
                let cookies = Dictionary(uniqueKeysWithValues: names.map { ($0, value) })
                let (other, home) = (thief.client(for: Self.wiki), thief.client(for: site.origin))
                for headers in [[:], ["Authorization": "Bearer " + value]] {
                    (other.cookies, home.cookies) = (cookies, cookies)
                    #expect(try other.get("/", headers: headers).status == 401)
                    for operation in ["readUser", "verify", "createLink", "deleteUser", "adminListUsers"] {
                        let own = headers.merging(["Origin": site.origin]) { $1 }
                        #expect(try home.post("/?operation=\(operation)", json: [:], headers: own).status == 401)
                    }
                }
                #expect(try openID.authorize(home).location.hasPrefix(site.origin + "/#return="))
                #expect(try thief.open(Self.wiki + "/").url.hasPrefix(site.origin + "/#return="))
            }
            #expect(try person.userID() != nil)
        }
    }

    @Test func takesOnlyItsOwnCookieUnderItsOwnName() throws {
        try browser.open(Self.wiki + "/")
        let pass = try #require(wiki.cookies["__Host-latchkey_pass"])
        let token = App(site, .token)
        try token.signUp("cron")
        try site.latchkey("users", "group", "cron", "add", "staff").checked()
        let session = ada.http.cookies.map { "\($0)=\($1)" }.joined(separator: "; ")
        let others = [
            ["Cookie": "latchkey_pass=" + pass], ["Cookie": session], ["Authorization": "Bearer \(token.token ?? "")"],
        ]
        for headers in others { #expect(try stranger.get("/", headers: headers).status == 401) }

        try site.latchkey("apps", "update", "board", "--gate", "https://elsewhere.test").checked()
        try site.latchkey("apps", "update", "wiki", "--gate", Self.board).checked()
        let moved = browser.client(for: Self.board)
        moved.cookies = wiki.cookies
        #expect(try moved.get("/").status == 401)
        #expect(try browser.open(Self.board + "/").answer.status == 200)
        let id = try #require(try site.value("SELECT id FROM app WHERE name = 'wiki'"))
        try site.latchkey("apps", "remove", "wiki").checked()
        #expect(try moved.get("/").verdict == "403 unregistered_host")
        try site.latchkey("apps", "add", "new", "--client-id", id, "--gate", Self.board, "--group", "staff").checked()
        #expect(try moved.get("/").status == 401 && browser.open(Self.board + "/").answer.status == 200)
    }

    @Test func aCodeWorksOnceForAMinuteOnItsHostAndInItsBrowser() throws {
        func problem(_ url: String, in visitor: GatedVisitor) throws -> String {
            let answer = try visitor.step(url)
            #expect(answer.status == 400 && answer.header("Set-Cookie") == nil)
            return String(try #require(answer.text.firstMatch(of: /<h1>(.*)<\/h1>/)).1)
        }
        let expired = "That sign-in has expired"
        let used = try browser.callbackURL(for: Self.wiki + "/")
        #expect(try problem(used.replacing(Self.wiki, with: Self.board), in: browser) == expired)
        let cookie = try #require(try browser.step(used).header("Set-Cookie"))
        #expect(
            cookie.wholeMatch(of: /__Host-latchkey_pass=\S+; Path=\/; Max-Age=\d+; HttpOnly; SameSite=Lax; Secure/)
                != nil)
        for url in [used, Self.wiki + "/.latchkey/callback", Self.wiki + "/.latchkey/callback?code=%FF"] {
            #expect(try problem(url, in: browser) == expired)
        }

        let begin = Self.wiki + "/.latchkey/sign-in"
        let other = GatedVisitor(on: site)
        #expect(try problem(browser.callbackURL(for: begin), in: other) == "Cookies are needed")
        try other.open(Self.wiki + "/")
        #expect(try problem(browser.callbackURL(for: begin), in: other) == expired)
        let late = try browser.callbackURL(for: begin)
        try site.sql("UPDATE gatecode SET expires_at = expires_at - INTERVAL 60 SECOND")
        #expect(try problem(late, in: browser) == expired)

        let raced = try browser.callbackURL(for: begin)
        let statuses = try simultaneously(8) { [browser] _ in try browser.step(raced).status }
        #expect(statuses.filter { $0 == 302 } == [302])
        #expect(!(site.poolLog + site.nginxLog).contains(raced.suffix(40)))
    }

    @Test func manyTabsBeginAtOnceAndOpenCodesAreBounded() throws {
        // Each request has left before any answer has set a cookie.
        let starts = try (0..<12).map {
            try wiki.get("/tab\($0)", headers: Gated.navigation.merging(["Cookie": ""]) { $1 })
        }
        let callbacks = try simultaneously(12) { [browser] in try browser.step(starts[$0].location).location }
        var passes: Set<String?> = []
        for (index, callback) in callbacks.enumerated() {
            #expect(try browser.open(callback).answer.text == "/tab\(index)|ada@example.com||")
            passes.insert(wiki.cookies["__Host-latchkey_pass"])
        }
        #expect(try passes.count == 1 && site.count("gatepass") == 1)

        try site.sql(
            """
            INSERT INTO gatecode SELECT UNHEX(SHA2(seq, 256)), u.id, UNHEX(SHA2(1, 256)), '', '/', UTC_TIMESTAMP() + INTERVAL 1 MINUTE
            FROM user u, seq_1_to_200
            """)
        #expect(try browser.step(starts[0].location).status == 429)
        try site.sql("UPDATE gatecode SET expires_at = UTC_TIMESTAMP() - INTERVAL 1 SECOND")
        #expect(try browser.step(starts[0].location).status == 302 && site.count("gatecode") == 1)
    }

    @Test func signsInAndOutOnTheHostAndNeverLeavesIt() throws {
        let returns = [
            "/a?b=c": "/a?b=c", "//evil.test/": "//evil.test/", "https://evil.test/": "/", "@evil.test": "/",
            "/\r\nSet-Cookie: a=b": "/",
        ]
        for (asked, path) in returns {
            let callback = try browser.callbackURL(
                for: Self.wiki + "/.latchkey/sign-in?return=" + PercentEncoding.encode(asked))
            #expect(try browser.step(callback).location == Self.wiki + path)
        }
        #expect(try GatedVisitor(on: site, signedIn: ada).open("https://www.one.test/a?b").url == Self.wiki + "/a?b")
        #expect(try GatedVisitor(on: site, signedIn: ada).open(Self.wiki + ":8443/a").url == Self.wiki + ":8443/a")

        let kept = wiki.cookies
        #expect(try browser.open(Self.wiki + "/.latchkey/sign-out").url == site.origin + "/latchkey/sign-out")
        #expect(try wiki.cookies["__Host-latchkey_pass"] == nil && ada.userID() != nil)
        try browser.open(Self.wiki + "/")
        wiki.cookies = kept
        #expect(try wiki.get("/").status == 401)
    }

    @Test func refusesForgedHeadersAndOtherOrigins() throws {
        try browser.open(Self.wiki + "/")
        for name in ["Latchkey-Username", "LATCHKEY-groups", "latchkey-anything"] {
            for path in ["/", "/own-headers/", "/greeting/"] {
                #expect(try wiki.get(path, headers: [name: "root"]).verdict == "403 forged_header", "\(name) \(path)")
            }
        }
        let socket = ["Upgrade": "websocket", "Sec-WebSocket-Version": "13"]
        let cases: [(method: String, path: String, headers: [String: String], status: Int)] = [
            ("POST", "/", ["Origin": "https://evil.one.test"], 403), ("DELETE", "/", ["Origin": "null"], 403),
            ("POST", "/", ["Sec-Fetch-Site": "same-site"], 403), ("POST", "/", ["Origin": Self.board], 403),
            ("POST", "/", ["Origin": "https://page.one.test"], 403),
            ("GET", "/", socket.merging(["Origin": "https://evil.one.test"]) { $1 }, 403),
            ("GET", "/", socket.merging(["Origin": Self.wiki]) { $1 }, 200),
            ("GET", "/", ["Origin": "https://evil.one.test"], 200), ("POST", "/", [:], 200),
            ("POST", "/", ["Origin": "null", "Sec-Fetch-Site": "same-origin"], 200),
            ("POST", "/", ["Origin": site.origin], 200), ("POST", "/api/", ["Origin": "https://page.one.test"], 200),
        ]
        for (method, path, headers, status) in cases {
            let verdict = status == 200 ? "200" : "403 cross_origin"
            #expect(try wiki.send(method, path, headers: headers, body: []).verdict == verdict, "\(method) \(headers)")
        }
        #expect(try wiki.send("POST", "/greeting/", headers: ["Origin": Self.board], body: []).text == "/greeting/|||")
    }

    @Test func noOddSpellingOfAHeaderReachesAnOpenLocation() throws {
        // nginx reads what stands before Host by the rules of its default block.
        let request =
            "GET /open/ HTTP/1.1\r\nLatchkey_Username: root\r\nHost: wiki.one.test\r\nConnection: close\r\n\r\n"
        #expect(try stranger.send(raw: Array(request.utf8)).text == "/open/|||")
    }

    @Test func anUnregisteredHostAdmitsNobodyAndSaysSo() throws {
        try browser.open(Self.wiki + "/")
        let forgotten = browser.client(for: "https://forgotten.test")
        forgotten.cookies = wiki.cookies
        for path in ["/", "/greeting/", "/.latchkey/sign-in"] {
            let answer = try browser.step("https://forgotten.test" + path)
            #expect(answer.status == 403 && answer.text.contains("This host is not set up"), "\(path)")
        }
        #expect(site.poolLog.contains("forgotten.test") && site.poolLog.contains("latchkey apps add"))
    }

    @Test func answersOtherProxiesForTheAppThatTheirAddressNames() throws {
        try browser.open(Self.wiki + "/")
        try browser.open(Self.board + "/")
        let path = String(forwardAuth.dropFirst(site.origin.count))
        func ask(with client: HTTPClient, _ headers: [String: String] = [:], query: String = "") throws -> HTTPResponse
        {
            let proxy = site.client()
            proxy.cookies = client.cookies
            let usual = ["X-Forwarded-Method": "GET", "X-Forwarded-Host": "wiki.one.test", "X-Forwarded-Uri": "/page"]
            return try proxy.get(path + query, headers: usual.merging(headers) { $1 })
        }
        let admitted = try ask(with: wiki, query: "?operation=logout&group=x")
        let names = ["User-Id", "Username", "Display-Name", "Email", "Groups"]
        #expect(admitted.status == 204 && names.allSatisfy { admitted.header("Latchkey-" + $0) != nil })
        #expect(try ask(with: browser.client(for: Self.board), ["X-Forwarded-Host": "board.two.test"]).status == 401)
        #expect(try ask(with: ada.http).status == 401)
        for name in ["Latchkey_Username", "Latchkey.Username", "latchkey-user_id"] {
            #expect(try ask(with: wiki, [name: "root"]).verdict == "403 forged_header")
        }
        #expect(try ask(with: wiki, ["X-Forwarded-Uri": ""]).verdict == "403 gate_closed")
        #expect(try ask(with: wiki, ["X-Forwarded-Method": "", "Origin": Self.board]).verdict == "403 cross_origin")
        #expect(try ask(with: stranger, Gated.navigation).location.hasPrefix(site.origin + "/latchkey/gate?"))
    }
}

import Addresses
import Browser
import Foundation
import Harness
import LatchkeyWire
import Posix
import Settings
import SoftwareAuthenticator
import Testing

/// Real programs that have no passkey: git, a CalDAV client with Radicale, an OAuth library, and a bare Chromium.
@Suite(.serialized, .enabled(if: ProcessInfo.processInfo.environment["TEST_PROXIES"] != nil, "Run scripts/test gate"))
struct GateRealClientTests {
    private static let direct: [String: String] = ["NO_PROXY": "*", "no_proxy": "*", "GIT_TERMINAL_PROMPT": "0"]
    private static let calendarClient: String = """
        import sys, caldav
        url, token, summary = sys.argv[1:]
        me = caldav.DAVClient(url, username="whoever", password=token).principal()
        calendar = (me.calendars() or [me.make_calendar(name="Work")])[0]
        calendar.save_event("BEGIN:VCALENDAR\\nVERSION:2.0\\nPRODID:test\\nBEGIN:VEVENT\\nUID:%s\\nSUMMARY:%s\\n"
            "DTSTAMP:20300101T090000Z\\nDTSTART:20300101T090000Z\\nEND:VEVENT\\nEND:VCALENDAR\\n" % (summary, summary))
        print(me.url.path, len(list(calendar.objects_by_sync_token())))
        """
    private static let deviceClient: String = """
        import sys, time, requests
        from authlib.integrations.requests_client import OAuth2Session, OAuthError
        from authlib.jose import JsonWebKey, jwt
        about = requests.get(sys.argv[1] + "/.well-known/openid-configuration").json()
        client = OAuth2Session(sys.argv[2], token_endpoint_auth_method="none")
        begun = requests.post(about["device_authorization_endpoint"], {"client_id": sys.argv[2], "scope": "openid profile"}).json()
        print(begun["verification_uri_complete"], flush=True)
        while not client.token:
            try:
                client.fetch_token(about["token_endpoint"], grant_type="urn:ietf:params:oauth:grant-type:device_code",
                    device_code=begun["device_code"])
            except OAuthError as error:
                assert error.error == "authorization_pending", error
                time.sleep(begun["interval"])
        claims = jwt.decode(client.token["id_token"], JsonWebKey.import_key_set(requests.get(about["jwks_uri"]).json()))
        claims.validate()
        print(claims["preferred_username"], client.get(about["userinfo_endpoint"]).json()["name"])
        """

    private let folder: TemporaryFolder

    init() throws { folder = try TemporaryFolder() }

    private func start(_ command: [String], listeningOn port: Int) throws -> ChildProcess {
        let process = try ChildProcess(
            command, environment: Programs.environment(Self.direct.merging(["HOME": folder.path]) { $1 }),
            output: folder.path + "/\(port).log")
        let isUp = waitUntil(seconds: 60) { (try? StreamSocket(host: "127.0.0.1", port: port, timeout: 1)) != nil }
        try #require(isUp, "\(folder.read("\(port).log"))")
        return process
    }

    private func git(_ words: String...) throws -> Outcome {
        let options = ["-C", folder.path, "-c", "user.name=Test", "-c", "user.email=test@example.test"]
        return try Programs.run(
            ["git"] + options + words, environment: Self.direct.merging(["HOME": folder.path]) { $1 })
    }

    /// What a camera would read from the page.
    private func scan(_ browser: Browser) throws -> String {
        try browser.wait("a QR code") {
            try browser.run("return document.querySelector('.qr-code') !== null").bool == true
        }
        try browser.saveScreenshot(to: folder.path + "/page.png")
        return try Programs.run(["zbarimg", "-q", "--raw", "--nodbus", folder.path + "/page.png"]).checked().trimmed
    }

    private func inspect(_ browser: Browser, _ state: String) throws {
        #expect(try browser.problems() == [])
        #expect(try browser.text().firstMatch(of: /\b(?:device|tokens|common|describe)\.[a-z]\w+|\{/) == nil)
        guard let pictures = ProcessInfo.processInfo.environment["SCREENSHOTS"] else { return }
        try browser.saveScreenshot(to: "\(pictures)/\(state).png")
    }

    @Test(arguments: ["nginx", "caddy"]) func gitAndACalendarWorkUntilTheirTokensAreRevoked(behind proxy: String) throws
    {
        let (cgiPort, gitPort, calendarPort, caddyPort) = (
            try freePort(), try freePort(), try freePort(), try freePort()
        )
        let gated = [("git.localhost", gitPort), ("localhost", calendarPort)].map { host, port in
            """
            server {
                include snippets/latchkey-gate-server.conf; listen 127.0.0.1:{port}; server_name \(host);
                client_max_body_size 0;
                proxy_set_header X-Remote-User $latchkey_username;
                location / { proxy_pass http://127.0.0.1:\(port); }
            }
            """
        }
        let gitServer = """
            server {
                listen 127.0.0.1:\(gitPort); client_max_body_size 0;
                location / {
                    fastcgi_pass 127.0.0.1:\(cgiPort);
                    fastcgi_param SCRIPT_FILENAME /usr/lib/git-core/git-http-backend;
                    fastcgi_param GIT_PROJECT_ROOT \(folder.path); fastcgi_param GIT_HTTP_EXPORT_ALL 1;
                    fastcgi_param REQUEST_METHOD $request_method; fastcgi_param PATH_INFO $uri;
                    fastcgi_param QUERY_STRING $args; fastcgi_param REMOTE_USER $http_latchkey_username;
                    fastcgi_param CONTENT_TYPE $content_type; fastcgi_param CONTENT_LENGTH $content_length;
                }
            }
            """
        let site = try Stack(Stack.ownHost, http: gated.joined() + gitServer)
        let port = proxy == "caddy" ? caddyPort : site.port
        let ada = try site.member("ada", of: "staff").app
        var tokens: [String: (id: String, text: String)] = [:]
        var caddyfile = "{\nadmin off\nauto_https off\ndefault_bind 127.0.0.1\n}\n"
        for (name, host, upstream) in [("git", "git.localhost", gitPort), ("calendar", "localhost", calendarPort)] {
            try site.latchkey(
                "apps", "add", name, "--client-id", name, "--gate", "http://\(host)", "--group", "staff", "--tokens"
            ).checked()
            let made = try ada.succeed("createToken", ["clientId": name, "name": "laptop"])
            tokens[name] = (made["id"]?.string ?? "", made["token"]?.string ?? "")
            caddyfile += """
                http://\(host):\(caddyPort) {
                    forward_auth 127.0.0.1:\(site.port) {
                        uri /.latchkey/forward/\(name)
                        header_up Host login.example.test
                        copy_headers Latchkey-Username
                    }
                    reverse_proxy 127.0.0.1:\(upstream) {
                        header_up X-Remote-User {header.Latchkey-Username}
                    }
                }

                """
        }
        let caddy = (ProcessInfo.processInfo.environment["TEST_PROXIES"] ?? "") + "/caddy"
        let radicale = [
            "radicale", "--config", "", "--server-hosts", "127.0.0.1:\(calendarPort)", "--auth-type",
            "http_x_remote_user",
            "--storage-filesystem-folder", folder.path + "/calendars",
        ]
        var servers: [ChildProcess] = []
        defer { for server in servers { server.kill() } }
        servers.append(try start(["/usr/sbin/fcgiwrap", "-s", "tcp:127.0.0.1:\(cgiPort)"], listeningOn: cgiPort))
        servers.append(try start(radicale, listeningOn: calendarPort))
        servers.append(
            try start([caddy, "run", "--config", folder.write("Caddyfile", caddyfile)], listeningOn: caddyPort))

        let (forGit, forCalendar) = (try #require(tokens["git"]), try #require(tokens["calendar"]))
        let remote = { (token: String) in "http://me:\(token)@git.localhost:\(port)/plans.git" }
        try git("init", "--bare", "-b", "main", "plans.git").checked()
        #expect(try git("clone", remote(forCalendar.text), "wrong").errors.contains("Authentication failed"))
        try git("clone", remote(forGit.text), "one").checked()
        // Over git's buffer of 1 MiB, so that the push is sent in chunks.
        try Files.write((0..<3_000_000).map { _ in UInt8.random(in: 0...255) }, to: folder.path + "/one/large")
        try git("-C", "one", "add", ".").checked()
        try git("-C", "one", "commit", "-m", "Plant beans").checked()
        try git("-C", "one", "push", "origin", "HEAD:main").checked()
        try git("clone", remote(forGit.text), "two").checked()
        #expect(try git("-C", "two", "log").checked().contains("Plant beans"))
        try ada.succeed("revokeToken", ["id": forGit.id])
        #expect(try git("-C", "two", "fetch").errors.contains("Authentication failed"))

        func sync(_ summary: String) throws -> Outcome {
            let command = [
                "/usr/bin/python3", "-c", Self.calendarClient, "http://localhost:\(port)/", forCalendar.text, summary,
            ]
            return try Programs.run(command, environment: Self.direct)
        }
        #expect(try sync("sow").checked() == "/ada/ 1\n" && sync("reap").checked() == "/ada/ 2\n")
        try ada.succeed("revokeToken", ["id": forCalendar.id])
        #expect(try sync("rest").errors.contains("AuthorizationError"))
    }

    @Test func aPersonLetsInABrowserATelevisionAndAScript() throws {
        let servers = ["wiki", "board"].map {
            """
            server {
                include snippets/latchkey-gate-server.conf; listen 127.0.0.1:{port}; server_name \($0).localhost;
                location / { \(Gated.passToEcho) }
            }
            """
        }
        let page = #"<link rel="icon" href="data:,">Hello, $http_latchkey_username"#
        let echo = "server { listen unix:{folder}/app.sock; default_type text/html; return 200 '\(page)'; }"
        let settings = try Stack.providerSettings(in: folder).merging([.adminGroup: "admin"]) { $1 }
        let site = try Stack(settings, http: servers.joined() + echo)
        let (wiki, board) = ("http://wiki.localhost:\(site.port)", "http://board.localhost:\(site.port)")
        try site.latchkey("apps", "add", "Wiki", "--gate", wiki, "--group", "*", "--device", "--tokens").checked()
        try site.gate("Board", at: board, for: "*")

        let overIPv4 = ["--host-resolver-rules=MAP * 127.0.0.1"]
        let (phone, kiosk) = (try Browser(arguments: overIPv4), try Browser(arguments: overIPv4))
        let authenticator = try VirtualAuthenticator(in: phone)
        try phone.use(Browser.Screen.phone)
        try phone.open(site.origin)
        try phone.type("ada", into: "Username")
        try phone.press("Create account")
        try phone.wait(for: "Signed in as ada")
        try site.latchkey("users", "group", "ada", "add", "admin").checked()

        try kiosk.open(wiki + "/plans?page=2")
        try kiosk.wait(for: "Sign in from another device")
        try inspect(kiosk, "device-offer")
        try kiosk.press("Sign in from another device")
        try kiosk.wait(for: "Sign in to Wiki")
        try inspect(kiosk, "device-code")
        // The promotion has signed the phone out, so it signs in on the way.
        try phone.open(scan(kiosk))
        try phone.wait(for: "Let this device into Wiki?")
        let (question, code) = (try phone.text(), try #require(try kiosk.texts(".user-code").first))
        let address = try #require(try site.value("SELECT address FROM admin_device_codes"))
        for fact in [code, address, "Chrome on Linux", "as ada", "wiki.localhost"] {
            #expect(question.contains(fact))
        }
        try inspect(phone, "device-question")
        try phone.press("Approve with a passkey")
        try phone.wait(for: "The device is let in")
        try kiosk.wait(for: "Hello, ada")
        #expect(try kiosk.url() == wiki + "/plans?page=2")
        try kiosk.open(board)
        try kiosk.wait(for: "Sign in to continue to Board.")
        #expect(try !kiosk.text().contains("another device"))
        try kiosk.open(site.origin + "/account")
        try kiosk.wait("the sign-in page") { try kiosk.url().contains("#return=") }

        try phone.use(Browser.Screen.desktop)
        try phone.open(site.origin + "/account")
        try phone.wait(for: "Only for Wiki, approved from another device")
        try phone.type("nightly", into: "What it is for")
        try phone.press("Create token")
        try phone.wait(for: "Never used")
        let token = try #require(try phone.texts("#new-token .secret").first)
        let script = HTTPClient(port: site.port, host: "wiki.localhost")
        #expect(try script.get("/", headers: ["Authorization": "Bearer " + token]).text.hasSuffix("Hello, ada"))
        try phone.press("Link another device")
        #expect(try scan(phone) == phone.texts("#new-link .secret").first)
        try inspect(phone, "account-tokens")
        try phone.run("document.querySelector('#sessions .revoke:not([hidden])').click()")
        try phone.wait("the sign-in to end") { try !phone.text().contains("Only for Wiki") }
        try kiosk.open(wiki)
        try kiosk.wait(for: "Sign in to continue to Wiki.")

        try phone.open(site.origin + "/latchkey/admin?view=person&id=" + (site.value("SELECT id FROM user") ?? ""))
        try phone.wait(for: "Opens Wiki")
        try phone.run("document.querySelector('#tokens button').click()")
        try phone.wait(for: "The token no longer works.")
        #expect(try script.get("/", headers: ["Authorization": "Bearer " + token]).status == 401)

        let television = try OpenIDApp(on: site, isPublic: true, options: ["--device"])
        let client = try ChildProcess(
            ["/usr/bin/python3", "-c", Self.deviceClient, site.origin, television.id],
            environment: Programs.environment(Self.direct), output: folder.path + "/television")
        try #require(waitUntil(seconds: 30) { folder.read("television").hasSuffix("\n") })
        try phone.open(site.origin + "/latchkey/device")
        try phone.type(String(folder.read("television").trimmed.suffix(9)).lowercased(), into: "Code")
        try phone.press("Continue")
        try phone.wait(for: "A program that says it is python-requests")
        try phone.press("Approve with a passkey")
        #expect(client.wait(seconds: 30) == 0)
        #expect(folder.read("television").hasSuffix("\nada ada\n"), "\(folder.read("television"))")
        withExtendedLifetime(authenticator) {}
    }
}

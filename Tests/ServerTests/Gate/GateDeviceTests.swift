import Harness
import LatchkeyWire
import Posix
import Settings
import SoftwareAuthenticator
import Testing

/// Signing in from another device, at two apps that are gated and speak OpenID Connect too.
struct GateDeviceTests {
    private static let wiki: String = "https://wiki.one.test/"
    private static let board: String = "https://board.one.test/"
    private static let grantType: String = "urn:ietf:params:oauth:grant-type:device_code"
    private static let servers: String =
        #"server { listen unix:{folder}/app.sock; return 200 "Hello, $http_latchkey_username"; }"#
        + ["wiki", "board"].map {
            """
            server {
                include snippets/latchkey-gate-server.conf; listen 127.0.0.1:{port}; server_name \($0).one.test;
                access_log {folder}/access.log latchkey;
                location / { \(Gated.passToEcho) }
                location ^~ /vault/ { set $latchkey_max_age 4000000000; \(Gated.passToEcho) }
            }
            """
        }.joined()

    private let secrets: TemporaryFolder
    private let site: Stack
    private let app: OpenIDApp
    private let other: OpenIDApp
    private let ada: App
    private let passkey: Passkey

    init() throws {
        secrets = try TemporaryFolder()
        site = try Stack(Stack.ownHost.merging(Stack.providerSettings(in: secrets)) { $1 }, http: Self.servers)
        app = try OpenIDApp(on: site, group: "staff", options: ["--gate", "https://wiki.one.test", "--device"])
        other = try OpenIDApp(on: site, group: "staff", options: ["--gate", "https://board.one.test", "--device"])
        ada = App(site, .browser)
        passkey = try ada.signUp("ada")
        try site.latchkey("users", "group", "ada", "add", "staff", "admin").checked()
        try ada.signIn(with: passkey)
    }

    private func confirm() throws { try ada.succeed("confirm", ada.assertion(by: passkey, operation: "confirm")) }

    private func approve(_ code: String) throws {
        try confirm()
        try ada.succeed("approveDevice", ["code": code])
    }

    /// A browser with no passkey, and the code that it shows.
    private func ask() throws -> (kiosk: App, code: String) {
        let kiosk = App(site, .browser)
        return (kiosk, try kiosk.succeed("beginDeviceSignIn", ["clientId": app.id])["code"]?.string ?? "")
    }

    private func approvedBrowser() throws -> GatedVisitor {
        let (kiosk, code) = try ask()
        try approve(code)
        let browser = GatedVisitor(on: site, signedIn: kiosk)
        try #require(try browser.open(Self.wiki).answer.text == "Hello, ada")
        return browser
    }

    private func beginGrant() throws -> (secret: String, code: String) {
        let begun = try app.post("device", ["scope": "openid profile"]).json
        return (begun["device_code"]?.string ?? "", begun["user_code"]?.string ?? "")
    }

    private func poll(_ secret: String, as asker: OpenIDApp? = nil) throws -> HTTPResponse {
        try (asker ?? app).post("token", ["grant_type": Self.grantType, "device_code": secret])
    }

    @Test func anApprovalOpensOneAppOnceAndNothingElse() throws {
        let (kiosk, code) = try ask()
        let browser = GatedVisitor(on: site, signedIn: kiosk)
        func isSentToSignIn(_ url: String) throws -> Bool { try browser.open(url).url.hasPrefix(site.origin) }
        #expect(try isSentToSignIn(Self.wiki))
        let asked = try ada.succeed("readDeviceRequest", ["code": code.lowercased().replacing("-", with: " ")])
        #expect(asked["appName"]?.string == app.name && asked["address"]?.string == "127.0.0.1")
        #expect(try ada.call("approveDevice", ["code": code]).verdict == "403 fresh_check_required")
        let another = try ask().code
        try approve(code)
        #expect(try ada.call("approveDevice", ["code": another]).verdict == "403 fresh_check_required")
        #expect(try kiosk.succeed("pollDeviceSignIn", ["code": code]) == ["state": "approved"])
        #expect(try App(site, .browser).succeed("pollDeviceSignIn", ["code": code]) == ["state": "expired"])

        #expect(try isSentToSignIn(Self.board) && isSentToSignIn(Self.wiki + "vault/"))
        #expect(try other.authorize(kiosk.http).location.contains("#return="))
        #expect(try app.authorize(kiosk.http, ["max_age": "100000"]).location.contains("#return="))
        #expect(try kiosk.userID() == nil && kiosk.call("adminReadRole").status == 401)
        #expect(try poll(kiosk.http.cookies["__Host-latchkey_device"] ?? "none").oauthVerdict == "400 invalid_grant")

        #expect(try browser.open(Self.wiki).answer.text == "Hello, ada" && isSentToSignIn(Self.wiki + "vault/"))
        #expect(waitUntil(seconds: 20) { site.accessLog.contains("\"ada\" device\n") })
        let tokens = try app.signIn(kiosk.http)
        #expect(try GatedVisitor(on: site, signedIn: kiosk).open(Self.wiki).url.hasPrefix(site.origin))
        #expect(try app.authorize(kiosk.http).location.contains("#return="))

        let sessions = try ada.succeed("listSessions")["sessions"]?.array ?? []
        let listed = try #require(sessions.first { $0["onlyApp"]?.string == app.name })
        #expect(try app.userinfo(tokens.access).status == 200)
        try ada.succeed("revokeSession", ["id": listed["id"]])
        #expect(try isSentToSignIn(Self.wiki) && app.userinfo(tokens.access).status == 401)
    }

    @Test func noSecretMakesItASession() throws {
        _ = try approvedBrowser()
        try site.sql("UPDATE usersession SET device_term = (SELECT MAX(device_term) FROM app)")
        #expect(try ada.userID() == nil)
    }

    @Test func endsWithItsTimeItsOptionItsSignOutAndItsPasskey() throws {
        let endings: [(GatedVisitor) throws -> Void] = [
            { _ in try site.sql("UPDATE usersession SET created_at = created_at - INTERVAL 12 HOUR") },
            { _ in
                for flag in ["--no-device", "--device"] { try site.latchkey("apps", "update", app.id, flag).checked() }
                #expect(try site.count("usersession WHERE device_term IS NOT NULL") == 0)
            },
            { _ = try $0.step(Self.wiki + ".latchkey/sign-out") },
            { browser in
                let client = browser.client(for: site.origin)
                _ = try client.get(app.path("logout") + "?id_token_hint=" + app.signIn(client).id)
            },
        ]
        for end in endings {
            let browser = try approvedBrowser()
            try end(browser)
            #expect(try browser.open(Self.wiki).url.hasPrefix(site.origin))
            #expect(try ada.succeed("listSessions")["sessions"]?.array?.count == 1)
        }
        let browser = try approvedBrowser()
        try site.sql("DELETE FROM usercredential")
        #expect(try browser.open(Self.wiki).url.hasPrefix(site.origin))
    }

    @Test func guessesAndCodesAreBounded() throws {
        let code = try ask().code
        let eve = try site.member("eve").app
        #expect(try eve.call("approveDevice", ["code": code]).verdict == "403 not_in_group")
        let verdicts = try simultaneously(12) { _ in try eve.call("denyDevice", ["code": "BBBB-BBBB"]).verdict }
        #expect(verdicts.count { $0 == "404 unknown_code" } == 10)
        #expect(try eve.call("readDeviceRequest", ["code": code]).verdict == "429 too_many_guesses")
        #expect(try ada.call("readDeviceRequest", ["code": code]).status == 200)

        let kiosk = App(site, .browser)
        let codes = try (1..<100).map { _ in
            try kiosk.succeed("beginDeviceSignIn", ["clientId": app.id])["code"]?.string ?? ""
        }
        #expect(Set(codes.joined()) == Set("BCDFGHJKLMNPQRSTVWXZ-"))
        #expect(try kiosk.call("beginDeviceSignIn", ["clientId": app.id]).verdict == "429 rate_limited")
        #expect(try app.post("device", [:]).status == 200)

        try confirm()
        try site.sql("UPDATE usersession SET first_origin = NULL")
        #expect(try ada.call("approveDevice", ["code": code]).verdict == "403 admin_origin_required")
    }

    @Test func theDeviceGrantGivesTheAnswersOfRFC8628() throws {
        let (secret, code) = try beginGrant()
        #expect(try poll(secret).oauthVerdict == "400 authorization_pending")
        #expect(try poll(secret).oauthVerdict == "400 slow_down")
        try site.sql("UPDATE devicecode SET polled_at = polled_at - INTERVAL 6 SECOND")
        #expect(try poll(secret).oauthVerdict == "400 slow_down")
        try site.sql("UPDATE devicecode SET polled_at = polled_at - INTERVAL 15 SECOND")
        #expect(try poll(secret).oauthVerdict == "400 authorization_pending")
        #expect(try site.count("event WHERE action = 'app_sign_in'") == 0)

        try confirm()
        let bob = try site.member("bob", of: "staff").app
        let approvals = try simultaneously(2) { try [ada, bob][$0].call("approveDevice", ["code": code]).verdict }
        #expect(try approvals.sorted() == ["200", "404 unknown_code"] && site.count("admin_device_sessions") == 1)
        #expect(try poll(secret, as: other).oauthVerdict == "400 invalid_grant")
        let answers = try simultaneously(2) { _ in try poll(secret) }.sorted { $0.status < $1.status }
        #expect(answers.map(\.oauthVerdict) == ["200", "400 invalid_grant"])
        let tokens = try OpenIDApp.Tokens(answers[0])
        #expect(tokens.claims["preferred_username"]?.string == (approvals[0] == "200" ? "ada" : "bob"))
        #expect(try tokens.isSigned(byOneOf: app.keys()) && app.refresh(tokens.refresh).status == 200)
        try site.sql("UPDATE usersession SET created_at = created_at - INTERVAL 12 HOUR")
        #expect(try app.userinfo(tokens.access).status == 401 && app.refresh(tokens.refresh).status == 400)

        let (denied, late) = (try beginGrant(), try beginGrant())
        try ada.succeed("denyDevice", ["code": denied.code])
        #expect(try poll(denied.secret).oauthVerdict == "400 access_denied")
        try site.sql("UPDATE devicecode SET expires_at = UTC_TIMESTAMP(3)")
        #expect(try poll(late.secret).oauthVerdict == "400 expired_token")
        #expect(try ada.call("approveDevice", ["code": late.code]).verdict == "404 unknown_code")
    }

    @Test func withNeitherFlagNothingCanBeReached() throws {
        func discovery() throws -> String { try site.client().get("/.well-known/openid-configuration").text }
        let (secret, code) = try beginGrant()
        #expect(try discovery().contains(Self.grantType))
        #expect(try site.client().get("/latchkey/device").header("X-Frame-Options") == "DENY")
        try site.latchkey("apps", "update", app.id, "--no-device").checked()
        #expect(try app.post("device", [:]).oauthVerdict == "400 unauthorized_client")
        try site.latchkey("apps", "update", other.id, "--no-device").checked()

        #expect(try !discovery().contains("device"))
        for page in ["device", "device-code"] { #expect(try site.client().get("/latchkey/" + page).status == 404) }
        #expect(try app.post("device", [:]).status == 404 && poll(secret).oauthVerdict == "400 unauthorized_client")
        #expect(try ada.call("beginDeviceSignIn", ["clientId": app.id]).verdict == "403 device_not_allowed")
        #expect(try ada.call("approveDevice", ["code": code]).verdict == "403 device_not_allowed")
        #expect(try ada.call("createToken", ["clientId": app.id, "name": "x"]).verdict == "403 tokens_not_allowed")
        #expect(try ada.succeed("listTokens")["apps"] == .array([]))
    }
}

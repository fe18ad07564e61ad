import Harness
import LatchkeyWire
import NginxSite
import Posix
import Settings
import SoftwareAuthenticator
import Testing

/// Each installation that the last release's manual shows, upgraded by the changelog's steps.
@Suite(.enabled(if: PastRelease.areBuilt, "Run scripts/test releases")) final class HostUpgradeTests {
    /// Its own servers are stopped. It lends its port and its settings, so that `App` and `GatedVisitor` reach this site.
    private var lender: Stack?
    private let tree: NginxTree
    private let database: Database
    private var values: [String: String] = [:]
    private var servers: [ChildProcess] = []

    init() throws {
        (tree, database) = (try NginxTree(in: TemporaryFolder()), try DatabaseServer.shared().makeDatabase())
        try tree.write("conf.d/echo.conf", Gated.echoServer.replacing("{folder}", with: tree.root.path))
    }

    private var stack: Stack { get throws { try #require(lender) } }
    private var port: Int { lender?.port ?? 0 }

    private func origin(_ name: String) -> String { "http://\(name)acme.localhost:\(port)" }

    private func block(_ name: String, part: String) -> String {
        let location = Gated.location(
            "/private/", group: "staff", Gated.passToEcho.replacing("{folder}", with: tree.root.path))
        return """
            server {
                include snippets/latchkey-\(part).conf;
                listen 127.0.0.1:\(port); server_name \(name)acme.localhost;
                add_header Cache-Control $latchkey_private always;
                \(location)
            }
            """
    }

    private func prepare(firstHost name: String, _ settings: (HostUpgradeTests) -> [String: String]) throws {
        lender = try Stack([.rpID: "acme.localhost", .origins: "http://\(name)acme.localhost:{port}"])
        lender?.stopPool()
        lender?.nginx.kill()
        values = [
            "RP_ID": "acme.localhost", "ORIGINS": origin(name), "DATABASE": database.url, "SIGNUP": "open",
            "LISTEN": tree.root.path + "/pool.sock", "SITE_ROOT": tree.root.path + "/www", "WORKERS": "2",
        ].merging(settings(self)) { $1 }
        try run(PastRelease.last.program, "migrate").checked()
    }

    private func command(_ program: String, _ words: [String]) throws -> [String] {
        let text = values.map { "LATCHKEY_\($0)=\($1)\n" }.joined()
        return [program] + words + ["--config", try tree.root.write("latchkey.env", text)]
    }

    private func run(_ program: String, _ words: String...) throws -> Outcome {
        try Programs.run(command(program, words + (words.contains("--install") ? ["--nginx-dir", tree.path] : [])))
    }

    private func serve(with program: String) throws {
        for server in servers { server.stop() }
        servers = [
            try ChildProcess(command(program, ["serve"]), output: tree.root.path + "/pool.log"), try tree.start(),
        ]
        let isUp = waitUntil(seconds: 60) { (try? stack.client().get("/?operation=health").status) == 200 }
        try #require(isUp, "\(tree.root.read("pool.log"))")
    }

    private func signUpAda() throws -> (app: App, passkey: Passkey) {
        try serve(with: PastRelease.last.program)
        let ada = try App(stack, .browser)
        let passkey = try ada.signUp("ada")
        try run(PastRelease.last.program, "users", "group", "ada", "add", "staff").checked()
        return (ada, passkey)
    }

    /// Has the whole site installed, as `latchkey nginx --install` does but for the log's place.
    private func installSite() throws {
        let settings = try Settings(SettingValues(file: try command("", []).last, environment: [:]))
        // `writeSite` has moved the released text's folders, which counts as an edit.
        try tree.install(settings, overwritingEdits: true)
    }

    private func expectStop(for setting: String) throws {
        let stopped = try run(Programs.latchkey, "migrate")
        #expect(stopped.status == 2 && stopped.errors.contains(setting) && stopped.errors.contains("changelog.md"))
        values[setting] = nil
    }

    @Test func anEmbeddedSiteNeedsNothing() throws {
        try prepare(firstHost: "") { _ in [:] }
        try run(PastRelease.last.program, "nginx", "--install", "--part", "server").checked()
        try tree.write("sites-enabled/own", block("", part: "server"))
        let (ada, passkey) = try signUpAda()
        let page = try ada.http.get("/private/").text
        try #require(page.hasSuffix("|ada|staff"))

        try run(Programs.latchkey, "migrate").checked()
        try run(Programs.latchkey, "nginx", "--install").checked()
        try serve(with: Programs.latchkey)
        #expect(try ada.http.get("/private/").text == page)
        #expect(try App(stack).signIn(with: passkey).status == 200)
    }

    @Test func subdomainsOfACookieDomainBecomeGatedHosts() throws {
        try prepare(firstHost: "login.") { _ in ["COOKIE_DOMAIN": "acme.localhost"] }
        try run(PastRelease.last.program, "nginx", "--install", "--part", "gate-server").checked()
        try tree.writeSite(try run(PastRelease.last.program, "nginx").checked())
        try tree.write("conf.d/wiki.conf", block("wiki.", part: "gate-server"))
        let (ada, passkey) = try signUpAda()
        let browser = try GatedVisitor(on: stack, signedIn: ada)
        let wiki = browser.client(for: origin("wiki."))
        wiki.cookies = ada.http.cookies.filter { $0.key == "latchkey_gate" }
        let page = try wiki.get("/private/").text
        try #require(page.hasSuffix("|ada|staff"))

        try expectStop(for: "COOKIE_DOMAIN")
        try run(Programs.latchkey, "migrate").checked()
        try installSite()
        try serve(with: Programs.latchkey)
        #expect(try wiki.get("/private/").verdict == "403 unregistered_host")
        try run(Programs.latchkey, "apps", "add", "wiki", "--gate", origin("wiki."), "--group", "staff").checked()
        #expect(try wiki.get("/private/").status == 401)
        #expect(try browser.open(origin("wiki.") + "/private/").answer.text == page)
        #expect(try App(stack).signIn(with: passkey).status == 200)
    }

    @Test func anAdminOriginBecomesTheFirst() throws {
        try prepare(firstHost: "admin.") {
            [
                "ORIGINS": "\($0.origin("")),\($0.origin("admin."))", "ADMIN_ORIGIN": $0.origin("admin."),
                "ADMIN_GROUP": "admin",
            ]
        }
        try run(PastRelease.last.program, "nginx", "--install", "--part", "gate").checked()
        try tree.writeSite(try run(PastRelease.last.program, "nginx").checked())
        let echo = Gated.passToEcho.replacing("{folder}", with: tree.root.path)
        try tree.write("latchkey.d/private.conf", Gated.location("/private/", group: "staff", echo))
        let (ada, passkey) = try signUpAda()
        try run(PastRelease.last.program, "users", "group", "ada", "add", "admin", "--keep-passkeys").checked()
        let before = try App(stack)
        try before.signIn(with: passkey)
        try before.succeed("adminReadRole")

        try expectStop(for: "ADMIN_ORIGIN")
        values["ORIGINS"] = "\(origin("admin.")),\(origin(""))"
        try run(Programs.latchkey, "migrate").checked()
        try installSite()
        try serve(with: Programs.latchkey)
        #expect(try before.userID() != nil && before.call("adminReadRole").status == 403)
        try ada.signIn(with: passkey)
        #expect(try ada.call("adminReadRole").status == 200)
        let site = HTTPClient(port: port, host: "acme.localhost:\(port)")
        site.cookies = ada.http.cookies
        #expect(try site.get("/private/").text.hasSuffix("|ada|admin,staff"))
    }
}

import Harness
import LatchkeyWire
import Posix
import Settings
import SoftwareAuthenticator
import Testing

/// Personal tokens at three gated apps, of which `plain` takes none.
struct GateTokenTests {
    private static let servers: String =
        #"server { listen unix:{folder}/app.sock; return 200 "$http_latchkey_username|$http_authorization"; }"#
        + ["git", "calendar", "plain"].map {
            """
            server {
                include snippets/latchkey-gate-server.conf; listen 127.0.0.1:{port}; server_name \($0).one.test;
                access_log {folder}/access.log latchkey;
                location / { \(Gated.passToEcho) }
                location ^~ /open/ { auth_request off; include snippets/latchkey-public.conf; \(Gated.passToEcho) }
                location ^~ /ops/ { set $latchkey_group ops; \(Gated.passToEcho) }
                location ^~ /vault/ { set $latchkey_max_age 4000000000; \(Gated.passToEcho) }
            }
            """
        }.joined()

    private let secrets: TemporaryFolder
    private let site: Stack
    private let ada: App

    init() throws {
        secrets = try TemporaryFolder()
        site = try Stack(Stack.ownHost.merging(Stack.providerSettings(in: secrets)) { $1 }, http: Self.servers)
        for name in ["git", "calendar", "plain"] {
            let (origin, flag) = ("https://\(name).one.test", name == "plain" ? "--no-tokens" : "--tokens")
            try site.latchkey("apps", "add", name, "--client-id", name, "--gate", origin, "--group", "staff", flag)
                .checked()
        }
        ada = try site.member("ada", of: "staff").app
    }

    private func make(for app: String = "git") throws -> (id: String, token: String) {
        let made = try ada.succeed("createToken", ["clientId": app, "name": "laptop"])
        return (made["id"]?.string ?? "", made["token"]?.string ?? "")
    }

    private func mint(for user: String) throws -> String {
        try site.latchkey("tokens", "add", user, "--app", "git").checked().trimmed
    }

    private func basic(_ token: String, as name: String = "anyone") -> [String: String] {
        ["Authorization": "Basic " + Base64.standard(Array("\(name):\(token)".utf8))]
    }

    private func get(_ path: String = "/", at app: String = "git", _ headers: [String: String]) throws -> HTTPResponse {
        try HTTPClient(port: site.port, host: app + ".one.test").get(path, headers: headers)
    }

    @Test func opensItsOwnAppAndNothingElse() throws {
        let (id, token) = try make()
        let bearer = ["Authorization": "Bearer " + token]
        #expect(token.wholeMatch(of: /lkp_[A-Za-z0-9_-]{64}/) != nil)
        for headers in [bearer] + ["", "a", "a:b", "ab"].map({ basic(token + "\n", as: $0) }) {
            #expect(try get("/", headers).text == "ada|")
            #expect(try get("/open/", headers).text == "|")
            #expect(try get(at: "calendar", headers).status == 401 && get(at: "plain", headers).status == 401)
        }
        for misplaced in [basic("", as: token), ["Authorization": "token " + token]] {
            #expect(try get("/open/", misplaced).text == "|")
        }
        #expect(try get("/open/", basic("the app's own")).text.hasPrefix("|Basic "))
        #expect(try get("/ops/", bearer).status == 403 && get("/vault/", bearer).status == 401)
        #expect(try get("/", basic(token.dropLast(4) + "AAAA")).status == 401)
        #expect(
            waitUntil(seconds: 20) { site.accessLog.contains("\"ada\" token:\(id)\n") }
                && !site.accessLog.contains(token))

        let write = basic(token).merging(["Origin": "https://evil.test"]) { $1 }
        let forged = try HTTPClient(port: site.port, host: "git.one.test").post("/", json: [:], headers: write)
        #expect(forged.verdict == "403 cross_origin")

        // An operation gives the token's holder what it gives a stranger.
        let paths = try site.client().get("/latchkey/openapi.json").json["paths"]?.members ?? []
        #expect(paths.count > 40)
        for path in paths.map(\.name) where path.hasPrefix("/?") {
            let stranger = try site.client().post(path, json: [:]).status
            #expect(try site.client().post(path, json: [:], headers: bearer).status == stranger, "\(path)")
        }
        let openID = try OpenIDApp(on: site)
        let authorize = try site.client().get(openID.path("authorize") + "?" + openID.request(), headers: bearer)
        #expect(try authorize.location.contains("#return=") && openID.userinfo(token).status == 401)
    }

    @Test func onlyAProgramAtAnAppWithTokensIsAskedForAPassword() throws {
        func challenge(at app: String, _ headers: [String: String]) throws -> String {
            try get(at: app, headers).headers(named: "WWW-Authenticate").joined()
        }
        #expect(try challenge(at: "git", [:]).hasPrefix("Basic realm="))
        #expect(
            try challenge(at: "plain", [:]) == "Bearer" && challenge(at: "git", ["Sec-Fetch-Site": "none"]) == "Bearer")
        #expect(try get("/", Gated.navigation).status == 302)
        #expect(try ada.call("createToken", ["clientId": "plain", "name": "x"]).verdict == "403 tokens_not_allowed")
    }

    @Test func itsOwnerAndAdministratorsListAndRevokeIt() throws {
        for bad: JSON in [["name": " "], ["name": "x", "expiresIn": 0], ["name": "x", "expiresIn": 366 * 86_400]] {
            #expect(try ada.call("createToken", ["clientId": "git"] + bad).verdict == "400 invalid_argument")
        }
        let (first, second) = (try make(), try make(for: "calendar"))
        #expect(try site.value("SELECT DISTINCT DATEDIFF(expires_at, created_at) FROM admin_tokens") == "90")
        #expect(try get("/", basic(first.token)).status == 200)
        #expect(try waitUntil(seconds: 20) { try site.count("admin_tokens WHERE last_used_at IS NOT NULL") == 1 })
        let page = try ada.succeed("listTokens", ["limit": 1])
        let rest = try ada.succeed("listTokens", ["after": page["next"]])
        #expect(page["tokens"]?.array?.first?["id"]?.string == second.id && page["apps"]?.array?.count == 2)
        #expect(rest["tokens"]?.array?.first?["lastUsedAt"]?.string != nil && !rest.text.contains(first.token))

        let eve = try site.member("eve").app
        #expect(try eve.call("revokeToken", ["id": first.id]).verdict == "404 unknown_token")
        #expect(try eve.call("adminRevokeToken", ["id": first.id]).status == 403)
        #expect(try eve.call("createToken", ["clientId": "git", "name": "x"]).verdict == "403 not_in_group")
        try ada.succeed("revokeToken", ["id": first.id])
        #expect(try get("/", basic(first.token)).status == 401)

        let admin = App(site, .token)
        admin.token = try site.latchkey("keys", "add", "ops", "--role", "admin").checked().trimmed
        #expect(try admin.succeed("adminListTokens", ["userId": ada.userID()])["tokens"]?.array?.count == 1)
        try admin.succeed("adminRevokeToken", ["id": second.id])
        #expect(try get(at: "calendar", basic(second.token)).status == 401)
        #expect(try site.count("event WHERE action = 'revoke_token' AND refusal IS NULL") == 2)

        for _ in 0..<50 { _ = try make() }
        #expect(try ada.call("createToken", ["clientId": "git", "name": "x"]).verdict == "409 too_many_tokens")
        try site.sql("UPDATE usersession SET checked_at = checked_at - INTERVAL 1 HOUR")
        #expect(try ada.call("createToken", ["clientId": "git", "name": "x"]).verdict == "403 fresh_check_required")
    }

    @Test func whatEndsATokenEndsItForGood() throws {
        try site.latchkey("users", "add", "backup", "--group", "staff").checked()
        #expect(try site.latchkey("users", "add", "Backup").errors.contains("is taken"))
        let endings: [[[String]]] = [
            [["users", "disable", "backup"], ["users", "enable", "backup"]],
            [["users", "clean-start", "backup"]],
            [["users", "group", "backup", "add", "admin"]],
            [["users", "logout", "backup", "--revoke-codes"]],
            [["apps", "update", "git", "--no-tokens"], ["apps", "update", "git", "--tokens"]],
            [
                ["apps", "remove", "git"],
                [
                    "apps", "add", "git", "--client-id", "git", "--gate", "https://git.one.test", "--group", "staff",
                    "--tokens",
                ],
            ],
        ]
        for commands in endings {
            let token = try mint(for: "backup")
            #expect(try get("/", basic(token)).text == "backup|")
            for words in commands {
                try Programs.run([Programs.latchkey] + words + ["--config", site.configuration]).checked()
            }
            #expect(try get("/", basic(token)).status == 401, "\(commands)")
        }

        let token = try mint(for: "backup")
        try site.latchkey("users", "logout", "backup").checked()
        try site.latchkey("apps", "update", "git", "--name", "Code").checked()
        #expect(try get("/", basic(token)).status == 200)
        let listed = try #require(try site.latchkey("tokens", "list", "backup", "--json").printedJSON().array)
        #expect(listed.count == 1)
        try site.latchkey("users", "group", "backup", "remove", "staff").checked()
        #expect(try get("/", basic(token)).status == 403)
        try site.latchkey("tokens", "remove", listed.first?["id"]?.string ?? "").checked()
        #expect(try get("/", basic(token)).status == 401)

        let expiring = try make().token
        try site.sql("UPDATE personaltoken SET expires_at = UTC_TIMESTAMP(3)")
        #expect(try get("/", basic(expiring)).status == 401)
    }

    @Test func worksWhileEveryWriteIsRefused() throws {
        let token = try make().token
        try site.sql("CREATE TRIGGER no_writes BEFORE UPDATE ON personaltoken FOR EACH ROW SIGNAL SQLSTATE '45000'")
        let statuses = try simultaneously(12) { index in
            try get(at: index % 2 == 0 ? "git" : "calendar", basic(token)).status
        }
        #expect(statuses == (0..<12).map { $0 % 2 == 0 ? 200 : 401 })
        #expect(try site.count("personaltoken WHERE last_used_at IS NULL") == 1)
    }
}

import Harness
import NginxSite
import Posix
import Settings
import Testing

/// What `nginx --install` and the doctor make of the operator's own blocks.
struct LayoutAuditTests {
    private static let gate: String = "set $latchkey_group staff; include snippets/latchkey-gate.conf;"
    private static let app: String = "proxy_pass http://127.0.0.1:9;"
    private static let line: String = "add_header Cache-Control $latchkey_private always;"

    private let tree: NginxTree
    private let values: [Key: String]
    private let listen: String

    init() throws {
        let port = try freePort()
        tree = try NginxTree(in: TemporaryFolder())
        listen = "listen 127.0.0.1:\(port);"
        values = [
            .rpID: "localhost", .origins: "http://localhost:\(port)", .listen: tree.root.path + "/pool.sock",
            .database: "mariadb://x@localhost/x?socket=\(tree.root.path)/none", .siteRoot: tree.root.path + "/www",
        ]
        try tree.write("headers.conf", "add_header X-Frame-Options DENY;")
        try latchkey("nginx", "--install", "--part", "server", "--part", "gate-server").checked()
    }

    private func latchkey(_ words: String..., with overrides: [Key: String] = [:]) throws -> Outcome {
        let settings = try tree.root.write("latchkey.env", SettingsFile.text(values.merging(overrides) { $1 }))
        return try Programs.run([Programs.latchkey] + words + ["--config", settings, "--nginx-dir", tree.path])
    }

    private func write(_ lines: String, part: String = "server", above: String = "") throws {
        try tree.write(
            "sites-enabled/own",
            "server { \(above) include snippets/latchkey-\(part).conf; \(listen) server_name localhost; \(lines) }")
    }

    private func faults() throws -> [String] { try NginxFolder(tree.path).gateFaults.filter(\.isSevere).map(\.problem) }

    @Test func namesEachWayRoundAGatedLocation() throws {
        let (gate, app) = (Self.gate, Self.app)
        let ways = [
            "location ^~ /p/ { \(gate) rewrite ^ /index.php last; }": "rewrite ^ /index.php last",
            "location ^~ /p/ { \(gate) if ($arg_a) { return 200 secret; } }": "return 200 secret",
            "location ^~ /p/ { \(gate) return 302 /elsewhere; }": "return 302",
            "location /p/ { \(gate) } location ~ \\.php$ { \(app) }": "\"location ~ \\.php$\"",
            "location /p/ { \(gate) } location ~ \\.php$ { set $latchkey_group *; include snippets/latchkey-gate.conf; }":
                ".php$",
            "location ~ \\.php$ { \(app) } location ~ ^/p/ { \(gate) }": "\"location ~ \\.php$\"",
            "location ^~ /p/ { \(gate) } location /p/files/ { }": "\"location /p/files/\"",
            "location ^~ /p/ { \(gate) } location =/p/one { }": "\"location =/p/one\"",
            "location ^~ /p/ { set $latchkey_group staff; }": "is not gated",
            "location ^~ /p/ { set $latchkey_max_age 60; \(gate) location /p/a { \(gate) } }": "\"location /p/a\"",
            "location ^~ /p/ { \(gate) location /p/a { auth_request off; proxy_set_header A b; \(app) } }":
                "visitor's own Latchkey headers",
            "location / { satisfy any; allow all; location /p/ { \(gate) } }": "satisfy any",
            "location ^~ /p/ { \(gate) expires 1y; include headers.conf; }": "shared cache",
            "location ^~ /p/ { \(gate) \(Self.line) add_header Surrogate-Control max-age=9; }": "CDN",
        ]
        for (lines, words) in ways {
            try write(lines)
            #expect(try faults().count == 1 && faults()[0].contains(words), "\(lines)")
        }

        try write("location ^~ /p/ { \(gate) }", above: "if (!-e $request_filename) { rewrite ^ /index.php last; }")
        for outcome in [try latchkey("nginx", "--install"), try latchkey("doctor")] {
            #expect(outcome.status == 1 && (outcome.output + outcome.errors).contains("can answer in the gate's place"))
        }
    }

    @Test func namesEachWayRoundAGatedHost() throws {
        let ways = [
            "location = /key { return 200 secret; }": "return 200 secret",
            "location /admin/ { set $latchkey_group ops; } location ~ \\.php$ { \(Self.app) }": ".php$",
            "location ^~ /admin/ { set $latchkey_group ops; location ~ \\.php$ { \(Self.app) } }": ".php$",
            "location ^~ /admin/ { rewrite ^ /a break; set $latchkey_max_age 60; }": "rewrite ^ /a break",
            "location /feed { auth_request off; location /feed/ws { proxy_set_header A b; \(Self.app) } }":
                "visitor's own Latchkey headers",
            "location /a/ { set $latchkey_group ops; } location /a/b/ { set $latchkey_max_age 60; }":
                "\"location /a/b/\"",
            "location /a/ { set $latchkey_group ops; rewrite ^ /b last; }": "rewrite ^ /b last",
            "location / { proxy_hide_header Server; \(Self.app) }": "CDN",
        ]
        for (lines, words) in ways {
            try write(lines, part: "gate-server")
            #expect(try faults().count == 1 && faults()[0].contains(words), "\(lines)")
        }
        try tree.write("conf.d/wiki.conf", "server { server_name wiki.test; location / { \(Self.app) } }")
        #expect(try NginxFolder(tree.path).faults(ofGatedHost: "wiki.test").count == 1)
    }

    @Test func acceptsWhatIsSafeAndTheManualsExamples() throws {
        let gate = Self.gate
        let embedded = try DocumentationPage("guides/embed-in-a-site.md").blocks("nginx").dropFirst()
        let safe = [
            "location ^~ /p/ { \(gate) rewrite ^ /a break; } location ~ \\.php$ { \(Self.app) }",
            "location /p/ { \(gate) } location ~ ^/other/ { } location ~ /\\. { deny all; } location /pq { }",
            "location / { \(gate) } location /open/ { auth_request off; } location = /gone { return 410; }",
            "location ^~ /p/ { \(gate) satisfy any; allow 10.0.0.0/8; expires 1y; include headers.conf; \(Self.line) }",
            "location ^~ /p/ { \(gate) set $latchkey_cacheable on; expires 1y; include headers.conf; }",
            embedded.joined() + (try DocumentationPage("reference/gate.md").blocks("nginx")[1]),
        ]
        for lines in safe {
            try write(lines, above: "if ($host = www) { return 301 /; }")
            #expect(try faults() == [], "\(lines)")
        }
        let hosts = try DocumentationPage("guides/gate-an-app.md").blocks("nginx")
        let ordinary = """
            location / { rewrite ^/a /b last; \(Self.app) } location = /health { auth_request off; \(Self.app) }
            location = /.well-known/carddav { return 301 /dav/; } location = /favicon.ico { return 204; }
            """
        try write(hosts[0] + ordinary, part: "gate-server")
        try tree.write("conf.d/wiki.conf", hosts[1])
        #expect(try faults() == [])
    }

    @Test func leavesTheOperatorsExpiresAlone() throws {
        try tree.write("conf.d/a.conf", "expires 1h;")
        try write("root \(tree.root.path)/www; location ^~ /p/ { \(Self.gate) }")
        try tree.root.write("www/page.html", "public")
        try latchkey("nginx", "--install").checked()
        let nginx = try tree.start()
        defer { nginx.stop() }
        let port = try #require(Int(listen.split(separator: ":")[1].dropLast()))
        #expect(try HTTPClient(port: port).get("/page.html").cacheControl == "max-age=3600")
    }

    @Test func refusesOtherContentOnAHostThatMustBeLatchkeysOwn() throws {
        try write("location / { \(Self.app) }")
        try latchkey("nginx", "--install").checked()
        for setting in [[Key.adminGroup: "admin"], [.oidc: "true"]] {
            for outcome in [try latchkey("nginx", "--install", with: setting), try latchkey("doctor", with: setting)] {
                let text = outcome.output + outcome.errors
                #expect(
                    outcome.status == 1 && text.contains("serves more than Latchkey") && text.contains("Put it first"))
            }
        }

        try tree.write("sites-enabled/own", "")
        let own = try Settings(SettingValues(values.merging([.adminGroup: "admin"]) { $1 }))
        try tree.root.write("www/.well-known/webauthn", "{}")
        try tree.install(own, adding: [.site])
        for file in ["www/index.html", "etc/nginx/latchkey.d/wiki.conf"] {
            try tree.root.write(file, "location /wiki/ { }")
            let refusal = #expect(throws: Failure.self) { try tree.install(own) }
            #expect(refusal?.description.contains(file) == true)
        }
    }
}

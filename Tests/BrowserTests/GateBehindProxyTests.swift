import Browser
import Harness
import LatchkeyWire
import Settings
import Testing

extension InChromium {
    /// Apps on subdomains, behind a caching proxy in which TLS ends.
    struct GateBehindProxyTests {
        private static let domain: String = "team.example.test"

        private let site: Stack
        private let browser: Browser
        private let port: Int

        init() throws {
            let (folder, port) = (try TemporaryFolder(), try freePort())
            let tls = try TestCertificate(for: "*." + Self.domain, in: folder)
            let servers = """
                proxy_cache_path cache keys_zone=front:1m;
                server {
                    listen 127.0.0.1:\(port) ssl;
                    ssl_certificate \(tls.certificate);
                    ssl_certificate_key \(tls.key);
                    location / {
                        proxy_cache front;
                        proxy_cache_key $host$request_uri;
                        proxy_cache_valid 200 10m;
                        proxy_set_header Host $http_host;
                        proxy_pass http://127.0.0.1:{port};
                    }
                }
                server {
                    include snippets/latchkey-gate-server.conf;
                    listen 127.0.0.1:{port};
                    server_name wiki.\(Self.domain);
                    root www;
                    location = /open.html { auth_request off; }
                }
                server {
                    include snippets/latchkey-gate-server.conf;
                    listen 127.0.0.1:{port};
                    server_name api.\(Self.domain);
                    location /api/ {
                        set $latchkey_cors https://wiki.\(Self.domain):\(port);
                        add_header Access-Control-Allow-Origin $latchkey_cors_origin always;
                        add_header Access-Control-Allow-Credentials true always;
                        proxy_pass http://unix:{folder}/app.sock;
                    }
                }
                server {
                    listen unix:{folder}/app.sock;
                    return 200 "$request_method $http_latchkey_username $http_referer";
                }
                """
            site = try Stack(
                [.rpID: Self.domain, .origins: "https://login.\(Self.domain):\(port)"],
                http: servers)
            for name in ["wiki", "api"] {
                try site.latchkey(
                    "apps", "add", name, "--gate", "https://\(name).\(Self.domain):\(port)", "--group", "*"
                ).checked()
            }
            let head = #"<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">"#
            try site.folder.write("www/app/index.html", head + "The board")
            try site.folder.write("www/open.html", head + "Open to all")
            browser = try Browser(arguments: ["--host-resolver-rules=MAP *.test 127.0.0.1"], trusting: tls.authority)
            self.port = port
        }

        private func origin(_ name: String) -> String { "https://\(name).\(Self.domain):\(port)" }

        /// A request that needs a preflight, from the open page to the API.
        private func callAPI() throws -> String? {
            let script = """
                return fetch(arguments[0], { method: "PUT", credentials: "include", headers: { "X-App": "1" } })
                    .then(async (answer) => `${answer.status} ${await answer.text()}`, String)
                """
            return try browser.run(script, origin("api") + "/api/7").string
        }

        @Test func bringsAVisitorBackAndKeepsThemOutAfterSigningOut() throws {
            let device = try VirtualAuthenticator(in: browser)
            try browser.open(origin("wiki") + "/open.html")
            #expect(try callAPI()?.hasPrefix(#"401 {"error""#) == true)
            try browser.run(
                """
                document.cookie = `latchkey_pass=${"A".repeat(64)}; Domain=example.test; Path=/; Secure`;
                document.cookie = `theme=e${"\\u0301".repeat(100)}; Domain=example.test; Path=/`;
                """)

            let target = origin("wiki") + "/app/?a=%26#/board/7"
            try browser.open(target)
            try browser.type("alice", into: "Username")
            try browser.press("Create account")
            try browser.wait(for: "The board")
            #expect(try browser.url() == target)
            try browser.open(origin("api") + "/api/")
            try browser.open(target)
            #expect(try callAPI() == "200 PUT alice \(origin("wiki"))/")

            try device.setAnswering(false)
            try browser.open(origin("wiki") + "/.latchkey/sign-out")
            try browser.press("Sign out")
            try browser.wait(for: "You have signed out.")
            try browser.run("history.back()")
            try browser.wait(for: "Sign in to continue to wiki.")
        }
    }
}

import Foundation
import Harness
import LatchkeyWire
import Posix
import Settings
import Testing

/// The text that `latchkey nginx` prints, in an nginx of its own in front of a stack's pool.
struct PrintedSiteTests {
    private let folder: TemporaryFolder
    /// These stand for ports 80 and 443.
    private let plain: Int
    private let secure: Int

    init() throws {
        (folder, plain, secure) = (try TemporaryFolder(), try freePort(), try freePort())
    }

    /// Starts nginx, and expects that it has nothing to warn about.
    private func serve(_ site: Stack) throws -> ChildProcess {
        let text = try site.latchkey("nginx", environment: [Key.metricsListen.name: ""]).checked()
            .split(separator: "\n").filter { !$0.contains("listen [::]") }.joined(separator: "\n")
            .replacing("listen 80", with: "listen 127.0.0.1:\(plain)")
            .replacing("listen 443", with: "listen 127.0.0.1:\(secure)")
            .replacing("/etc/nginx/", with: site.folder.path + "/").replacing("/var/log/nginx", with: folder.path)
        let temporary = ["client_body", "fastcgi", "proxy", "scgi", "uwsgi"].map { "\($0)_temp_path \($0);" }.joined()
        // Another site is the default, so that a name that does not match is noticed.
        let other = "server { listen 127.0.0.1:\(plain) default_server; return 421; }"
        let configuration = try site.folder.write(
            "printed.conf",
            """
            daemon off; user \(NSUserName()); pid nginx.pid; error_log stderr warn; events {}
            http { \(temporary) access_log off; \(other)\n\(text)\n}
            """)
        let nginx = try ChildProcess(
            ["nginx", "-p", folder.path, "-c", configuration, "-e", "stderr"], output: folder.path + "/log")
        _ = waitUntil(seconds: 30) { Files.exists(folder.path + "/nginx.pid") || nginx.status != nil }
        try #require(folder.read("log").split(separator: "\n").filter { !$0.contains("\"user\" directive") } == [])
        return nginx
    }

    @Test func servesATunnelWithNoCertificateAndNobodyElse() throws {
        let site = try Stack(
            [.rpID: "example.test", .origins: "https://example.test", .trustedProxies: "127.0.0.1,10.0.0.0/8"],
            locations: Gated.location("/private/", group: "*") + "location = /address { return 200 $remote_addr; }")
        try site.folder.write("www/folder/index.html", "")
        let nginx = try serve(site)
        defer { nginx.kill() }
        let tunnel = HTTPClient(port: plain, host: "example.test")

        let redirect = try tunnel.get("/private/?a=1", headers: Gated.navigation)
        #expect(
            redirect.header("Location") == "https://example.test/#return="
                + PercentEncoding.encode("https://example.test/private/?a=1"))
        #expect(
            try tunnel.get("/address", headers: ["X-Forwarded-For": "192.0.2.66, 192.0.2.1, 10.0.0.9"]).text
                == "192.0.2.1")
        #expect(try tunnel.get("/folder").header("Location") == "/folder/")
        #expect(try tunnel.get("/").header("Strict-Transport-Security") != nil)
        #expect(try tunnel.get("/.well-known/passkey-endpoints").status == 404)

        let outsider = HTTPClient(port: plain, host: "example.test", from: "127.0.0.2")
        for path in ["/", "/?operation=login", "/private/", "/address"] {
            let answer = try outsider.get(path, headers: ["X-Forwarded-For": "10.0.0.9", "X-Forwarded-Proto": "https"])
            #expect(answer.status == 403 && answer.text.contains(Key.trustedProxies.name), "\(path)")
        }
    }

    @Test func servesALongNameRelatedOriginsAndAProxyBesideTLS() throws {
        let long = String(repeating: "a", count: 34) + ".example.test"
        let tls = try TestCertificate(for: "example.test", in: folder)
        let site = try Stack([
            .rpID: "example.test", .origins: "https://\(long),https://related.test", .basePath: "/auth/",
            .tlsCertificate: tls.certificate, .tlsKey: tls.key, .trustedProxies: "127.0.0.1", .rateLimit: "",
        ])
        let nginx = try serve(site)
        defer { nginx.kill() }
        let proxy = HTTPClient(port: plain, host: long)
        #expect(try proxy.get("/auth/?operation=health").status == 200)
        #expect(try proxy.get("/.well-known/webauthn", headers: ["Host": "example.test"]).text.contains("related.test"))
        let file = try Gated.curl("https://example.test/.well-known/webauthn", port: secure, trusting: tls)
        #expect(file.hasPrefix("HTTP/2 200") && file.contains("https://related.test"))

        let outsider = HTTPClient(port: plain, host: long, from: "127.0.0.2")
        #expect(try outsider.get("/auth/?a=1").header("Location") == "https://\(long)/auth/?a=1")
        try site.folder.write("www/.well-known/acme-challenge/token", "proof")
        #expect(try outsider.get("/.well-known/acme-challenge/token").text == "proof")
    }

    @Test func linksPasswordManagersToTheAccountPageWhenAsked() throws {
        let site = try Stack([.passkeyEndpoints: "true", .basePath: "/auth/"])
        let answer = try site.client().get("/.well-known/passkey-endpoints")
        #expect(answer.header("Content-Type") == "application/json")
        #expect(["enroll", "manage"].allSatisfy { answer.json[$0]?.string == site.origin + "/auth/account" })
    }

    @Test(arguments: [
        ("proxy.example", "no host name"), ("10.0.0.5/8", "10.0.0.0/8 for the whole range"), ("10.0.0.0/33", "a range"),
        ("10.0.0.1;include x", "a range"), ("[::1]", "brackets"), ("10.0.0.1/", "a range"),
    ])
    func namesWhatIsWrongWithAnAddress(text: String, advice: String) {
        let error = #expect(throws: SettingsError.self) {
            try Settings(SettingValues([.rpID: "a.test", .database: "mariadb://u@localhost/d", .trustedProxies: text]))
        }
        #expect(error?.description.contains(advice) == true)
    }
}

import Addresses
import Browser
import Foundation
import Harness
import LatchkeyWire
import NginxSite
import Posix
import Settings
import Testing

/// Chromium over HTTPS, Latchkey on a host of its own, and two apps on unrelated domains behind each kind of proxy.
@Suite(.serialized) struct GateProxyStoryTests {
    /// The folder with Caddy and Traefik. `scripts/test gate` installs them, DokuWiki and websocketd.
    private static let programs: String? = ProcessInfo.processInfo.environment["TEST_PROXIES"]
    private static let hosts: [String] = ["wiki.one.test", "board.two.test"]

    private let tree: NginxTree
    private let tls: TestCertificate
    private let site: Stack
    private let port: Int
    private let appPort: Int

    init() throws {
        (tree, port, appPort) = (try NginxTree(in: TemporaryFolder()), try freePort(), try freePort())
        tls = try TestCertificate(for: "localhost", and: Self.hosts, in: tree.root)
        // The other proxies must find Latchkey's host too, and only localhost needs no DNS.
        site = try Stack([
            .rpID: "localhost", .origins: "https://localhost:\(port)", .adminGroup: "admin",
            .tlsCertificate: tls.certificate, .tlsKey: tls.key, .metricsListen: "",
        ])
        let page = #"<!doctype html><link rel="icon" href="data:,">Hello, $http_latchkey_username, at $request_uri"#
        let app = """
            server {
                listen 127.0.0.1:\(appPort);
                default_type text/html;
                add_header Cache-Control "public, max-age=600";
                add_header CDN-Cache-Control max-age=600;
                return 200 '\(page)';
            }
            """
        try tree.write("conf.d/app.conf", app)
        try tree.install(site.settings, listen: [.tcp(host: "127.0.0.1", port: port)])
    }

    private func browser() throws -> Browser {
        try Browser(arguments: ["--host-resolver-rules=MAP * 127.0.0.1"], trusting: tls.authority)
    }

    private func serve(_ host: String, from upstream: Int) throws {
        let origin = try WebOrigin("https://\(host):\(port)")
        try site.gate(host, at: origin.description, for: "*")
        try tree.install(
            site.settings, app: AppBlock(origin: origin, upstream: Upstream("http://127.0.0.1:\(upstream)")))
    }

    /// The guide's recipe for each host, with this test's addresses in it.
    private func recipes(_ language: String, on proxyPort: Int) throws -> [String] {
        let recipe = try #require(try DocumentationPage("guides/gate-with-another-proxy.md").blocks(language).first)
        return try Self.hosts.map { host in
            let id = try #require(try site.gate(host, at: "https://\(host):\(proxyPort)", for: "*")["clientId"]?.string)
            return recipe.replacing("/etc/letsencrypt/live/wiki.example.com/fullchain.pem", with: tls.certificate)
                .replacing("/etc/letsencrypt/live/wiki.example.com/privkey.pem", with: tls.key)
                .replacing("wiki.example.com", with: host).replacing("CLIENT_ID", with: id)
                .replacing("login.example.com", with: "localhost:\(port)").replacing(":3000", with: ":\(appPort)")
        }
    }

    private func start(_ command: [String], listeningOn port: Int) throws -> ChildProcess {
        let variables = ["SSL_CERT_FILE": tls.authority, "HOME": tree.root.path, "NO_PROXY": "*", "no_proxy": "*"]
        let process = try ChildProcess(
            command, environment: Programs.environment(variables), output: tree.root.path + "/\(port).log")
        let isUp = waitUntil(seconds: 60) { (try? StreamSocket(host: "127.0.0.1", port: port, timeout: 1)) != nil }
        try #require(isUp, "\(tree.root.read("\(port).log"))")
        return process
    }

    private func story(onPort proxyPort: Int) throws {
        let nginx = try tree.start()
        defer { nginx.stop() }
        let origins = Self.hosts.map { "https://\($0):\(proxyPort)" }
        let isGated = waitUntil(seconds: 30) {
            (try? Gated.curl(origins[1], port: proxyPort, trusting: tls))?.contains("not_signed_in") == true
        }
        try #require(isGated, "\(tree.root.read("\(proxyPort).log")) \(tree.root.read("nginx.log"))")

        let browser = try browser()
        let device = try VirtualAuthenticator(in: browser)
        let path = "/a%20b/page?x=%26+y&z=1"
        try browser.open(origins[0] + path + "#/part/7")
        try browser.wait(for: "Sign in to continue to wiki.one.test.")
        try browser.type("ada", into: "Username")
        try browser.press("Create account")
        try browser.wait(for: "Hello, ada, at " + path)
        #expect(try browser.url() == origins[0] + path + "#/part/7")

        try device.setAnswering(false)
        try browser.open(origins[1] + path + "#two")
        #expect(try browser.text() == "Hello, ada, at " + path && browser.url() == origins[1] + path + "#two")
        let fetch = { (options: String) in
            try browser.run(
                """
                const answer = await fetch("/", \(options));
                return [answer.status, answer.headers.get("Cache-Control")?.includes("private"), answer.headers.has("CDN-Cache-Control")].join()
                """.wrappedAsAsync
            ).string
        }
        #expect(try fetch("{ method: 'POST', body: 'x'.repeat(5000) }") == "200,true,false")
        #expect(try fetch("{ headers: { 'Latchkey-Username': 'root' } }")?.hasPrefix("403") == true)
        let pass = "__Host-latchkey_pass=" + (try #require(try browser.cookies()["__Host-latchkey_pass"]))
        func curl(_ origin: String, _ header: String = "X-None: 1", method: String = "GET") throws -> String {
            try Gated.curl(origin, port: proxyPort, trusting: tls, "-b", pass, "-H", header, "-X", method)
        }
        #expect(try curl(origins[1]).contains("Hello, ada") && curl(origins[0]).contains("not_signed_in"))
        #expect(try curl(origins[1], "Origin: " + origins[0], method: "POST").contains("cross_origin"))
        #expect(try !curl(origins[1], "Latchkey_Username: root").contains("Hello, root"))

        try browser.open(origins[1] + "/.latchkey/callback?code=wrong")
        try browser.wait(for: "That sign-in has expired")
        try browser.open(origins[1] + "/.latchkey/sign-out")
        try browser.press("Sign out")
        try browser.wait(for: "You have signed out.")
        for origin in origins {
            try browser.open(origin + "/")
            #expect(try browser.url().hasPrefix(site.origin + "/#return="))
        }
    }

    @Test func behindTheBlocksThatLatchkeyWrites() throws {
        for host in Self.hosts { try serve(host, from: appPort) }
        #expect(try tree.install(site.settings) == [])
        let nginx = try tree.start()
        let misdirected = try Gated.curl(
            site.origin, port: port, trusting: tls, "--http1.1", "-H", "Host: " + Self.hosts[0])
        #expect(misdirected.hasPrefix("HTTP/1.1 421") && !tree.root.read("nginx.log").contains("optimal"))
        nginx.stop()
        try story(onPort: port)
    }

    @Test func behindAnotherNginx() throws {
        let (other, proxyPort) = (try NginxTree(in: TemporaryFolder()), try freePort())
        let blocks = try recipes("nginx", on: proxyPort).joined()
            .replacing("listen 443", with: "listen 127.0.0.1:\(proxyPort)")
            .replacing("/etc/ssl/certs/ca-certificates.crt", with: tls.authority)
        try other.write("conf.d/apps.conf", blocks)
        let proxy = try other.start()
        defer { proxy.stop() }
        try story(onPort: proxyPort)
    }

    @Test(.enabled(if: programs != nil, "Run scripts/test gate")) func behindCaddy() throws {
        let proxyPort = try freePort()
        let options = "{\nadmin off\nauto_https off\nhttps_port \(proxyPort)\ndefault_bind 127.0.0.1\n}\n"
        let blocks = try recipes("caddyfile", on: proxyPort).joined()
            .replacing(".test {", with: ".test:\(proxyPort) {\n\ttls \(tls.certificate) \(tls.key)")
        let file = try tree.root.write("Caddyfile", options + blocks)
        let caddy = try start([(Self.programs ?? "") + "/caddy", "run", "--config", file], listeningOn: proxyPort)
        defer { caddy.kill() }
        try story(onPort: proxyPort)
    }

    @Test(.enabled(if: programs != nil, "Run scripts/test gate")) func behindTraefik() throws {
        let proxyPort = try freePort()
        for (index, recipe) in try recipes("yaml", on: proxyPort).enumerated() {
            let named = recipe.replacing(/wiki(?!\.)|private(?=[:\]])/) { "\($0.0)\(index)" }
            try tree.root.write("traefik/\(index).yml", named)
        }
        try tree.root.write(
            "traefik/tls.yml", "tls: { certificates: [{ certFile: \(tls.certificate), keyFile: \(tls.key) }] }")
        let command = [
            (Self.programs ?? "") + "/traefik", "--entrypoints.web.address=127.0.0.1:\(proxyPort)",
            "--providers.file.directory=\(tree.root.path)/traefik", "--global.checknewversion=false",
            "--global.sendanonymoususage=false",
        ]
        let traefik = try start(command, listeningOn: proxyPort)
        defer { traefik.kill() }
        try story(onPort: proxyPort)
    }

    @Test(.enabled(if: programs != nil, "Run scripts/test gate")) func aWikiAndAWebSocketWorkBehindTheirBlocks() throws
    {
        let (wikiPort, socketPort, folder) = (try freePort(), try freePort(), tree.root.path)
        for name in "attic cache index locks log media media_attic media_meta meta pages tmp".split(separator: " ") {
            try Files.makeFolder("\(folder)/data/\(name)")
        }
        try tree.root.write(
            "conf/local.php",
            "<?php $conf['savedir'] = '\(folder)/data'; $conf['userewrite'] = 1; $conf['updatecheck'] = 0;")
        let router = try tree.root.write(
            "router.php",
            """
            <?php define('DOKU_CONF', '\(folder)/conf/');
            if ($_SERVER['REQUEST_URI'] === '/size') exit((string) strlen(file_get_contents('php://input')));
            $_SERVER['HTTPS'] = $_SERVER['HTTP_X_FORWARDED_PROTO'] === 'https' ? 'on' : 'off';
            return require '/usr/share/dokuwiki/index.php';
            """)
        let php = ["php", "-d", "post_max_size=0", "-S", "127.0.0.1:\(wikiPort)", "-t", "/usr/share/dokuwiki", router]
        let wiki = try start(php, listeningOn: wikiPort)
        let echo = try start(
            [
                "websocketd", "--address=127.0.0.1", "--port=\(socketPort)", "sh", "-c",
                "read a; echo $a $HTTP_LATCHKEY_USERNAME",
            ],
            listeningOn: socketPort)
        try serve(Self.hosts[0], from: wikiPort)
        try serve(Self.hosts[1], from: socketPort)
        let nginx = try tree.start()
        defer { for process in [nginx, wiki, echo] { process.kill() } }

        let browser = try browser()
        let device = try VirtualAuthenticator(in: browser)
        try browser.open("https://\(Self.hosts[0]):\(port)/plans:spring?do=edit")
        try browser.type("ada", into: "Username")
        try browser.press("Create account")
        try browser.wait(for: "Edit summary")
        try browser.run(
            ##"document.querySelector("#wiki__text").value = "**Plant** beans"; document.querySelector("#edbtn__save").click()"##
        )
        try browser.wait(for: "Plant beans")
        #expect(try browser.url().hasPrefix("https://\(Self.hosts[0]):\(port)/plans:spring"))
        let upload =
            #"return fetch("/size", { method: "PUT", body: new Uint8Array(40 << 20) }).then((answer) => answer.text())"#
        #expect(try browser.run(upload).string == "\(40 << 20)")

        let talk = """
            return new Promise((done) => {
                const socket = new WebSocket("wss://\(Self.hosts[1]):\(port)/");
                socket.onopen = () => socket.send("hello");
                socket.onmessage = (event) => done(event.data);
                socket.onerror = () => done("refused");
            })
            """
        #expect(try browser.run(talk).string == "refused")
        try browser.open("https://\(Self.hosts[1]):\(port)/")
        #expect(try browser.run(talk).string == "hello ada")
        withExtendedLifetime(device) {}
    }
}

extension String {
    fileprivate var wrappedAsAsync: String { "return (async () => { \(self) })()" }
}

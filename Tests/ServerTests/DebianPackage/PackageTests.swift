import Browser
import Foundation
import Harness
import LatchkeyWire
import Posix
import Settings
import Testing

private let packageFile: String? = ProcessInfo.processInfo.environment["TEST_PACKAGE"]

/// The Debian package, unpacked in a temporary folder and run with no Swift on the path.
@Suite(.serialized, .enabled(if: packageFile != nil, "scripts/test package builds the package and runs these"))
struct PackageTests {
    private static let host: String = "login.example.test"
    private static let bareEnvironment: [String: String] = ["PATH": "/usr/sbin:/usr/bin:/sbin:/bin"]

    private let root: TemporaryFolder
    private var binary: String { root.path + "/usr/bin/latchkey" }

    init() throws {
        root = try TemporaryFolder()
        try Programs.run(["dpkg-deb", "--extract", try #require(packageFile), root.path]).checked()
    }

    @Test func needsNoToolchain() throws {
        let libraries = try Programs.run(["ldd", binary]).checked()
        #expect(libraries.contains("libfcgi"))
        for unwanted in ["swift", "Foundation", "not found"] { #expect(!libraries.contains(unwanted)) }
        let depends = try Programs.run(["dpkg-deb", "--field", try #require(packageFile), "Depends"]).checked()
        for library in ["libfcgi", "libmariadb", "libssl"] { #expect(depends.contains(library)) }
    }

    @Test func holdsTheClientsForPHPAndTypeScript() throws {
        let script = #"require "Latchkey/Client.php"; echo class_exists("Latchkey\Client") ? "found" : "absent";"#
        let includePath = "include_path=\(root.path)/usr/share/php"
        #expect(try Programs.run(["php", "-d", includePath, "-r", script]).checked() == "found")
        #expect(root.read("usr/share/latchkey/latchkey.d.ts").contains("signInForTicket"))
    }

    @Test func hasUnitsThatSystemdAccepts() throws {
        let units = try ["latchkey.service", "latchkey.socket"].map { name in
            try root.write(
                name, root.read("usr/lib/systemd/system/" + name).replacing("/usr/bin/latchkey", with: binary))
        }
        let verdict = try Programs.run(["systemd-analyze", "verify"] + units)
        #expect(verdict.status == 0 && !verdict.errors.contains("latchkey"), "\(verdict.errors)")
        try Programs.run(["systemd-analyze", "security", "--offline=true", "--threshold=20", units[0]]).checked()
    }

    @Test func servesHTTPSToChromiumAndIsUpgradedWithoutDroppingARequest() throws {
        let port = try freePort()
        let origin = "https://\(Self.host):\(port)"
        let tls = try TestCertificate(for: Self.host, in: root)
        try configure(origin: origin, tls: tls)
        let servers = [try startPool(), try startNginx(port: port)]
        defer { for server in servers { server.kill() } }
        try latchkey("doctor", origin, "--ca", tls.authority, "--connect-to", "127.0.0.1:\(port)")

        let browser = try Browser(
            arguments: ["--host-resolver-rules=MAP \(Self.host) 127.0.0.1"], trusting: tls.authority)
        _ = try VirtualAuthenticator(in: browser)
        try browser.open(origin + "/private/")
        try browser.type("alice", into: "Username")
        try browser.press("Create account")
        try browser.wait(for: "Behind the gate")
        #expect(try browser.run("return performance.getEntriesByType('navigation')[0].nextHopProtocol").string == "h2")
        try browser.open(origin)
        try browser.press("Sign out")
        try browser.wait(for: "You have signed out.")
        try browser.press("Sign in")
        try browser.wait(for: "Signed in as alice")

        try browser.run(
            """
            window.statuses = [];
            const ask = async () => statuses.push((await fetch("/?operation=readUser", { method: "POST" })).status);
            for (let i = 0; i < 4; i++) (async () => { for (;;) await ask(); })();
            """)
        try upgrade()
        let sofar = try browser.run("return statuses.length").integer ?? 0
        try browser.wait("more answers") { try browser.run("return statuses.length").integer ?? 0 > sofar + 20 }
        #expect(try browser.run("return [...new Set(statuses)].join()").string == "200")
        let hsts = try browser.run(
            "return fetch('/').then((answer) => answer.headers.get('Strict-Transport-Security'))")
        #expect(hsts.string?.hasPrefix("max-age=") == true)
    }

    @discardableResult
    private func latchkey(_ words: String..., environment: [String: String] = [:]) throws -> String {
        let command = [binary] + words + ["--config", root.path + "/etc/latchkey/latchkey.env"]
        return try Programs.run(command, environment: Self.bareEnvironment.merging(environment) { $1 }).checked()
    }

    /// As the manual says: an administrator migrates, and the pool's own account only reads and writes rows.
    private func configure(origin: String, tls: TestCertificate) throws {
        let database = try DatabaseServer.shared().makeDatabase()
        try database.sql(
            "CREATE USER packaged@localhost IDENTIFIED BY 'x'; GRANT SELECT, INSERT, UPDATE, DELETE ON * TO packaged@localhost"
        )
        let values: [Key: String] = [
            .rpID: Self.host, .origins: origin, .tlsCertificate: tls.certificate, .tlsKey: tls.key, .rateLimit: "0",
            .signup: "open",
            .database: "mariadb://packaged:x@localhost/\(database.name)?socket=\(database.server.socket)",
            .listen: root.path + "/pool.sock", .siteRoot: root.path + "/var/www/latchkey",
        ]
        try root.write(
            "etc/latchkey/latchkey.env", root.read("usr/share/latchkey/latchkey.env") + SettingsFile.text(values))
        try latchkey("migrate", environment: [Key.database.name: database.url])
    }

    /// Holds the socket and starts the pool again whenever it ends, as systemd does.
    private func startPool() throws -> ChildProcess {
        let serve = "echo $$ >pool.pid; LISTEN_PID=$$ exec usr/bin/latchkey serve --config etc/latchkey/latchkey.env"
        let holder = try ChildProcess(
            ["systemd-socket-activate", "--listen", root.path + "/pool.sock", "sh", "-c"]
                + ["cd \(root.path); while sh -c '\(serve)'; do :; done"],
            environment: Self.bareEnvironment, output: root.path + "/pool.log")
        try #require(waitUntil(seconds: 30) { chmod(root.path + "/pool.sock", 0o660) == 0 })
        return holder
    }

    private func startNginx(port: Int) throws -> ChildProcess {
        let tree = try NginxTree(in: root)
        try tree.writeSite(try latchkey("nginx", "--listen", "127.0.0.1:\(port)"))
        try tree.write("snippets/latchkey-gate.conf", try latchkey("nginx", "--part", "gate"))
        try tree.write("latchkey.d/private.conf", Gated.location("/private/", group: "*"))
        try root.write("var/www/latchkey/private/index.html", "Behind the gate")
        return try tree.start()
    }

    /// Replaces the program as dpkg does, and restarts the pool.
    private func upgrade() throws {
        try FileManager.default.copyItem(atPath: binary, toPath: binary + ".dpkg-new")
        rename(binary + ".dpkg-new", binary)
        kill(try #require(pid_t(root.read("pool.pid").dropLast())), SIGTERM)
        let hasRestarted = waitUntil(seconds: 60) { root.read("pool.log").ranges(of: "Serving.").count == 2 }
        try #require(hasRestarted, "\(root.read("pool.log"))")
    }
}

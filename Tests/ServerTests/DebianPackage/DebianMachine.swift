import Foundation
import Harness
import LatchkeyWire
import Posix
import Testing

/// The suites that boot a machine, which take turns.
@Suite(
    .serialized, .enabled(if: DebianMachine.Release.trixie.system != nil, "scripts/test package runs these, as root"))
enum OnDebian {}

/// A freshly booted Debian with nginx, MariaDB and certbot, whose only network is its own loopback.
/// It sees the package at /shared, and trusts a certificate for `host` that lies there too.
final class DebianMachine {
    enum Release: Int, CaseIterable {
        case bookworm = 12
        case trixie = 13

        /// The folder that scripts/lib/build-debian made.
        var system: String? { ProcessInfo.processInfo.environment["TEST_DEBIAN_\(rawValue)"] }
    }

    static let host: String = "login.example.test"
    static let origin: String = "https://" + host

    let shared: TemporaryFolder
    private let boot: ChildProcess
    private let systemd: pid_t

    init(_ release: Release = .trixie) throws {
        let shared = try TemporaryFolder()
        chmod(shared.path, 0o755)
        let boot = try ChildProcess(
            [Programs.checkout + "/scripts/lib/boot-debian", try #require(release.system), shared.path],
            output: shared.path + "/boot.log")
        var found: pid_t?
        _ = waitUntil(seconds: 120) {
            found = Self.descendants(of: boot.pid).first {
                Files.exists("/proc/\($0)/root/run/systemd/private") && Self.name(of: $0) == "systemd"
            }
            return found != nil || boot.status != nil
        }
        systemd = try #require(found, "\(shared.read("boot.log"))")
        self.shared = shared
        self.boot = boot

        let package = try #require(ProcessInfo.processInfo.environment["TEST_PACKAGE"])
        try FileManager.default.copyItem(atPath: package, toPath: shared.path + "/latchkey_NEW.deb")
        _ = try TestCertificate(for: Self.host, and: ["localhost"], in: shared)
        try run(
            """
            systemctl start nginx mariadb
            echo '127.0.0.1 localhost \(Self.host) wiki.example.test other.test' >/etc/hosts
            cp \(Self.host)-ca.pem /usr/local/share/ca-certificates/test.crt
            update-ca-certificates
            echo 'server = https://localhost:14000/dir' >>/etc/letsencrypt/cli.ini
            """)
    }

    deinit {
        kill(systemd, SIGKILL)
        boot.wait(seconds: 60)
    }

    /// Runs shell lines as root in /shared, up to the first that fails. Nobody answers a question.
    func attempt(_ script: String) throws -> Outcome {
        try enter(["bash", "-e", "-o", "pipefail", "-c", "cd /shared\n" + script])
    }

    @discardableResult
    func run(_ script: String) throws -> String {
        try attempt(script).checked()
    }

    /// A browser with no cookies.
    func visitor() -> CurlVisitor {
        CurlVisitor(origin: Self.origin, folder: "/root") { try self.enter(["curl"] + $0).checked() }
    }

    /// Starts a new certificate authority for certbot, which checks a host at `port`, and trusts what it signs.
    func startPebble(checkingPort port: Int = 80) throws {
        let settings: JSON = [
            "listenAddress": "127.0.0.1:14000", "managementListenAddress": "127.0.0.1:15000", "httpPort": port,
            "tlsPort": 443, "certificate": "/shared/\(Self.host).pem", "privateKey": "/shared/\(Self.host).key",
        ]
        try shared.write("pebble.json", (["pebble": settings] as JSON).text)
        try run(
            """
            systemctl stop pebble 2>/dev/null || true
            rm -rf /etc/letsencrypt/accounts
            systemd-run --collect --unit pebble -E PEBBLE_VA_NOSLEEP=1 -E PEBBLE_WFE_NONCEREJECT=0 \
            pebble -config /shared/pebble.json
            curl -sS --retry 30 --retry-delay 1 --retry-connrefused https://localhost:15000/roots/0 \
            >>/etc/ssl/certs/ca-certificates.crt
            """)
    }

    /// Does to Latchkey and nginx what a reboot does: each starts again from the files on the disk.
    func restartServices() throws {
        try run(
            """
            systemctl stop latchkey.socket latchkey.service nginx
            systemctl daemon-reload
            systemctl reset-failed
            systemctl start sockets.target multi-user.target
            """)
    }

    /// The blocks of commands in one section of a guide.
    static func commands(in guide: String, under heading: String) throws -> [String] {
        let sections = try DocumentationPage("guides/\(guide).md").text.split(separator: "\n## ")
        let section = try #require(sections.first { $0.hasPrefix(heading + "\n") }, "\(heading)")
        return section.matches(of: /(?s)```sh\n(.*?)```/).map {
            String($0.1.replacing("example.com", with: "example.test"))
        }
    }

    private func enter(_ command: [String]) throws -> Outcome {
        let enter = ["nsenter", "--all", "--target", "\(systemd)", "env", "-i", "PATH=/usr/sbin:/usr/bin"]
        return try Programs.run(enter + command, seconds: 300)
    }

    private static func descendants(of pid: pid_t) -> [pid_t] {
        let list = (try? Files.read("/proc/\(pid)/task/\(pid)/children", limit: 1 << 16)) ?? []
        let children = String(decoding: list, as: UTF8.self).split(separator: " ").compactMap { pid_t($0) }
        return children + children.flatMap(descendants)
    }

    private static func name(of pid: pid_t) -> String {
        String(decoding: (try? Files.read("/proc/\(pid)/comm", limit: 64)) ?? [], as: UTF8.self).trimmed
    }
}

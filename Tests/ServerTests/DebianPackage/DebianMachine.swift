import Foundation
import Harness
import LatchkeyWire
import Posix
import SoftwareAuthenticator
import Testing

/// A freshly booted Debian 13 with nginx and MariaDB, whose only network is its own loopback.
/// It has a trusted certificate for `example.test` where certbot would put one.
final class DebianMachine {
    /// The folder that scripts/lib/build-debian made.
    static let system: String? = ProcessInfo.processInfo.environment["TEST_DEBIAN"]
    static let host: String = "example.test"
    static let origin: String = "https://" + host

    /// The machine sees this at /shared.
    let shared: TemporaryFolder
    private let boot: ChildProcess
    private let systemd: pid_t

    init() throws {
        let shared = try TemporaryFolder()
        chmod(shared.path, 0o755)
        let boot = try ChildProcess(
            [Programs.checkout + "/scripts/lib/boot-debian", try #require(Self.system), shared.path],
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

        _ = try TestCertificate(for: Self.host, in: shared)
        try run(
            """
            systemctl start nginx mariadb
            echo '127.0.0.1 localhost \(Self.host) other.test' >/etc/hosts
            cp /shared/\(Self.host)-ca.pem /usr/local/share/ca-certificates/test.crt
            update-ca-certificates
            install -Dm 644 /shared/\(Self.host).pem /etc/letsencrypt/live/\(Self.host)/fullchain.pem
            install -Dm 600 /shared/\(Self.host).key /etc/letsencrypt/live/\(Self.host)/privkey.pem
            """)
    }

    deinit {
        kill(systemd, SIGKILL)
        boot.wait(seconds: 60)
    }

    /// Runs shell lines as root in /shared, up to the first that fails. Nobody answers a question.
    func attempt(_ script: String) throws -> Outcome {
        let enter = ["nsenter", "--all", "--target", "\(systemd)", "env", "-i", "PATH=/usr/sbin:/usr/bin"]
        return try Programs.run(enter + ["bash", "-e", "-o", "pipefail", "-c", "cd /shared\n" + script], seconds: 300)
    }

    @discardableResult
    func run(_ script: String) throws -> String {
        try attempt(script).checked()
    }

    /// The status of a GET, with the cookies of the last sign-in if `signedIn`.
    func status(of path: String, signedIn: Bool = false) throws -> Int? {
        let cookies = signedIn ? "--cookie /root/cookies" : ""
        return Int(try run("curl -sS -o /dev/null -w '%{http_code}' \(cookies) \(Self.origin)\(path)"))
    }

    /// POSTs an operation as a browser would.
    func call(_ operation: String, _ body: JSON = [:], base: String = "/") throws -> JSON {
        try shared.write("body.json", body.text)
        let answer = try run(
            """
            curl -sS --cookie /root/cookies --cookie-jar /root/cookies -H 'Origin: \(Self.origin)' \
            -H 'Accept: application/json' --json @body.json '\(Self.origin)\(base)?operation=\(operation)'
            """)
        return try JSON(parsing: Array(answer.utf8))
    }

    func signUp(_ arguments: JSON, base: String = "/") throws -> Passkey {
        let options = App.Options(json: try call("createUser", arguments, base: base)["publicKey"] ?? .null)
        let passkey = Passkey(rpID: Self.host, origin: Self.origin, userHandle: options.userHandle)
        let answer = try call(
            "createUser", passkey.registration(challenge: options.challenge).signed().json, base: base)
        try #require(answer["userId"] != nil, "\(answer.text)")
        return passkey
    }

    /// Forgets the cookies, signs in, and gives the account's name.
    func signIn(with passkey: Passkey, base: String = "/") throws -> String? {
        try run("rm -f /root/cookies")
        let options = App.Options(json: try call("login", base: base)["publicKey"] ?? .null)
        _ = try call("login", passkey.assertion(challenge: options.challenge).signed().json, base: base)
        return try call("readUser", base: base)["username"]?.string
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

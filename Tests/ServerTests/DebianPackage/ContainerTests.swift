import Foundation
import Harness
import LatchkeyWire
import Posix
import SoftwareAuthenticator
import Testing

private let caddyProgram: String? = ProcessInfo.processInfo.environment["TEST_CADDY"]
private let image: String? = ProcessInfo.processInfo.environment["TEST_IMAGE"]

@discardableResult
private func podman(_ words: [String], input: String = "") throws -> String {
    try Programs.run(["podman"] + words, input: input).checked()
}

/// The image, confined as in the Compose example, with no network but a loopback that it shares with Caddy.
private final class Container {
    /// Caddy signs a certificate for such a name itself.
    static let host: String = "login.localhost"

    let name: String = "latchkey-\(UUID())"
    private let folder: TemporaryFolder
    private var caddy: ChildProcess?
    private var network: [String] = []

    init(_ options: [String]) throws {
        folder = try TemporaryFolder()
        try podman(
            [
                "create", "--name", name, "--network=none", "--read-only", "--tmpfs=/tmp", "--cap-drop=ALL",
                "--security-opt=no-new-privileges", "--env=LATCHKEY_RP_ID=\(Self.host)",
                "--env=LATCHKEY_TRUSTED_PROXIES=127.0.0.1",
            ] + options + [try #require(image)])
        try start()
    }

    deinit { _ = try? podman(["rm", "--force", "--time=0", name]) }

    var log: String { (try? Programs.run(["podman", "logs", name])).map { $0.output + $0.errors } ?? "" }

    func start() throws {
        let starts = log.ranges(of: "is ready").count
        try podman(["start", name])
        let isUp = try waitUntil(seconds: 180) {
            try log.ranges(of: "is ready").count > starts || inspect("Running") == "false"
        }
        try #require(try isUp && inspect("Running") == "true", "\(log)")
        try podman(["healthcheck", "run", name])

        network = ["nsenter", "--net", "--target", try inspect("Pid")]
        let example = try String(contentsOfFile: Programs.checkout + "/scripts/container/Caddyfile", encoding: .utf8)
        let file = try folder.write(
            "Caddyfile", "{\nskip_install_trust\n}\n" + example.replacing("latchkey:", with: "127.0.0.1:"))
        caddy = try ChildProcess(
            network + [try #require(caddyProgram), "run", "--config", file],
            environment: ["LOGIN_HOST": Self.host, "HOME": folder.path], output: folder.path + "/caddy.log")
        let visitor = visitor()
        try #require(
            waitUntil(seconds: 60) { (try? visitor.status(of: visitor.origin)) == 200 }, "\(folder.read("caddy.log"))")
    }

    /// Gives the exit status.
    func stop() throws -> String {
        try podman(["stop", "--time=60", name])
        return try inspect("ExitCode")
    }

    @discardableResult
    func run(_ words: String..., input: String = "") throws -> String {
        try podman(["exec", "--interactive", name] + words, input: input)
    }

    func visitor() -> CurlVisitor {
        let authority = folder.path + "/.local/share/caddy/pki/authorities/local/root.crt"
        return CurlVisitor(origin: "https://" + Self.host, folder: folder.path) {
            try Programs.run(self.network + ["curl", "--cacert", authority] + $0).checked()
        }
    }

    private func inspect(_ field: String) throws -> String {
        try podman(["inspect", "--format={{.State.\(field)}}", name]).trimmed
    }
}

@Suite(.serialized, .enabled(if: image != nil, "scripts/test container builds the image and runs these"))
struct ContainerTests {
    @Test func keepsItsAccountsThroughARestartAndACrash() throws {
        let container = try Container([])
        let ada = container.visitor()
        let passkey = try ada.accept(invitationIn: container.log)
        #expect(try ada.administers())
        #expect(try container.run("sh", "-c", "stat -c %u /proc/[0-9]*/stat 2>/dev/null | sort -u") == "10001\n")

        #expect(try container.stop() == "0")
        try container.start()
        #expect(try container.run("cat", "/data/mariadb.log").contains("Shutdown complete"))
        #expect(try ada.administers() && container.log.ranges(of: "#grant=").count == 1)

        try podman(["kill", container.name])
        try podman(["wait", container.name])
        try container.start()
        try container.run("latchkey", "restore", "-", "--yes", input: container.run("latchkey", "backup", "-"))
        #expect(try !ada.administers() && ada.signIn(with: passkey) == "ada")
    }

    /// No image of the last release exists, so its program makes the volume's database.
    @Test func migratesTheVolumeOfAnEarlierRelease() throws {
        let volume = "--volume=latchkey-\(UUID()):/data"
        let earlier = try Container([volume, "--volume=\(PastRelease.last.program):/mnt/old:ro"])
        let passkey = try earlier.visitor().accept(invitationIn: earlier.log)
        let script = """
            export LATCHKEY_RP_ID=\(Container.host) LATCHKEY_DATABASE='mariadb://latchkey@localhost/latchkey?socket=/data/mariadb.sock'
            latchkey export >/tmp/accounts
            mariadb -S /data/mariadb.sock -e 'DROP DATABASE latchkey; CREATE DATABASE latchkey'
            /mnt/old migrate --config /dev/null
            /mnt/old import /tmp/accounts --config /dev/null
            """
        try earlier.run("sh", "-ec", script)
        let secret = try earlier.run("cat", "/data/secret")
        #expect(try earlier.stop() == "0")

        let later = try Container([volume])
        #expect(later.log.contains("Applying 015"))
        #expect(try later.visitor().signIn(with: passkey) == "ada" && later.run("cat", "/data/secret") == secret)
    }

    @Test func usesADatabaseOutsideIt() throws {
        let server = try DatabaseServer()
        try server.sql("CREATE USER pool@localhost IDENTIFIED BY 'x'; GRANT ALL ON latchkey.* TO pool@localhost")
        let container = try Container([
            "--volume=\(server.socket):/mnt/db.sock",
            "--env=LATCHKEY_DATABASE=mariadb://pool:x@localhost/latchkey?socket=/mnt/db.sock",
        ])
        try container.visitor().accept(invitationIn: container.log)
        #expect(try server.sql("SELECT username FROM latchkey.user") == [["ada"]])
        #expect(try !container.run("ls", "/data").contains("mariadb"))
        server.kill()
        #expect(try Programs.run(["podman", "healthcheck", "run", container.name]).status == 1)
    }
}

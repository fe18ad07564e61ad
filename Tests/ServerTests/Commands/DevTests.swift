import Foundation
import Harness
import LatchkeyWire
import Posix
import Testing

struct DevTests {
    private let folder: TemporaryFolder
    private let port: Int

    init() throws {
        (folder, port) = (try TemporaryFolder(), try freePort())
    }

    /// Returns once the URL has been printed.
    private func start(
        _ program: [String], in directory: String, adding words: [String] = [], environment: [String: String] = [:],
        log: String = "\(UUID()).log"
    ) throws
        -> ChildProcess
    {
        let process = try ChildProcess(
            program + ["dev", "--port", "\(port)", "--dir", directory] + words,
            environment: Programs.environment(environment),
            output: "\(folder.path)/\(log)")
        let isReady = { folder.read(log).contains("ready at http://localhost:\(port)/") }
        _ = waitUntil(seconds: 180) { isReady() || process.status != nil }
        try #require(isReady(), "\(folder.read(log))")
        return process
    }

    private func isFree(_ port: Int) -> Bool {
        (try? StreamSocket.checkFree(host: "127.0.0.1", port: port)) != nil
    }

    @Test func gatesATrialAppAndSharesItsHostOnlyOnLocalhost() throws {
        try folder.write("site/latchkey.d/own.conf", Gated.location("/private/", group: "*"))
        let words = ["--app", "wiki", "--upstream", "http://127.0.0.1:\(try freePort())"]
        let dev = try start([Programs.latchkey], in: folder.path + "/site", adding: words, log: "dev.log")
        #expect(folder.read("dev.log").contains("share this host with administration"))
        #expect(try HTTPClient(port: port).get("/private/").verdict == "401 not_signed_in")
        let wiki = try HTTPClient(port: port, host: "wiki.localhost:\(port)").get("/", headers: Gated.navigation)
        #expect(wiki.location.hasPrefix("http://localhost:\(port)/latchkey/gate?"))
        dev.stop()

        let other = try Programs.run(
            [Programs.latchkey, "dev", "--port", "\(port)", "--dir", folder.path + "/site"],
            environment: ["LATCHKEY_RP_ID": "acme.localhost", "LATCHKEY_ORIGINS": "http://acme.localhost:\(port)"])
        #expect(other.status == 1 && other.errors.contains("serves more than Latchkey"))
    }

    @Test func keepsItsDataThroughAKillAndStopsCleanly() throws {
        let name = "it's a $deep \"one\"/" + String(repeating: "x", count: 120)
        let directory = "\(folder.path)/\(name)"
        let invite = [Programs.latchkey, "invite", "--config", directory + "/latchkey.env"]
        let first = try start([Programs.latchkey], in: directory, log: "dev.log")
        #expect(try HTTPClient(port: port).get("/?operation=createUser&username=alice").status == 200)
        #expect(try Programs.run(invite).checked().hasPrefix("http://localhost:\(port)/join#grant="))
        let offered = try #require(folder.read("dev.log").firstMatch(of: /first administrator.*#grant=(\S+)/))
        #expect(
            try HTTPClient(port: port).post("/?operation=readGrant", json: ["grant": String(offered.1)]).status == 200)

        let second = try Programs.run([Programs.latchkey, "dev", "--port", "\(freePort())", "--dir", directory])
        #expect(second.status == 1 && second.errors.contains("Another Latchkey"))

        first.send(SIGKILL)
        try folder.write(name + "/mariadb.cnf", "[mariadbd]\nmax-connections = 77\n")
        let restarted = try start([Programs.latchkey], in: directory, environment: ["LATCHKEY_RP_NAME": "Second run"])
        #expect(try HTTPClient(port: port).get("/").text.contains("Second run"))
        let query = ["env", "-C", directory, "mariadb", "--no-defaults", "-S", "mariadb.sock", "-N", "latchkey"]
        let kept = "SELECT COUNT(*), @@max_connections FROM usergrant WHERE invited_groups IS NULL"
        let rows = try Programs.run(query, input: kept).checked()
        #expect(rows == "1\t77\n")

        restarted.send(SIGTERM)
        #expect(restarted.wait(seconds: 60) == 0)
        #expect(isFree(port) && !Files.exists(directory + "/mariadb.sock"))
        #expect(folder.read(name + "/mariadb.log").contains("Shutdown complete"))
    }

    @Test func runsAsAnOrdinaryUserAndStopsOnInterrupt() throws {
        var program = [Programs.latchkey]
        if geteuid() == 0 {
            // Were this process to write the copy, another test's child could inherit it open, and it would not run.
            try Programs.run(["cp", Programs.latchkey, folder.path + "/latchkey"]).checked()
            try Programs.run(["chown", "-R", "nobody", folder.path]).checked()
            program = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups", folder.path + "/latchkey"]
        }
        let dev = try start(program, in: folder.path + "/my data", environment: ["PATH": "/usr/bin:/bin"])
        #expect(try HTTPClient(port: port).get("/?operation=health").status == 200)
        dev.send(SIGINT)
        #expect(dev.wait(seconds: 60) == 0)
        #expect(isFree(port))
    }

    @Test func saysWhichPathsItsDialectsTakeOutsideTheBasePath() throws {
        let dev = try start(
            [Programs.latchkey], in: folder.path + "/data", environment: ["LATCHKEY_BASE_PATH": "/auth/"])
        defer { dev.stop() }
        let logs = try FileManager.default.contentsOfDirectory(atPath: folder.path).filter { $0.hasSuffix(".log") }
        let words = logs.map(folder.read).joined().split(whereSeparator: \.isWhitespace)
        for word in ["/logout", "/register", "/signup", "LATCHKEY_DIALECTS=none."] {
            #expect(words.contains(word[...]))
        }
    }

    @Test func namesAPortThatIsTaken() throws {
        let other = try Stack()
        let outcome = try Programs.run([Programs.latchkey, "dev", "--port=\(other.port)", "--dir", folder.path])
        #expect(
            outcome.status == 1 && outcome.errors.contains("port \(other.port)") && outcome.errors.contains("--port"))
        #expect(try other.client().get("/?operation=health").status == 200)
    }
}

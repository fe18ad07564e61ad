import Harness
import LatchkeyWire
import Posix

/// One session of a chromedriver or geckodriver of our own. The browser ends with this object, and leaves nothing behind.
final class WebDriver: Sendable {
    private let folder: TemporaryFolder
    private let process: ChildProcess
    private let client: HTTPClient
    private let session: String

    init(program: String, capabilities: JSON, trusting authority: String? = nil) throws {
        let (folder, port) = (try TemporaryFolder(), try freePort())
        if let authority { try Self.trust(authority, home: folder.path) }
        let environment = Programs.environment(["HOME": folder.path, "TMPDIR": folder.path])
            .filter { !$0.key.hasPrefix("XDG_") }
        let process = try ChildProcess(
            [program, "--port=\(port)"], environment: environment, output: folder.path + "/log")
        let client = HTTPClient(port: port, awaitsClose: false)
        guard waitUntil(seconds: 60, { (try? client.get("/status")) != nil }) else {
            throw HarnessError("\(program) did not start: \(folder.read("log"))")
        }
        let answer = try client.post("/session", json: ["capabilities": ["alwaysMatch": capabilities] as JSON])
        guard let session = answer.json["value"]?["sessionId"]?.string else {
            throw HarnessError("The browser did not start: \(answer)")
        }
        (self.folder, self.process, self.client, self.session) = (folder, process, client, session)
    }

    deinit {
        _ = try? send("DELETE", "")
        process.kill()
    }

    /// Sends a command of the W3C WebDriver protocol, and gives its value.
    @discardableResult
    func send(_ method: String, _ command: String, _ body: JSON? = nil) throws -> JSON {
        let answer = try client.send(method, "/session/\(session)\(command)", body: body?.bytes)
        guard answer.status == 200 else { throw HarnessError("\(method) \(command) failed: \(answer)") }
        return answer.json["value"] ?? .null
    }

    /// Sends a command of Chromium's DevTools protocol, for what WebDriver cannot do.
    @discardableResult
    func devTools(_ command: String, _ parameters: JSON = [:]) throws -> JSON {
        try send("POST", "/goog/cdp/execute", ["cmd": command, "params": parameters])
    }

    /// Chromium takes extra roots from the NSS database in its home, and checks chains and names against them as usual.
    private static func trust(_ authority: String, home: String) throws {
        let database = home + "/.pki/nssdb"
        try Files.makeFolder(database)
        let certutil = ["certutil", "-d", "sql:" + database]
        try Programs.run(certutil + ["-N", "--empty-password"]).checked()
        try Programs.run(certutil + ["-A", "-n", "Test authority", "-t", "C,,", "-i", authority]).checked()
    }
}

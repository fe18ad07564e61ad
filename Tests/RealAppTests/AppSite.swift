import Browser
import Foundation
import Harness
import LatchkeyWire
import Posix
import Settings
import Testing

/// Latchkey at `https://localhost`, a browser, and one recipe of docs/guides/openid-recipes.md with this site's values.
/// The apps are under `example.test`, outside the RP ID, and only this browser resolves those names.
final class AppSite {
    let folder: TemporaryFolder
    let certificate: TestCertificate
    let stack: Stack
    let browser: Browser
    let appPort: Int
    /// The recipe's code blocks after the first, which has been run.
    private(set) var blocks: [String] = []
    private let device: VirtualAuthenticator

    init(recipe heading: String) throws {
        folder = try TemporaryFolder()
        appPort = try freePort()
        let port = try freePort()
        certificate = try TestCertificate(
            for: "localhost", and: ["git.example.test", "wiki.example.test", "chat.example.test"], in: folder)
        let front = """
            server {
                listen 127.0.0.1:\(port) ssl;
                ssl_certificate \(certificate.certificate);
                ssl_certificate_key \(certificate.key);
                location / { proxy_pass http://127.0.0.1:{port}; proxy_set_header Host $http_host; }
            }
            """
        let settings = try Stack.providerSettings(in: folder).merging([.origins: "https://localhost:\(port)"]) { $1 }
        stack = try Stack(settings.merging([.dialects: "none"]) { $1 }, http: front)
        browser = try Browser(
            arguments: ["--host-resolver-rules=MAP *.example.test 127.0.0.1, MAP localhost 127.0.0.1"],
            trusting: certificate.authority)
        device = try VirtualAuthenticator(in: browser)
        stack.stopPool()
        try stack.startPool(environment: ["SSL_CERT_FILE": certificate.authority])
        blocks = try follow(recipe: heading, on: appPort)
    }

    /// Runs the recipe's first code block, and gives the others. The pool reaches the app as `localhost`.
    func follow(recipe heading: String, on port: Int) throws -> [String] {
        let page = try String(contentsOfFile: Programs.checkout + "/docs/guides/openid-recipes.md", encoding: .utf8)
            .replacing("https://login.example.com", with: stack.origin)
            .replacing(".example.com", with: ".example.test:\(port)")
            .replacing(/(--backchannel-logout-uri '?https:..)\w+.example.test/) { $0.1 + "localhost" }
        let section = try #require(page.split(separator: "\n## ").first { $0.hasPrefix(heading) })
        let written = section.matches(of: /(?s)```\w+\n(.*?)```/).map { String($0.1) }
        let command = #"latchkey() { "$PROGRAM" "$@" --json --config "$CONFIG"; }; "# + written[0]
        let environment = ["PROGRAM": Programs.latchkey, "CONFIG": stack.configuration]
        let printed = try JSON(
            parsing: Array(Programs.run(["sh", "-c", command], environment: environment).checked().utf8))
        return written.dropFirst().map {
            $0.replacing("YOUR_ID", with: printed["clientId"]?.string ?? "")
                .replacing("YOUR_SECRET", with: printed["clientSecret"]?.string ?? "")
        }
    }

    /// Neither Gitea nor Apache serves as root, so under root they run as `nobody`, who is given the folder.
    func unprivileged(_ command: [String]) throws -> [String] {
        guard geteuid() == 0 else { return command }
        try Programs.run(["chown", "-R", "nobody", folder.path]).checked()
        return ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"] + command
    }

    /// Starts the app, and waits until it listens.
    func start(_ command: [String], on port: Int? = nil, environment: [String: String] = [:]) throws -> ChildProcess {
        let port = port ?? appPort
        let process = try ChildProcess(
            command, environment: Programs.environment(environment), output: folder.path + "/app-\(port).log")
        let isUp = waitUntil(seconds: 120) {
            process.status != nil || (try? StreamSocket(host: "127.0.0.1", port: port, timeout: 1)) != nil
        }
        guard isUp, process.status == nil else {
            throw HarnessError("The app did not start: \(folder.read("app-\(port).log"))")
        }
        return process
    }

    /// On the sign-in page that the app sent the browser to: makes an account, which is in no group and so is refused.
    func signUpAndBeRefused(by app: String) throws {
        try browser.wait(for: "Sign in to continue to \(app).")
        try browser.type("alice", into: "Username")
        try browser.press("Create account")
        try browser.wait(for: "No access to \(app)")
        #expect(try stack.count("appauthorization") == 0)
        try stack.sql("UPDATE user SET display_name = 'Alice Example'")
        try stack.latchkey("users", "update", "alice", "--email", "alice@example.org").checked()
    }

    func join(_ groups: String) throws {
        try stack.latchkey("users", "group", "alice", "add", groups).checked()
    }

    /// So that a page which asks for a passkey stays on the screen.
    func putDeviceAway() throws {
        try device.setAnswering(false)
    }
}

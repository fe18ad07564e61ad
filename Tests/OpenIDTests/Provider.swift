import Harness
import LatchkeyCrypto
import LatchkeyWire
import Posix
import Settings
import SoftwareAuthenticator
import Testing

/// A site with the provider on, under a base path, and an app of each kind.
struct Provider: Sendable {
    @TaskLocal static var shared: Provider?

    let folder: TemporaryFolder
    let stack: Stack
    let app: OpenIDApp
    let otherApp: OpenIDApp
    let browserApp: OpenIDApp
    let nativeApp: OpenIDApp

    init(_ overrides: [Key: String] = [:]) throws {
        folder = try TemporaryFolder()
        let settings = try Stack.providerSettings(in: folder).merging([.basePath: "/auth/"]) { $1 }
        stack = try Stack(settings.merging(overrides) { $1 })
        app = try OpenIDApp(on: stack)
        otherApp = try OpenIDApp(on: stack)
        browserApp = try OpenIDApp(on: stack, isPublic: true)
        nativeApp = try OpenIDApp(on: stack, redirectURI: "http://127.0.0.1/callback", isPublic: true)
    }

    var issuer: String { stack.origin + "/auth" }

    func discovery() throws -> HTTPResponse {
        try stack.client().get("/auth/.well-known/openid-configuration")
    }

    /// The newest event about an app, as its action, refusal, detail, expected and received.
    func lastEvent(of app: OpenIDApp) throws -> [String] {
        try stack.sql(
            """
            SELECT action, IFNULL(refusal, ''), detail, IFNULL(expected, '-'), IFNULL(received, '-') FROM event
            WHERE detail LIKE '\(app.name)%' ORDER BY id DESC LIMIT 1
            """
        ).first ?? []
    }
}

/// Someone with a new account, signed in in a browser.
struct Person: Sendable {
    let name: String
    let id: String
    let client: App
    let passkey: Passkey

    init(on stack: Stack) throws {
        name = "u" + Hex.encode(SecureRandom.bytes(6))
        client = App(stack, .browser)
        passkey = try client.register("createUser", ["username": name, "displayName": "Zoë Example"])
        id = try #require(try client.userID())
    }

    var browser: HTTPClient { client.http }
    var email: String { name + "@example.test" }

    func sql(_ statement: String) throws {
        try client.stack.sql(statement.replacing("{id}", with: "'\(id)'"))
    }

    func setEmail() throws {
        try sql("UPDATE user SET account_email = '\(email)', account_email_verified = TRUE WHERE id = {id}")
    }

    func join(_ group: String) throws {
        try sql("INSERT INTO usergroup (user_id, name) VALUES ({id}, '\(group)')")
    }

    /// Makes the last passkey check an hour old.
    func ageSession() throws {
        try sql("UPDATE usersession SET checked_at = checked_at - INTERVAL 1 HOUR WHERE user_id = {id}")
    }

    func confirm() throws {
        try client.succeed("confirm", client.assertion(by: passkey, operation: "confirm"))
    }
}

extension HTTPResponse {
    /// The fragment of a redirect to the sign-in page.
    var signInFields: [String: String] {
        let fragment = location.drop { $0 != "#" }.dropFirst()
        return Dictionary(PercentEncoding.fields(Array(fragment.utf8), plus: .space) ?? []) { $1 }
    }

    /// Where the sign-in page will send the browser back to.
    var returnPath: String { Self.path(of: signInFields["return"] ?? "") }

    /// The address that the page's first form is sent to, and its hidden fields.
    var form: (action: String, fields: [String: String]) {
        let html = String(text.prefix(upTo: text.firstRange(of: "</form>")?.lowerBound ?? text.startIndex))
        let action = html.firstMatch(of: /action="([^"]*)"/)?.1.replacing("&#38;", with: "&") ?? ""
        let fields = html.matches(of: /name="([^"]*)" value="([^"]*)"/).map { (String($0.1), String($0.2)) }
        return (Self.path(of: String(action)), Dictionary(fields) { $1 })
    }

    static func path(of url: String) -> String {
        url.replacing(/^https?:\/\/[^\/]*/, with: "")
    }
}

/// Runs one provider for the whole of a suite.
struct OnProvider: SuiteTrait, TestScoping {
    func provideScope(for test: Test, testCase: Test.Case?, performing body: () async throws -> Void) async throws {
        try await Provider.$shared.withValue(try Provider()) { try await body() }
    }
}

@Suite(.serialized, OnProvider())
enum OpenID {}

/// One row of a table of cases, each run with a new person.
struct Row: Sendable, CustomTestStringConvertible {
    let testDescription: String
    private let body: @Sendable (Provider, Person) throws -> Void

    init(_ name: String, _ body: @escaping @Sendable (Provider, Person) throws -> Void) {
        testDescription = name
        self.body = body
    }

    func run() throws {
        let provider = try #require(Provider.shared)
        try body(provider, Person(on: provider.stack))
    }
}

extension Stack {
    /// What a command that must succeed prints for `--json`.
    @discardableResult
    func json(_ words: String...) throws -> JSON {
        let command = [Programs.latchkey] + words + ["--json", "--config", configuration]
        return try JSON(parsing: Array(Programs.run(command).checked().utf8))
    }

    /// Waits until the outbox holds nothing for a receiver.
    func awaitDeliveries(to id: String) throws {
        let isEmpty = try waitUntil(seconds: 60) { try count("delivery WHERE receiver_id = '\(id)'") == 0 }
        try #require(isEmpty, "\(poolLog)")
    }
}

extension OpenIDApp {
    /// An app that is told of sign-outs at `url`.
    init(on stack: Stack, group: String = "*", telling url: String) throws {
        try self.init(on: stack, group: group, options: ["--backchannel-logout-uri", url])
    }
}

extension Person {
    /// The same person, signed in on another device.
    func elsewhere() throws -> App {
        let other = App(client.stack, .browser)
        try other.signIn(with: passkey)
        return other
    }

    /// The `logout` of each app that they have signed in to, by its client id.
    func logouts() throws -> [String: String] {
        let apps = try client.stack.json("users", "show", name)["apps"]?.array ?? []
        return Dictionary(apps.map { ($0["clientId"]?.string ?? "", $0["logout"]?.string ?? "null") }) { $1 }
    }
}

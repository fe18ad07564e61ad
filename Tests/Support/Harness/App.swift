import LatchkeyWire
import Settings
import SoftwareAuthenticator
import Synchronization

/// One client of the operations, which keeps its cookies and its token and speaks standard credential JSON.
///
///     let app = App(stack)
///     let passkey = try app.signUp("alice")
///     let answer = try App(stack).signIn(with: passkey) { $0.client.origin = "https://example.test" }
package final class App: Sendable {
    package enum Style: Sendable, CaseIterable {
        /// Cookies and the token together.
        case native
        /// `session=token`, and no cookies.
        case token
        /// Cookies and `Origin`, and no token.
        case browser
    }

    /// The answer to a begin step.
    package struct Options: Sendable {
        package let json: JSON

        package init(json: JSON) { self.json = json }

        package var challenge: [UInt8] { json["challenge"]?.string.flatMap(Base64.decode) ?? [] }
        package var userHandle: [UInt8]? { json["user"]?["id"]?.string.flatMap(Base64.decode) }
    }

    package let stack: Stack
    package let http: HTTPClient
    package let style: Style
    private let bearer: Mutex<String?> = Mutex(nil)

    package init(_ stack: Stack, _ style: Style = .native) {
        self.stack = stack
        self.style = style
        http = stack.client()
    }

    package var token: String? {
        get { bearer.withLock { $0 } }
        set { bearer.withLock { $0 = newValue } }
    }

    /// POSTs an operation, and keeps any token in the answer. An empty value in `headers` leaves that header out.
    @discardableResult
    package func call(_ operation: String, _ body: JSON = [:], headers: [String: String] = [:]) throws -> HTTPResponse {
        var own = ["Accept": "application/json"]
        if style == .browser {
            own["Origin"] = stack.origin
        } else {
            own["Authorization"] = token.map { "Bearer \($0)" }
        }
        let answer = try http.post(
            "\(stack.settings.basePath)?operation=\(operation)", json: body, headers: own.merging(headers) { $1 })
        if let issued = answer.json["bearerToken"]?.string { token = issued }
        return answer
    }

    /// The JSON of an operation that must succeed.
    @discardableResult
    package func succeed(_ operation: String, _ body: JSON = [:]) throws -> JSON {
        let answer = try call(operation, body)
        guard answer.status == 200 else { throw HarnessError("\(operation) answered \(answer)") }
        return answer.json
    }

    package func begin(_ operation: String, _ arguments: JSON = [:]) throws -> Options {
        var arguments = arguments
        if style == .token { arguments["session"] = .string("token") }
        return Options(json: try succeed(operation, arguments)["publicKey"] ?? .null)
    }

    /// Begins a registration, and drafts a new passkey's valid answer to it.
    package func draft(
        _ operation: String = "createUser", _ arguments: JSON = [:], as configure: (inout Passkey) -> Void = { _ in }
    ) throws -> (passkey: Passkey, registration: RegistrationDraft) {
        let options = try begin(operation, arguments)
        var passkey = Passkey(rpID: stack.settings.rpID, origin: stack.origin, userHandle: options.userHandle)
        configure(&passkey)
        return (passkey, passkey.registration(challenge: options.challenge))
    }

    /// Both steps of a registration that must succeed.
    @discardableResult
    package func register(
        _ operation: String, _ arguments: JSON = [:], as configure: (inout Passkey) -> Void = { _ in }
    ) throws -> Passkey {
        let (passkey, registration) = try draft(operation, arguments, as: configure)
        try succeed(operation, registration.signed().json)
        return passkey
    }

    @discardableResult
    package func signUp(_ username: String? = nil, as configure: (inout Passkey) -> Void = { _ in }) throws -> Passkey {
        try register("createUser", ["username": username], as: configure)
    }

    /// Begins a sign-in, and gives the body that would finish it.
    package func assertion(
        by passkey: Passkey, username: String? = nil, operation: String = "login",
        spoil: (inout AssertionDraft) -> Void = { _ in }
    ) throws -> JSON {
        let options = try begin(operation, username.map { ["username": $0] } ?? [:])
        return passkey.assertion(challenge: options.challenge).signed(after: spoil).json
    }

    @discardableResult
    package func signIn(
        with passkey: Passkey, username: String? = nil, spoil: (inout AssertionDraft) -> Void = { _ in }
    ) throws -> HTTPResponse {
        try call("login", try assertion(by: passkey, username: username, spoil: spoil))
    }

    /// The id of the account that this client is signed in to, or nil if it gets 401.
    package func userID() throws -> String? {
        let answer = try call("readUser")
        guard answer.status == 200 || answer.status == 401 else { throw HarnessError("readUser answered \(answer)") }
        return answer.json["userId"]?.string
    }
}

extension HTTPResponse {
    /// The status and any error code, as in `401 bad_signature`, for one comparison that shows both.
    package var verdict: String { code.map { "\(status) \($0)" } ?? "\(status)" }
}

extension Stack {
    /// The one value that a query gives.
    package func value(_ query: String) throws -> String? {
        try sql(query).first?.first
    }

    /// How many rows `SELECT * FROM <rows>` would give.
    package func count(_ rows: String) throws -> Int? {
        try value("SELECT COUNT(*) FROM \(rows)").flatMap { Int($0) }
    }
}

import Accounts
import Endpoints
import Foundation
import HTTP
import Harness
import LatchkeyServer
import LatchkeyWire
import MariaDB
import Observability
import Pages
import Posix
import Schema
import Settings
import SoftwareAuthenticator

/// The router and the services on a real MariaDB, inside the test's own process, with a clock that the test moves.
///
///     let server = try InProcessServer([.sessionSeconds: "3600"])
///     let token = try server.signUp().token
///     server.advance(by: 3600)
///     server.call("readUser", token: token).verdict    // "401 not_signed_in"
package final class InProcessServer {
    package let settings: Settings
    package let database: Harness.Database
    private let site: Site
    private let router: Router
    private let connection: MariaDB.Database
    private let time: Locked<Date>

    package init(_ overrides: [Key: String] = [:]) throws {
        database = try DatabaseServer.shared().makeDatabaseWithSchema()
        let values: [Key: String] = [.rpID: "example.test", .database: database.url]
        settings = try Settings(SettingValues(values.merging(overrides) { $1 }).openingSignup())
        try Schema(settings.commandDatabase()).migrate { _ in }

        // A whole second, because the database rounds times to the millisecond.
        let time = Locked(Date(timeIntervalSince1970: Date().timeIntervalSince1970.rounded()))
        site = try Site(settings) { time.withLock { $0 } }
        let endpoints = Endpoint.all(for: settings, pages: Pages(settings))
        self.time = time
        router = Router(endpoints, settings: settings, site: site, metrics: Metrics { [] })
        connection = MariaDB.Database(site.cluster, timeouts: .command)
    }

    /// The clock stands still otherwise.
    package func advance(by seconds: TimeInterval) {
        time.withLock { $0 += seconds }
    }

    /// POSTs an operation. `parameters` are FastCGI's, such as `HTTP_ORIGIN`.
    package func call(
        _ operation: String, _ body: JSON = [:], token: String? = nil, parameters more: [(String, String)] = []
    ) -> Response {
        answer(request(operation, body, token: token, parameters: more))
    }

    package func answer(_ request: Request) -> Response {
        defer { site.finishBookkeeping() }
        return router.answer(request, on: connection)
    }

    /// Nil for a request that the batch leaves to be answered alone.
    package func answer(together requests: [Request], in lane: Lane = .signIns) -> [Response?] {
        defer { site.finishBookkeeping() }
        return router.answer(together: requests, in: lane, on: connection)
    }

    package func lane(for request: Request) -> Lane? { router.lane(for: request) }

    package func databaseUse(of request: Request) -> DatabaseUse { router.databaseUse(of: request) }

    package func request(
        _ operation: String, _ body: JSON = [:], token: String? = nil, parameters more: [(String, String)] = []
    ) -> Request {
        let parameters = [
            ("REQUEST_METHOD", "POST"), ("DOCUMENT_URI", settings.basePath), ("HTTP_ACCEPT", "application/json"),
        ]
        let authorization = token.map { [("HTTP_AUTHORIZATION", "Bearer \($0)")] } ?? []
        return Request(
            parameters: parameters + authorization + more, query: Array("operation=\(operation)".utf8), body: body.bytes
        )
    }

    /// Begins a ceremony for a token session, and gives its challenge.
    package func challenge(for operation: String, username: String = "", token: String? = nil) throws -> [UInt8] {
        var arguments: JSON = ["session": "token"]
        arguments["username"] = username.nonEmpty?.json
        let answer = call(operation, arguments, token: token)
        guard let challenge = answer.json["publicKey"]?["challenge"]?.string.flatMap(Base64.decode) else {
            throw HarnessError("\(operation) answered \(answer.verdict)")
        }
        return challenge
    }

    package func signUp(_ username: String = "") throws -> (passkey: SoftwareAuthenticator.Passkey, token: String) {
        let passkey = SoftwareAuthenticator.Passkey(
            rpID: settings.rpID, origin: settings.webOrigins[0], userHandle: nil)
        var body = passkey.registration(challenge: try challenge(for: "createUser")).signed().json
        body["username"] = username.json
        let answer = call("createUser", body)
        guard let token = answer.json["bearerToken"]?.string else {
            throw HarnessError("createUser answered \(answer.verdict)")
        }
        return (passkey, token)
    }
}

extension Response {
    /// The body, or null if it is not JSON.
    package var json: JSON { (try? JSON(parsing: body)) ?? .null }

    /// The status and any error code, as in `401 bad_signature`.
    package var verdict: String { json["code"]?.string.map { "\(status) \($0)" } ?? "\(status)" }
}

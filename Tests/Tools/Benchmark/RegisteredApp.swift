import Harness
import LatchkeyWire
import Synchronization

/// A confidential app of the site's OpenID provider, which asks for every scope and uses PKCE.
final class RegisteredApp: Sendable {
    private static let redirectURI: String = "https://app.example.test/callback"

    private let authorizeTarget: String
    private let authorization: String
    private let accessTokens: Mutex<[String]> = Mutex([])

    init(in folder: TemporaryFolder) throws {
        let (id, secret) = try Self.add("Benchmark", ["--redirect-uri", Self.redirectURI], in: folder)
        authorization = "Basic " + Base64.standard(Array("\(id):\(secret)".utf8))
        let query = [
            "client_id": id, "redirect_uri": Self.redirectURI, "response_type": "code", "state": "state",
            "nonce": "nonce", "scope": "openid profile email groups", "code_challenge": OpenIDApp.challenge,
            "code_challenge_method": "S256",
        ]
        authorizeTarget = "/latchkey/oidc/authorize?" + OpenIDApp.encode(query)
    }

    /// Registers an app for every account.
    @discardableResult
    static func add(_ name: String, _ options: [String], in folder: TemporaryFolder) throws -> (
        id: String, secret: String
    ) {
        let command = [Programs.latchkey, "apps", "add", name, "--config", folder.path + "/latchkey.env", "--json"]
        let json = try JSON(parsing: Array(Programs.run(command + ["--group", "*"] + options).checked().utf8))
        return (json["clientId"]?.string ?? "", json["clientSecret"]?.string ?? "")
    }

    /// Gives the access token.
    func signIn(cookie: String, as visitor: Visitor) throws -> String {
        visitor.headers = "Cookie: latchkey_session=\(cookie)\r\n"
        let location = Visitor.value(of: "Location", in: try visitor.send(authorizeTarget, status: 303).head) ?? ""
        let code = location.drop { $0 != "?" }.dropFirst().prefix { $0 != "&" }
        visitor.headers = "Authorization: \(authorization)\r\n"
        let form =
            "grant_type=authorization_code&\(code)&redirect_uri=\(Self.redirectURI)&code_verifier=\(OpenIDApp.verifier)"
        return try JSON(parsing: visitor.send("/latchkey/oidc/token", form: form).body)["access_token"]?.string ?? ""
    }

    /// One for each of the sessions that the `read` job uses. They last 15 minutes.
    func getAccessTokens(for population: Population, port: Int) throws {
        let visitor = Visitor(port: port)
        let tokens = try (1...min(population.count, 1000)).map {
            try signIn(cookie: population.secrets($0).cookie, as: visitor)
        }
        accessTokens.withLock { $0 = tokens }
    }

    func accessToken(_ number: Int) -> String {
        accessTokens.withLock { $0[number % $0.count] }
    }
}

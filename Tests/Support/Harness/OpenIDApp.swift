import LatchkeyCrypto
import LatchkeyWire
import Settings

/// An app that is registered with a stack's OpenID provider. It starts from valid requests, and a test changes or
/// removes (with an empty value) single parameters. It shares no protocol code with the server.
package struct OpenIDApp: Sendable {
    package typealias Fields = [String: String]

    /// The example of RFC 7636, appendix B.
    package static let verifier: String = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk"
    package static let challenge: String = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM"
    package static let logoutURI: String = "https://app.example.test/bye"

    /// Where its requests go.
    package var stack: Stack
    package let name: String
    package let id: String
    package var secret: String?
    package let redirectURI: String

    package init(
        on stack: Stack, registeredBy program: String = Programs.latchkey, group: String = "*",
        redirectURI: String = "https://app.example.test/callback",
        isPublic: Bool = false, options: [String] = []
    ) throws {
        self.stack = stack
        self.redirectURI = redirectURI
        name = "App " + Hex.encode(SecureRandom.bytes(4))
        let command = [
            program, "apps", "add", name, "--config", stack.configuration, "--json", "--group", group,
            "--redirect-uri", redirectURI, "--logout-uri", Self.logoutURI,
        ]
        let printed = try JSON(
            parsing: Array(Programs.run(command + options + (isPublic ? ["--public"] : [])).checked().utf8))
        id = printed["clientId"]?.string ?? ""
        secret = printed["clientSecret"]?.string
    }

    package func path(_ endpoint: String) -> String {
        stack.settings.basePath + "latchkey/oidc/" + endpoint
    }

    package func request(_ changes: Fields = [:]) -> String {
        var fields = [
            "client_id": id, "redirect_uri": redirectURI, "response_type": "code", "scope": "openid",
            "state": "the state", "nonce": "the nonce",
        ]
        if secret == nil { fields.merge(["code_challenge": Self.challenge, "code_challenge_method": "S256"]) { $1 } }
        return Self.encode(fields.merging(changes) { $1 })
    }

    package func authorize(_ browser: HTTPClient, _ changes: Fields = [:]) throws -> HTTPResponse {
        try browser.get(path("authorize") + "?" + request(changes), headers: ["Accept": "text/html"])
    }

    /// The code of an authorization that must succeed.
    package func code(for browser: HTTPClient, _ changes: Fields = [:]) throws -> String {
        let answer = try authorize(browser, changes)
        guard let code = answer.redirectFields["code"] else { throw HarnessError("No code: \(answer.headers)") }
        return code
    }

    /// POSTs a form with the app's credentials: `client_secret_basic`, or only its id.
    package func post(_ endpoint: String, _ fields: Fields, headers: Fields = [:]) throws -> HTTPResponse {
        let basic = secret.map { "Basic " + Base64.standard(Array("\(id):\($0)".utf8)) }
        let form = Self.encode((secret == nil ? ["client_id": id] : [:]).merging(fields) { $1 })
        return try stack.client().post(
            path(endpoint), form: form, headers: ["Authorization": basic ?? ""].merging(headers) { $1 })
    }

    package func exchange(_ code: String, _ changes: Fields = [:], headers: Fields = [:]) throws -> HTTPResponse {
        let fields = [
            "grant_type": "authorization_code", "code": code, "redirect_uri": redirectURI,
            "code_verifier": secret == nil ? Self.verifier : "",
        ]
        return try post("token", fields.merging(changes) { $1 }, headers: headers)
    }

    package func refresh(_ token: String, _ changes: Fields = [:]) throws -> HTTPResponse {
        try post("token", ["grant_type": "refresh_token", "refresh_token": token].merging(changes) { $1 })
    }

    package func userinfo(_ token: String) throws -> HTTPResponse {
        try stack.client().get(path("userinfo"), headers: ["Authorization": "Bearer \(token)"])
    }

    package func keys() throws -> [JSON] {
        try stack.client().get(path("keys")).json["keys"]?.array ?? []
    }

    /// A whole sign-in that must succeed.
    package func signIn(_ browser: HTTPClient, _ changes: Fields = [:]) throws -> Tokens {
        try Tokens(exchange(code(for: browser, changes)))
    }

    package static func encode(_ fields: Fields) -> String {
        fields.filter { !$1.isEmpty }.map { $0 + "=" + PercentEncoding.encode($1) }.sorted().joined(separator: "&")
    }

    /// The token endpoint's answer, which must be a success.
    package struct Tokens: Sendable {
        package let access: String
        package let refresh: String
        package let id: String

        package init(_ answer: HTTPResponse) throws {
            guard answer.status == 200, let access = answer.json["access_token"]?.string,
                let refresh = answer.json["refresh_token"]?.string, let id = answer.json["id_token"]?.string
            else { throw HarnessError("The token endpoint answered \(answer)") }
            self.access = access
            self.refresh = refresh
            self.id = id
        }

        package var header: JSON { WebToken(id).header }
        package var claims: JSON { WebToken(id).claims }
        package var sid: String { claims["sid"]?.string ?? "" }

        package func isSigned(byOneOf keys: [JSON]) -> Bool { WebToken(id).isSigned(byOneOf: keys) }
    }
}

extension Stack {
    /// The settings that turn the provider on. Stacks that share a database must share the folder too.
    package static func providerSettings(in folder: TemporaryFolder) throws -> [Key: String] {
        [.oidc: "true", .secretFile: try folder.write("secret", Base64.standard(SecureRandom.bytes(32)) + "\n")]
    }
}

extension HTTPClient {
    package func post(_ target: String, form: String, headers: [String: String] = [:]) throws -> HTTPResponse {
        let headers = headers.merging(["Content-Type": "application/x-www-form-urlencoded"]) { given, _ in given }
        return try send("POST", target, headers: headers, body: Array(form.utf8))
    }
}

extension HTTPResponse {
    package var location: String { header("Location") ?? "" }

    /// The query of the address that it redirects to.
    package var redirectFields: [String: String] {
        let query = location.prefix { $0 != "#" }.drop { $0 != "?" }.dropFirst()
        return Dictionary(PercentEncoding.fields(Array(query.utf8), plus: .space) ?? []) { $1 }
    }

    /// The status and any OAuth error, from the redirect or the body, as in `400 invalid_grant`.
    package var oauthVerdict: String {
        (redirectFields["error"] ?? json["error"]?.string).map { "\(status) \($0)" } ?? "\(status)"
    }
}

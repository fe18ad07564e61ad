import Endpoints
import HTTP
import Harness
import InProcess
import LatchkeyWire
import Settings
import Testing

/// One OpenID sign-in of a batch must neither fail nor admit another.
struct AppSignInBatchTests {
    private static let redirectURI = "https://app.example.test/callback"

    private let folder: TemporaryFolder
    private let server: InProcessServer
    private var secrets: [String: String] = [:]
    private var cookies: [String: String] = [:]

    init() throws {
        folder = try TemporaryFolder()
        server = try InProcessServer(Stack.providerSettings(in: folder))
        let configuration = try folder.write(
            "latchkey.env", "LATCHKEY_RP_ID=example.test\nLATCHKEY_DATABASE=\(server.database.url)\n")
        for app in ["wiki", "chat"] {
            let options = ["--client-id", app, "--group", "*", "--redirect-uri", Self.redirectURI, "--json"]
            let printed = try Programs.run(
                [Programs.latchkey, "apps", "add", app, "--config", configuration] + options)
            secrets[app] = try JSON(parsing: Array(printed.checked().utf8))["clientSecret"]?.string
        }
        for name in ["ada", "bo", "cy"] { cookies[name] = try server.signUp(name).token }
        // A cookie has the form of a token.
        try server.database.sql("UPDATE usersession SET cookie_hash = token_hash")
        // This makes the signing keys.
        try #require(server.answer(request("GET", "keys", [:])).status == 200)
    }

    private func request(_ method: String, _ path: String, _ fields: [String: String], cookie: String = "") -> Request {
        let parameters = [
            ("REQUEST_METHOD", method), ("DOCUMENT_URI", "/latchkey/oidc/" + path),
            ("CONTENT_TYPE", "application/x-www-form-urlencoded"), ("HTTP_COOKIE", "__Host-latchkey_session=" + cookie),
        ]
        let encoded = Array(OpenIDApp.encode(fields).utf8)
        return Request(
            parameters: parameters, query: method == "GET" ? encoded : [], body: method == "GET" ? [] : encoded)
    }

    private func authorize(_ name: String, at app: String = "wiki") -> Request {
        let fields = [
            "client_id": app, "redirect_uri": Self.redirectURI, "response_type": "code", "scope": "openid profile",
            "nonce": "\(name) at \(app)",
        ]
        return request("GET", "authorize", fields, cookie: cookies[name] ?? "")
    }

    private func code(in response: Response?) throws -> String {
        let location = try #require(response?.headers.first { $0.name == "Location" }).value
        return String(try #require(location.firstMatch(of: /[?&]code=([^&]+)/)).1)
    }

    private func token(_ fields: [String: String], at app: String = "wiki") -> Request {
        request("POST", "token", fields.merging(["client_id": app, "client_secret": secrets[app] ?? ""]) { a, _ in a })
    }

    private func exchange(_ code: String, at app: String = "wiki") -> Request {
        token(["grant_type": "authorization_code", "code": code, "redirect_uri": Self.redirectURI], at: app)
    }

    private func exchanges(_ names: String...) throws -> [Request] {
        try server.answer(together: names.map { authorize($0) }, in: .appCodes).map { exchange(try code(in: $0)) }
    }

    private func claim(_ name: String, in response: Response?) -> String? {
        response?.json["id_token"]?.string.flatMap { WebToken($0).claims[name]?.string }
    }

    private func count(_ rows: String) throws -> String {
        try server.database.sql("SELECT COUNT(*) FROM \(rows)")[0][0]
    }

    @Test func eachGetsItsOwnTokensAndIsRemembered() throws {
        let visits = [("cy", "wiki"), ("ada", "chat"), ("bo", "wiki"), ("ada", "wiki"), ("ada", "wiki")]
        let codes = try server.answer(together: visits.map(authorize), in: .appCodes).map(code)
        let answers = server.answer(together: zip(codes, visits).map { exchange($0, at: $1.1) }, in: .appTokens)

        #expect(answers.map { claim("nonce", in: $0) } == visits.map { "\($0) at \($1)" })
        #expect(answers.map { claim("aud", in: $0) } == visits.map(\.1))
        for (answer, (name, app)) in zip(answers, visits) {
            #expect(claim("preferred_username", in: answer) == name)
            let access = try #require(answer?.json["access_token"]?.string)
            let info = server.answer(request("POST", "userinfo", ["access_token": access]))
            #expect(info.json["preferred_username"]?.string == name)
            let refresh = try #require(answer?.json["refresh_token"]?.string)
            let renewed = server.answer(token(["grant_type": "refresh_token", "refresh_token": refresh], at: app))
            #expect(claim("preferred_username", in: renewed) == name)
        }
        let remembered = try server.database.sql(
            """
            SELECT CONCAT(u.username, ' ', p.app_id) FROM appsession p JOIN user u ON u.id = p.user_id
            JOIN usersession s ON s.id = p.session_id AND s.user_id = u.id ORDER BY 1
            """)
        #expect(remembered == [["ada chat"], ["ada wiki"], ["bo wiki"], ["cy wiki"]])
        #expect(try count("event WHERE action = 'app_sign_in' AND refusal IS NULL") == "5")
    }

    @Test func aCodeSentTwiceInOneBatchWorksOnce() throws {
        let once = try exchanges("ada", "bo")
        let requests = [once[0], once[1], once[0]]
        #expect(server.answer(together: requests, in: .appTokens).map { $0?.status } == [nil, nil, nil])
        #expect(try [count("apptoken"), count("appsession")] == ["0", "0"])
        #expect(requests.map { server.answer($0).status } == [200, 200, 400])
    }

    @Test func aRefusedExchangeLeavesTheBatchWithNothingDone() throws {
        let codes = try server.answer(together: ["ada", "bo", "cy"].map { authorize($0) }, in: .appCodes).map(code)
        let wrongSecret = token(["grant_type": "authorization_code", "code": codes[1], "client_secret": "wrong"])
        let requests = [
            exchange(codes[0]), wrongSecret, exchange(codes[2], at: "chat"), exchange(codes[1], at: "wíki"),
        ]
        #expect(server.answer(together: requests, in: .appTokens).map { $0?.status } == [200, nil, nil, nil])
        #expect(try count("event WHERE refusal IS NOT NULL") == "0")

        #expect(requests.dropFirst().map { server.answer($0).status } == [401, 400, 401])
        #expect(try count("event WHERE refusal IS NOT NULL") == "3")
        #expect(codes.dropFirst().map { server.answer(exchange($0)).status } == [200, 200])
    }

    @Test func someoneWhoWasDisabledGetsNothingFromTheBatch() throws {
        let requests = try exchanges("ada", "bo", "cy")
        try server.database.sql("UPDATE user SET disabled = TRUE WHERE username = 'bo'")
        #expect(server.answer(together: requests, in: .appTokens).map { $0?.status } == [200, nil, 200])
        #expect(server.answer(requests[1]).status == 400)

        let answers = server.answer(
            together: [authorize("bo"), authorize("cy"), authorize("cy", at: "x")], in: .appCodes)
        #expect(answers.map { $0?.headers.contains { $0.value.hasPrefix(Self.redirectURI) } } == [false, true, nil])
    }

    @Test func theLimitOnCodesHoldsForEachAccountOfABatch() throws {
        for _ in 0..<13 {
            let requests = (0..<8).flatMap { _ in [authorize("ada"), authorize("bo")] }
            #expect(server.answer(together: requests, in: .appCodes).allSatisfy { $0?.status == 303 })
        }
        #expect(try server.database.sql("SELECT COUNT(*) FROM appauthorization GROUP BY holder") == [["100"], ["100"]])
    }

    @Test func aFullBatchAlsoWorksOffCodesThatARaceLeftOverTheLimit() throws {
        #expect(server.answer(authorize("ada")).status == 303)
        try server.database.sql(
            """
            INSERT INTO appauthorization (id, app_id, session_id, holder, scopes, checked_at, code_hash, code_expires_at,
                redirect_uri)
            SELECT UNHEX(MD5(seq)), app_id, session_id, holder, scopes, checked_at, code_hash, code_expires_at, ''
            FROM appauthorization, seq_1_to_115
            """)
        _ = server.answer(together: Array(repeating: authorize("ada"), count: 16), in: .appCodes)
        #expect(try count("appauthorization") == "100")
    }

    @Test func onlyExchangesOfCodesJoinTheTokenLane() {
        let requests = [authorize("ada"), exchange("code"), token(["grant_type": "refresh_token"])]
        #expect(requests.map(server.lane) == [.appCodes, .appTokens, nil])
    }
}

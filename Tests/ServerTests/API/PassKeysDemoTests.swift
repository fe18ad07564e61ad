import Foundation
import Harness
import LatchkeyWire
import Settings
import SoftwareAuthenticator
import Testing

/// Sends what the iOS app of LittleGreenViper/PassKeysDemo sends, and decodes the answers as strictly as it does.
private struct DemoApp {
    private struct Creation: Decodable {
        struct Options: Decodable {
            struct Party: Decodable { let id: String }
            struct User: Decodable {
                let id: String
                let displayName: String
            }
            let rp: Party
            let user: User
            let challenge: String
        }
        let publicKey: Options
    }

    let stack: Stack
    let http: HTTPClient
    let userID: String = UUID().uuidString
    var token: String = ""

    init(_ stack: Stack) {
        self.stack = stack
        http = stack.client()
    }

    /// The app's base address ends in a slash, so its paths start with two.
    func get(_ query: String) throws -> HTTPResponse {
        try http.get(
            "//index.php?operation=\(query)", headers: token.isEmpty ? [:] : ["Authorization": "Bearer \(token)"])
    }

    func strings(in response: HTTPResponse) throws -> [String: String] {
        try #require(response.status == 200)
        return try #require(JSONSerialization.jsonObject(with: Data(response.body)) as? [String: String])
    }

    mutating func create(named name: String) throws -> (Passkey, [String: String]) {
        let escaped = try #require(name.addingPercentEncoding(withAllowedCharacters: .urlQueryAllowed))
        let body = try get("create&userId=\(userID)&displayName=\(escaped)").body
        let options = try JSONDecoder().decode(Creation.self, from: Data(body)).publicKey
        #expect(options.user.displayName == name)
        let passkey = Passkey(
            rpID: options.rp.id, origin: "https://localhost", userHandle: Base64.decode(options.user.id))
        let signed = passkey.registration(challenge: try #require(Base64.decode(options.challenge))).signed()
        let answer = try strings(in: try post("create", signed.flatJSON))
        token = try #require(answer["bearerToken"])
        return (passkey, answer)
    }

    func beginLogin() throws -> (challenge: [UInt8], allowed: [[UInt8]]) {
        let answer = try #require(JSONSerialization.jsonObject(with: Data(try get("login").body)) as? [String: Any])
        let allowed = try #require(answer["allowedIDs"] as? [String]).compactMap { Data(base64Encoded: $0) }
        return (try #require((answer["challenge"] as? String).flatMap(Base64.decode)), allowed.map(Array.init))
    }

    mutating func login(with passkey: Passkey) throws -> HTTPResponse {
        token = ""
        var body = passkey.assertion(challenge: try beginLogin().challenge).signed { $0.userHandle = nil }.flatJSON
        let id = try #require(
            body["credentialId"]?.string?.addingPercentEncoding(withAllowedCharacters: .alphanumerics))
        body["credentialId"] = nil
        let answer = try post("login&credentialId=\(id)", body)
        if answer.status == 200 { token = answer.text }
        return answer
    }

    /// `JSONSerialization` escapes the slashes in base64.
    private func post(_ query: String, _ body: JSON) throws -> HTTPResponse {
        try http.send(
            "POST", "//index.php?operation=\(query)", headers: ["Content-Type": "application/json"],
            body: Array(body.text.replacing("/", with: "\\/").utf8))
    }
}

@Suite struct PassKeysDemoTests {
    @Test func runsEveryOperationAsTheAppSendsIt() throws {
        var app = DemoApp(try Stack([.appleApps: "ABCDE12345.com.example.demo"]))
        let (passkey, created) = try app.create(named: "Zoë’s phone")
        #expect(created == ["userId": app.userID, "displayName": "Zoë’s phone", "credo": "", "bearerToken": app.token])
        #expect(passkey.userHandle == Array(app.userID.utf8))

        let profile = ["userId": app.userID, "username": "", "displayName": "Z", "credo": "a b c", "email": ""]
        #expect(try app.strings(in: try app.get("update&displayName=Z&credo=a%20b+c")) == profile)
        #expect(try app.strings(in: try app.get("read")) == profile)
        #expect(try app.strings(in: try app.get("update&displayName=Z&credo="))["credo"] == "")

        #expect(try app.get("logout").verdict == "200")
        #expect(try app.get("read").verdict == "401 not_signed_in")
        #expect(try app.beginLogin().allowed == [passkey.id])
        #expect(try app.login(with: passkey).header("Content-Type") == "text/plain")
        #expect(try app.strings(in: try app.get("read"))["userId"] == app.userID)
        #expect(try app.get("create&userId=\(app.userID)").verdict == "409 user_id_taken")

        #expect(try app.get("delete").verdict == "200")
        #expect(try app.login(with: passkey).verdict == "404 credential_deleted")
        #expect(try app.get("create&userId=\(app.userID)").verdict == "409 user_id_taken")
    }

    @Test func listsOtherClientsCredentialsOnlyWhenAskedTo() throws {
        let stack = try Stack()
        let ids = try (0..<3).map { _ in try App(stack).signUp().id }
        #expect(try DemoApp(stack).beginLogin().allowed == [])
        try stack.restartPool([.listCredentials: "true"])
        #expect(try DemoApp(stack).beginLogin().allowed == ids)
    }

    @Test func remembersTheLastFewCredentialsOfAClient() throws {
        let app = App(try Stack())
        let ids = try (0..<7).map { _ in try app.signUp().id }
        let listed = try app.succeed("login")["allowedIDs"]?.array?.compactMap(\.string)
        #expect(listed == ids.reversed().prefix(5).map(Base64.standard))
    }
}

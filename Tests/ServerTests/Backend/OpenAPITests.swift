import Endpoints
import Harness
import LatchkeyServer
import LatchkeyWire
import OpenAPI
import Pages
import Settings
import SoftwareAuthenticator
import Testing

/// Calls every operation for real, and compares each request and answer with the description that the pool serves.
final class OpenAPITests {
    private let site: Stack
    private let validator: SchemaValidator
    private var described: [String: JSON] = [:]
    private var succeeded: Set<String> = []

    init() throws {
        site = try Stack([.basePath: "/auth/", .adminGroup: "admin", .oidc: "true"])
        validator = SchemaValidator(document: try site.client().get("/auth/latchkey/openapi.json").json)
        for path in validator.document["paths"]?.members ?? [] {
            let operation = try #require(path.value.members?.first?.value)
            described[try #require(operation["operationId"]?.string)] = operation
        }
    }

    @Test func describesEveryOperationAsItReallyAnswers() throws {
        let table = Endpoint.all(for: site.settings, pages: Pages(site.settings))
        #expect(OpenAPIDocument(describing: table, settings: site.settings, version: "").gaps == [])
        #expect(validator.document["servers"]?.array?.first?["url"]?.string == site.origin + "/auth")

        try visitOwnAccount()
        try visitBackendsAndAdministration()
        try visitWaysInWithoutAPasskey()
        for name in ["ready", "metrics"] { check(name, try site.metricsClient().get("/\(name)")) }
        let unvisited = Set(described.keys).subtracting(succeeded)
        #expect(unvisited == [], "Add a successful `try call(…)` of each of these to \(#fileID).")

        for name in described.keys { check(name, try App(site, .token).call(name, ["id": 5, "username": 5])) }
    }

    private func visitOwnAccount() throws {
        let person = App(site, .token)
        let first = try register(person, "createUser", ["username": "alice", "session": "token"])
        try authenticate(person, "login", ["username": "alice", "session": "token"], with: first)
        try authenticate(person, "confirm", [:], with: first)
        let second = try register(person, "addPasskey", ["name": "Phone"])
        try call(person, "updateUser", ["displayName": "Alice", "credo": "Hello"])
        try call(person, "verify", ["group": "*", "maxAge": 3600])
        try call(person, "checkReturn", ["url": site.origin + "/app"])
        for name in ["health", "readUser", "listPasskeys", "listSessions", "listActivity", "createLink"] {
            try call(person, name)
        }
        try call(person, "readApp", ["clientId": try OpenIDApp(on: site).id])
        try call(person, "listApps")
        try call(person, "renamePasskey", ["id": second.base64URLID, "name": "Tablet"])
        try call(person, "deletePasskey", ["id": second.base64URLID])
        try call(person, "revokeSession", ["id": "others"])
        let code = try call(person, "createRecoveryCodes")["codes"]?.array?.first
        try call(person, "readGrant", ["grant": code])
        try call(person, "logout")
        try register(person, "addPasskey", ["grant": code, "session": "token"])
        try call(person, "deleteUser")
    }

    private func visitWaysInWithoutAPasskey() throws {
        let app = try OpenIDApp(on: site, options: ["--gate", "https://git.example.test", "--tokens", "--device"])
        let (person, kiosk) = (App(site, .token), App(site, .browser))
        let codes = try (0..<2).map { _ in try call(kiosk, "beginDeviceSignIn", ["clientId": app.id])["code"] }
        try person.signUp("dora")
        try call(kiosk, "pollDeviceSignIn", ["code": codes[1]])
        for name in ["readDeviceRequest", "approveDevice"] { try call(person, name, ["code": codes[0]]) }
        try call(person, "denyDevice", ["code": codes[1]])
        try call(person, "drawQRCode", ["url": call(person, "createLink")["url"]])
        let ids = try (0..<2).map { _ in try call(person, "createToken", ["clientId": app.id, "name": "git"])["id"] }
        for name in ["listTokens", "listSessions"] { try call(person, name) }
        try call(person, "revokeToken", ["id": ids[0]])
        let admin = try site.backend(named: "tokens", role: "admin")
        try call(admin, "adminListTokens")
        try call(admin, "adminRevokeToken", ["id": ids[1]])
    }

    private func visitBackendsAndAdministration() throws {
        let (backend, person) = (try site.backend(group: "customers"), App(site, .token))
        let account: JSON = ["externalId": "17"]
        let grant = try call(backend, "enroll", account.with("username", "bob").with("conditional", true))["grant"]
        try call(person, "readGrant", ["grant": grant])
        let passkey = try register(person, "addPasskey", ["grant": grant])
        let ticket = try authenticate(person, "login", ["session": "ticket", "context": "a"], with: passkey)
        try call(backend, "redeem", ticket.with("context", "a").with("externalId", "17"))
        try person.signIn(with: passkey)
        let administrator = App(site, .token)
        let own = try administrator.signUp("ada")
        try call(backend, "redeem", try person.ticket(by: own))
        try site.latchkey("users", "group", "ada", "add", "admin").checked()
        try administrator.signIn(with: own)

        for admin in [administrator, try site.backend(named: "script", role: "admin")] {
            let invitation = try call(
                admin, "adminInvite", ["username": "carol", "groups": ["staff"], "expiresIn": 60])
            try site.sql("INSERT INTO reservedname VALUES (UNHEX(SHA2('gone', 256)), '')")
            try call(admin, "adminReleaseUsername", ["username": "gone"])
            for name in ["adminReadRole", "adminCountEvents"] { try call(admin, name) }
            for name in [
                "adminListUsers", "adminListInvitations", "adminListGroups", "adminListEvents", "adminListApps",
            ] {
                try call(admin, name, ["limit": 1])
                try call(admin, name)
            }
            try call(admin, "adminListEvents", account.with("order", "newest"))
            let changed = try call(admin, "adminUpdateInvitation", ["id": invitation["id"], "reissue": true])
            try call(admin, "adminRevokeInvitation", ["id": changed["id"]])
            let file = Base64.standard(Array("username\nafter\(changed["id"]?.string ?? "")".utf8))
            for isTrial in [true, false] { try call(admin, "adminInviteFromFile", ["file": file, "dryRun": isTrial]) }
            let ledger: JSON = ["clientId": "ledger"]
            let settings: JSON = ["name": "Ledger", "groups": ["*"], "redirectUris": ["https://ledger.test/in"]]
            try call(admin, "adminAddApp", ledger + settings)
            for name in ["adminUpdateApp", "adminReadApp", "adminNewAppSecret", "adminListAccess", "adminRemoveApp"] {
                try call(admin, name, ledger)
            }
            try call(admin, "adminReadUser", account)
            try call(admin, "adminUpdateUser", account.with("email", "bob@example.test"))
            try call(admin, "adminCreateLink", account)
        }
        try call(backend, "adminRenamePasskey", account.with("id", passkey.base64URLID).with("name", "Phone"))
        try call(backend, "adminLogout", account.with("revokeCodes", true))
        try call(backend, "adminDeletePasskey", account.with("id", passkey.base64URLID))
        try call(administrator, "adminUpdateUser", account.with("cleanStart", true))
        try call(backend, "adminDeleteUser", account)
    }

    @discardableResult
    private func call(_ app: App, _ name: String, _ body: JSON = [:]) throws -> JSON {
        let schema = described[name]?["requestBody"]?["content"]?["application/json"]?["schema"] ?? .null
        var read = body
        for ignored in ["rawId", "clientExtensionResults"] { read[ignored] = nil }
        #expect(validator.problems(in: read, against: schema, at: "the request of \(name)") == [])
        let answer = try app.call(name, body)
        try #require(answer.status == 200, "\(name) answered \(answer)")
        check(name, answer)
        return answer.json
    }

    private func check(_ name: String, _ answer: HTTPResponse) {
        if answer.status == 200 { succeeded.insert(name) }
        let type = String(answer.header("Content-Type")?.prefix { $0 != ";" } ?? "")
        let response = described[name]?["responses"]?[answer.status == 200 ? "200" : "default"]
        let problems = validator.problems(
            in: type == "application/json" ? answer.json : .string(answer.text),
            against: response?["content"]?[type]?["schema"] ?? .null, at: "the answer of \(name)")
        #expect(problems == [], "Correct the description in Sources/OpenAPI/Descriptions.")
    }

    @discardableResult
    private func register(_ app: App, _ name: String, _ arguments: JSON) throws -> Passkey {
        let options = App.Options(json: try call(app, name, arguments)["publicKey"] ?? .null)
        let passkey = Passkey(rpID: site.settings.rpID, origin: site.origin, userHandle: options.userHandle)
        try call(app, name, passkey.registration(challenge: options.challenge).signed().json)
        return passkey
    }

    @discardableResult
    private func authenticate(_ app: App, _ name: String, _ arguments: JSON, with passkey: Passkey) throws -> JSON {
        let options = App.Options(json: try call(app, name, arguments)["publicKey"] ?? .null)
        var body = passkey.assertion(challenge: options.challenge).signed().json
        body["context"] = arguments["context"]
        return try call(app, name, body)
    }
}

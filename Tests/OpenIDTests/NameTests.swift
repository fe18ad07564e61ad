import Accounts
import Harness
import LatchkeyWire
import Testing

extension OpenID {
    /// Given and family names, and groups that are named in people's own words.
    struct NameTests {
        private let site: Provider
        private let person: Person
        private var stack: Stack { site.stack }

        init() throws {
            site = try #require(Provider.shared)
            person = try Person(on: site.stack)
        }

        private func names(in json: JSON, _ given: String = "givenName", _ family: String = "familyName") -> [String?] {
            [json[given]?.string, json[family]?.string]
        }

        private func claims(_ browser: HTTPClient, scope: String = "openid profile") throws -> [String?] {
            let tokens = try site.app.signIn(browser, ["scope": scope])
            #expect(try site.app.userinfo(tokens.access).json["given_name"] == tokens.claims["given_name"])
            return names(in: tokens.claims, "given_name", "family_name")
        }

        private func client(withKeyOf role: String) throws -> App {
            let client = App(stack, .token)
            client.token = try stack.json("keys", "add", role + person.name, "--role", role)["key"]?.string
            return client
        }

        @Test func namesAreSetLikeAnEmailAndSentUnderProfile() throws {
            #expect(try claims(person.browser) == [nil, nil])
            try stack.json("users", "update", person.name, "--given-name", " Zoë ", "--family-name", "van der Berg")
            #expect(try claims(person.browser) == ["Zoë", "van der Berg"])
            #expect(try claims(person.browser, scope: "openid email") == [nil, nil])
            try person.client.call("updateUser", ["givenName": "Mallory"])
            let updated = try client(withKeyOf: "admin").succeed(
                "adminUpdateUser", ["userId": person.id, "familyName": ""])
            #expect(names(in: updated) == ["Zoë", nil])

            let enrollment: JSON = ["externalId": person.name, "givenName": "Ada", "familyName": "King"]
            let id = try client(withKeyOf: "backend").succeed("enroll", enrollment)["userId"]?.string ?? ""
            #expect(try names(in: stack.json("users", "show", id)) == ["Ada", "King"])
        }

        @Test func anInvitationAndAnExportCarryNamesAndGroups() throws {
            let username = "new" + person.name
            let url = try stack.json(
                "invite", "--username", username, "--given-name=Ada", "--family-name=King", "--group=Büro 2")["url"]
            let invited = App(stack, .browser)
            try invited.register(
                "createUser", ["grant": url?.string?.split(separator: "#grant=").last.map(String.init)])
            #expect(try claims(invited.http) == ["Ada", "King"])

            let line = try stack.latchkey("export").checked().split(separator: "\n").first { $0.contains(username) }
            let other = try Stack()
            try other.latchkey("import", "-", input: String(try #require(line))).checked()
            let imported = try other.json("users", "show", username)
            #expect(names(in: imported) == ["Ada", "King"] && imported["groups"] == ["Büro 2"].json)
        }

        @Test func aGroupMayBeNamedInAnyWords() throws {
            let app = try OpenIDApp(on: stack, group: "Bu\u{308}ro", options: ["--claim", "a%3A100%:level=3"])
            try stack.json("users", "group", person.name, "add", " Domain  Admins", "büro", "a:100%")
            #expect(try app.authorize(person.browser).status == 403)
            try stack.json("users", "group", person.name, "add", "Büro")
            let claims = try app.signIn(person.browser, ["scope": "openid groups"]).claims
            #expect(
                claims["groups"] == ["Büro", "Domain Admins", "a:100%", "büro"].json && claims["level"]?.integer == 3)

            let verified = try person.client.call("verify", ["group": "nobody, Bu\u{308}ro"])
            #expect(verified.header("Latchkey-Groups") == "B%C3%BCro,Domain Admins,a:100%25,b%C3%BCro")
            #expect(try person.client.call("verify", ["group": "Buro,BÜRO,Domain"]).status == 403)
            try stack.json("users", "group", person.name, "remove", "Ｂüro")
            #expect(try app.authorize(person.browser).status == 403 && person.logouts() == [app.id: "unsupported"])

            let long = (0..<20).map { "\($0)" + String(repeating: "総", count: 60) }.joined(separator: ",")
            let refused = try stack.latchkey("users", "group", person.name, "add", long, "--json")
            #expect(refused.output.contains("too_many_groups"))
        }
    }
}

struct GroupNameTests {
    @Test(arguments: [
        "", " ", "*", "＊", "a,b", "a，b", "a\nb", "a\u{200b}", "\u{202e}a", String(repeating: "é", count: 65),
    ])
    func refuses(_ text: String) {
        #expect(throws: InvalidValue.self) { try GroupName(text) }
    }

    @Test func aNameIsItsOwnNormalFormAndSurvivesAListAndAHeader() throws {
        let pieces = [
            "a", "A", " ", "\u{3000}", "\u{301}", "e", "％", "%41", "’", "\u{d4e}", "😀", "*", "\u{212a}", "\"",
        ]
        var seed: UInt64 = 6
        func piece() -> String {
            seed = seed &* 6_364_136_223_846_793_005 &+ 1_442_695_040_888_963_407
            return pieces[Int(seed >> 33) % pieces.count]
        }
        let names = (0..<1000).compactMap { _ in try? GroupName(piece() + piece() + piece()).text }
        let bytes = { (names: [String]) in names.map { Array($0.utf8) } }
        #expect(try names.count > 900 && bytes(names.map { try GroupName($0).text }) == bytes(names))
        #expect(bytes(GroupName.list(column: names.joined(separator: ","))) == bytes(names))
        let header = Array(GroupName.header(names).utf8)
        #expect(header.allSatisfy { $0 >= 0x20 && $0 < 0x7f })
        #expect(
            bytes(header.split(separator: UInt8(ascii: ",")).compactMap { PercentEncoding.decode($0) }) == bytes(names))
    }
}

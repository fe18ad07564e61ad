import Harness
import LatchkeyWire
import Settings
import Testing

extension OpenID {
    /// What people, apps and operators meet, beyond the specifications.
    struct AppTests {
        private let site: Provider
        private let person: Person

        init() throws {
            site = try #require(Provider.shared)
            person = try Person(on: site.stack)
        }

        @Test func aNonMemberGetsAPageAndAMemberGetsTheirClaims() throws {
            let app = try OpenIDApp(on: site.stack, group: "wiki")
            let page = try app.authorize(person.browser)
            #expect(page.status == 403 && page.location.isEmpty)
            #expect(page.text.contains("No access to \(app.name)"))
            #expect(try site.lastEvent(of: app).suffix(2) == ["wiki", "no group"])
            #expect(try app.authorize(person.browser, ["prompt": "none"]).oauthVerdict == "303 access_denied")
            #expect(try !listedApps().contains(app.name))

            try person.join("wiki")
            try person.join("another")
            try person.setEmail()
            let tokens = try app.signIn(person.browser, ["scope": "openid profile email groups unknown"])
            let claims: JSON = [
                "sub": person.id, "name": "Zoë Example", "preferred_username": person.name, "email": person.email,
                "email_verified": true, "groups": ["another", "wiki"],
            ]
            #expect(try app.userinfo(tokens.access).json == claims)
            for claim in claims.members ?? [] { #expect(tokens.claims[claim.name] == claim.value) }
            #expect(try site.lastEvent(of: app).prefix(3) == ["app_sign_in", "", app.name])
            #expect(try listedApps().contains(app.name))
            #expect(try site.stack.value("SELECT sessions FROM admin_apps WHERE client_id = '\(app.id)'") == "1")
        }

        @Test func everyoneDoesNotIncludeAManagedAccount() throws {
            let token = try site.app.signIn(person.browser).access
            try person.sql("UPDATE user SET account_external_id = id WHERE id = {id}")
            #expect(try site.app.authorize(person.browser).status == 403)
            #expect(try site.app.userinfo(token).status == 401)
        }

        @Test func stateAndNonceComeBackExactly() throws {
            let text = "a b+c&d=e%41#\r\n\0\"é e\u{301} 🔑"
            let answer = try site.app.authorize(person.browser, ["state": text, "nonce": text])
            #expect(answer.redirectFields["state"]?.isIdentical(toText: text) == true)
            let tokens = try OpenIDApp.Tokens(site.app.exchange(answer.redirectFields["code"] ?? ""))
            #expect(tokens.claims["nonce"]?.string?.isIdentical(toText: text) == true)

            let longest = ["state": String(repeating: "s", count: 2048), "nonce": String(repeating: "é", count: 256)]
            #expect(try site.app.signIn(person.browser, longest).claims["nonce"]?.string == longest["nonce"])
            let overState = try site.app.authorize(person.browser, ["state": String(repeating: "s", count: 2049)])
            #expect(overState.status == 400)
            let overNonce = try site.app.authorize(person.browser, ["nonce": String(repeating: "n", count: 513)])
            #expect(overNonce.oauthVerdict == "303 invalid_request")
        }

        @Test func aRedirectURIKeepsItsOwnQuery() throws {
            let app = try OpenIDApp(on: site.stack, redirectURI: "https://app.example.test/?page=sso")
            #expect(try app.authorize(person.browser).location.hasPrefix("https://app.example.test/?page=sso&code="))
        }

        @Test func anonymousRequestsWriteNoRows() throws {
            let rows = { try ["appauthorization", "event", "userauthchallenge"].map(site.stack.count) }
            let before = try rows()
            for changes in [[:], ["prompt": "none"], ["prompt": "login"], ["max_age": "0"]] {
                #expect(try site.app.authorize(site.stack.client(), changes).status == 303)
            }
            // The sweeper may have deleted some meanwhile.
            #expect(try zip(rows(), before).allSatisfy { $0 ?? .max <= $1 ?? 0 })
            _ = try site.app.authorize(person.browser, ["redirect_uri": "https://other.test/"])
            let newest = try site.stack.sql("SELECT anonymous, user_id IS NULL FROM event ORDER BY id DESC LIMIT 1")
            #expect(newest == [["1", "1"]])
        }

        @Test func aMistakeInSettingUpExplainsItself() throws {
            let wrong = "https://app.example.test/callback/"
            _ = try site.app.authorize(site.stack.client(), ["redirect_uri": wrong])
            let event = try site.lastEvent(of: site.app)
            #expect(event.prefix(2) == ["app_sign_in", "invalid_request"])
            #expect(event.suffix(2) == [site.app.redirectURI, wrong])
            let shown = try site.stack.latchkey("apps", "show", site.app.name).checked()
            #expect(shown.contains("expected  \(site.app.redirectURI)\n  received  \(wrong)\n"))
        }

        @Test func neitherADumpNorTheLogHoldsASecret() throws {
            let secret = try #require(site.app.secret)
            let code = try site.app.code(for: person.browser)
            let tokens = try OpenIDApp.Tokens(site.app.exchange(code))
            let secrets = [secret, code, tokens.access, tokens.refresh, tokens.id]
            for text in secrets {
                _ = try site.app.authorize(person.browser, ["client_id": text])
                _ = try site.app.authorize(person.browser, ["redirect_uri": "https://other.test/?x=" + text])
                _ = try site.app.post("token", ["grant_type": text])
            }
            let columns = [
                "CONCAT_WS(' ', detail, expected, received) FROM event", "HEX(secret_hash) FROM app",
                "HEX(CONCAT_WS('', code_hash, refresh_hash, chain_hash)) FROM appauthorization",
                "HEX(token_hash) FROM apptoken",
            ]
            let dump = try columns.flatMap { try site.stack.sql("SELECT " + $0).joined() }.joined() + site.stack.poolLog
            for text in secrets { #expect(!dump.contains(text.suffix(30))) }
            for text in secrets.dropLast() {
                let bytes = try #require(Base64.decode(String(text.dropFirst(4))))
                #expect(!dump.contains(Hex.encode(Array(bytes.suffix(32))).uppercased()))
            }
            // A private key in the clear would hold its own modulus.
            #expect(try site.stack.sql("SELECT DISTINCT LOCATE(modulus, encrypted_key) FROM signingkey") == [["0"]])
        }

        @Test func browserAppsMayCallFromAnyOriginWithoutCookies() throws {
            for origin in ["https://app.example.test", site.stack.origin] {
                let headers = ["Origin": origin]
                let code = try site.browserApp.code(for: person.browser)
                let answers = [
                    try site.stack.client().send("OPTIONS", site.app.path("userinfo"), headers: headers),
                    try site.stack.client().get(site.app.path("keys"), headers: headers),
                    try site.browserApp.exchange(code, headers: headers),
                    try person.browser.get(site.app.path("userinfo"), headers: headers),
                ]
                #expect(answers.map(\.status) == [204, 200, 200, 401])
                for answer in answers {
                    #expect(answer.headers(named: "Access-Control-Allow-Origin") == ["*"])
                    #expect(answer.header("Access-Control-Allow-Credentials") == nil)
                }
            }
        }

        @Test func badTokenRequestsGetOAuthsErrors() throws {
            let path = site.app.path("token")
            let both = ["grant_type": "refresh_token", "client_secret": site.app.secret ?? ""]
            let answers = [
                try site.stack.client().get(path), try site.stack.client().post(path, json: ["client_id": site.app.id]),
                try site.app.post("token", [:]), try site.app.post("token", both),
                try site.app.post("token", ["grant_type": "authorization_code"]),
                try site.stack.client().post(path, form: "client_id=%ff"),
                try site.stack.client().post(path, form: "client_id=%F0%9F%94%91"),
                try site.app.post("token", [:], headers: ["Authorization": "Basic !"]),
            ]
            let expected = ["405 invalid_request"] + Array(repeating: "400 invalid_request", count: 5)
            #expect(answers.map(\.oauthVerdict) == expected + ["401 invalid_client", "401 invalid_client"])
            #expect(answers.last?.header("WWW-Authenticate")?.hasPrefix("Basic") == true)
        }

        @Test func aNewSecretEndsTheOldOne() throws {
            var app = try OpenIDApp(on: site.stack)
            let refresh = try app.signIn(person.browser).refresh
            let printed = try site.stack.latchkey("apps", "new-secret", app.name, "--json").checked()
            #expect(try app.refresh(refresh).oauthVerdict == "401 invalid_client")
            app.secret = try JSON(parsing: Array(printed.utf8))["clientSecret"]?.string
            #expect(try app.refresh(refresh).status == 200)
            #expect(try site.stack.latchkey("apps", "new-secret", site.browserApp.name).status == 1)
        }

        @Test func theCommandSaysWhatIsWrongAndWarnsOfStrangers() throws {
            let uri = "--redirect-uri=https://new.example.test/cb"
            let mistakes = [
                ["add", "New", uri]: "--group", ["add", "New", "--group=a"]: "--redirect-uri",
                ["add", "New", "--group=a\tb", uri]: "not a group name",
                ["add", "New", "--group=a", "--redirect-uri=http://new.example.test/"]: "Use https://",
                ["add", "My", "App", "--group=a", uri]: "Quote a name",
                ["add", site.app.name.lowercased(), "--group=a", uri]: "already called",
                ["update", site.app.name]: "what to change", ["update", site.app.name, "--public"]: "does not go with",
                ["add", "New", "--group=a", "--redirect-uri=javascript:alert(1)"]: "Browsers act on",
                ["add", "New", "--group=a", uri, "--client-id=a b"]: "A client id has",
                ["add", "New", "--group=a", uri, "--client-id=" + site.app.id]: "already has the client id",
                ["add", site.app.id, "--group=a", uri]: "already has the client id",
                ["add", "New", "--group=a", uri, "--claim=a:Email=1"]: "standard claim",
                ["add", "New", "--group=a", uri, "--claim=a:role=admin"]: "double quotes",
                ["add", "New", "--group=a", uri, "--claim=role"]: "GROUP:NAME=JSON",
                ["add", "New", "--group=a", uri, "--backchannel-logout-uri=app.example:/x"]: "https://",
                ["add", "New", "--group=a", uri, "--backchannel-logout-uri=http://new.example.test/"]:
                    "--allow-plain-http",
                ["add", "New", "--group=a", uri + "?a=b&state=c"]: "state in its query",
                ["show", "Nothing"]: "No app has",
            ]
            for (words, advice) in mistakes {
                let outcome = try Programs.run(
                    [Programs.latchkey, "apps", "--config", site.stack.configuration] + words)
                #expect(outcome.status != 0 && outcome.errors.contains(advice), "\(words): \(outcome.errors)")
            }
            let added = try site.stack.latchkey("apps", "add", "New", "--group", "*", uri)
            #expect(added.output.contains(site.issuer) && added.output.contains("lks_"))
            #expect(added.errors.contains("strangers"))
            #expect(try !site.stack.latchkey("apps", "update", "new", "--group", "staff").errors.contains("strangers"))
            let listed = try site.stack.latchkey("apps", "list").checked()
            #expect(listed.contains("https://new.example.test/cb") && !listed.contains("lks_"))
        }

        @Test func onlyAdministratorsListEveryApp() throws {
            let key = try JSON(
                parsing: Array(site.stack.latchkey("keys", "add", "apps", "--role=reader", "--json").checked().utf8))
            let reader = App(site.stack, .token)
            try reader.signIn(with: person.passkey)
            #expect(try reader.call("adminListApps").status == 403)
            reader.token = key["key"]?.string
            let apps = try reader.succeed("adminListApps")["apps"]?.array ?? []
            let listed = try #require(apps.first { $0["clientId"]?.string == site.nativeApp.id })
            #expect(listed["public"]?.bool == true && listed["redirectUris"] == [site.nativeApp.redirectURI].json)
        }

        /// Read one at a time, so that the paging is tested too.
        private func listedApps() throws -> [String] {
            var names: [String] = []
            var after: JSON?
            repeat {
                let page = try person.client.succeed("listApps", ["limit": 1, "after": after])
                names += page["apps"]?.array?.compactMap { $0["name"]?.string } ?? []
                after = page["next"]
            } while after != nil
            return names
        }
    }
}

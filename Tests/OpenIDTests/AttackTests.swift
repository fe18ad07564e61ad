import Harness
import LatchkeyWire
import Testing

extension OpenID {
    /// The attacks of RFC 9700 that a provider must stop, by its sections. Sections 4.9 and 4.13 concern resource
    /// servers and proxies, and 4.17 concerns `postMessage`, which Latchkey does not use.
    struct AttackTests {
        @Test(arguments: redirects + codes + tokens + pages)
        func stops(_ row: Row) throws { try row.run() }

        private static let redirects: [Row] = [
            Row("4.1 redirect look-alikes") { site, person in
                let lookAlikes = [
                    "https://app.example.test/callback/", "https://app.example.test/callback/../x",
                    "https://app.example.test/Callback", "https://APP.example.test/callback",
                    "https://app.example.test:443/callback", "https://app.example.test:8443/callback",
                    "https://app.example.test/callback?next=x", "https://app.example.test/callback#x",
                    "https://app.example.test/%63allback", "https://app.example.test.other.test/callback",
                    "https://sub.app.example.test/callback", "https://app.example.test@other.test/callback",
                    #"https://other.test\@app.example.test/callback"#, "http://app.example.test/callback",
                    "//app.example.test/callback", "https://app.example.test/callback\n", OpenIDApp.logoutURI,
                    "https://app.example.test/callbac\u{212A}", "",
                ]
                for uri in lookAlikes {
                    for app in [site.app, site.browserApp] {
                        let answer = try app.authorize(person.browser, ["redirect_uri": uri])
                        #expect(answer.status == 400 && answer.location.isEmpty, "\(uri)")
                    }
                }
                let twice = site.app.request() + "&redirect_uri=https://other.test/"
                #expect(try person.browser.get(site.app.path("authorize") + "?" + twice).status == 400)
            },
            Row("4.1 only the port of a public app's loopback address may differ") { site, person in
                let statuses = [
                    "http://127.0.0.1:50000/callback": 200, "http://127.0.0.1:50000/other": 400,
                    "http://localhost:50000/callback": 400, "http://127.0.0.2/callback": 400,
                    "http://127.0.0.1.other.test/callback": 400, "http://127.0.0.1:80@other.test/callback": 400,
                    "https://127.0.0.1:50000/callback": 400,
                ]
                for (uri, status) in statuses {
                    #expect(
                        try site.nativeApp.authorize(person.browser, ["redirect_uri": uri]).status == status, "\(uri)")
                }
                let confidential = try OpenIDApp(on: site.stack, redirectURI: "http://127.0.0.1/callback")
                #expect(try confidential.authorize(person.browser).status == 303)
                let otherPort = ["redirect_uri": "http://127.0.0.1:50000/callback"]
                #expect(try confidential.authorize(person.browser, otherPort).status == 400)
            },
            Row("4.4 mix-up: errors name the issuer too") { site, person in
                let answer = try site.app.authorize(person.browser, ["scope": "profile"])
                #expect(answer.oauthVerdict == "303 invalid_scope")
                #expect(answer.redirectFields["iss"] == site.issuer)
            },
            Row("4.11 open redirects") { site, person in
                let foreign = "https://other.test/"
                let requests = [
                    ["client_id": "unknown", "redirect_uri": foreign], ["redirect_uri": foreign, "prompt": "none"],
                    ["redirect_uri": foreign, "response_type": "token"],
                ]
                for changes in requests { #expect(try site.app.authorize(person.browser, changes).location == "") }
                let hint = try site.app.signIn(person.browser).id
                let logouts = [
                    ["post_logout_redirect_uri": OpenIDApp.logoutURI],
                    ["post_logout_redirect_uri": foreign, "id_token_hint": hint],
                    ["post_logout_redirect_uri": site.app.redirectURI, "client_id": site.app.id],
                    [
                        "post_logout_redirect_uri": OpenIDApp.logoutURI, "id_token_hint": hint,
                        "client_id": site.otherApp.id,
                    ],
                ]
                for fields in logouts {
                    for browser in [person.browser, site.stack.client()] {
                        let answer = try browser.get(site.app.path("logout") + "?" + OpenIDApp.encode(fields))
                        #expect(answer.status == 400 && answer.location.isEmpty)
                    }
                }
            },
            Row("4.12 a POST is answered with 303, never 307") { site, person in
                let answer = try person.browser.post(site.app.path("authorize"), form: site.app.request())
                #expect(answer.status == 303 && answer.redirectFields["code"] != nil)
            },
        ]

        private static let codes: [Row] = [
            Row("2.1.2 and 2.4 implicit, hybrid and password grants") { site, person in
                for type in ["token", "id_token", "code token", "code id_token", "none"] {
                    let answer = try site.app.authorize(person.browser, ["response_type": type])
                    #expect(answer.oauthVerdict == "303 unsupported_response_type")
                }
                for type in ["password", "client_credentials"] {
                    #expect(
                        try site.app.post("token", ["grant_type": type]).oauthVerdict == "400 unsupported_grant_type")
                }
            },
            Row("4.2.4 code replay revokes the tokens") { site, person in
                let app = site.browserApp
                let code = try app.code(for: person.browser)
                let tokens = try OpenIDApp.Tokens(app.exchange(code))
                // Someone who only found the used code cannot end the sign-in with it.
                #expect(try site.nativeApp.exchange(code).oauthVerdict == "400 invalid_grant")
                #expect(try app.exchange(code, ["code_verifier": ""]).oauthVerdict == "400 invalid_grant")
                #expect(try app.userinfo(tokens.access).status == 200)
                #expect(try app.exchange(code).oauthVerdict == "400 invalid_grant")
                #expect(try app.userinfo(tokens.access).status == 401)
                #expect(try app.refresh(tokens.refresh).oauthVerdict == "400 invalid_grant")
            },
            Row("4.2.4 a raced code is spent once") { site, person in
                let code = try site.app.code(for: person.browser)
                let verdicts = try simultaneously(4) { _ in try site.app.exchange(code).oauthVerdict }
                #expect(verdicts.sorted() == ["200"] + Array(repeating: "400 invalid_grant", count: 3))
            },
            Row("4.3 an expired code") { site, person in
                let code = try site.app.code(for: person.browser)
                try site.stack.sql(
                    "UPDATE appauthorization SET code_expires_at = code_expires_at - INTERVAL 121 SECOND")
                #expect(try site.app.exchange(code).oauthVerdict == "400 invalid_grant")
            },
            Row("4.5 code injection, and a stolen code") { site, person in
                let code = try site.browserApp.code(for: person.browser)
                let spoilt = [
                    ["code_verifier": ""], ["code_verifier": String(OpenIDApp.verifier.reversed())],
                    ["code_verifier": OpenIDApp.challenge], ["redirect_uri": "https://app.example.test/other"],
                    ["client_id": site.nativeApp.id], ["code": forged(code)],
                ]
                for changes in spoilt {
                    #expect(
                        try site.browserApp.exchange(code, changes).oauthVerdict == "400 invalid_grant", "\(changes)")
                }
                #expect(try site.browserApp.exchange(code).status == 200)
            },
            Row("4.5 another app's code, and a code without the secret") { site, person in
                let code = try site.app.code(for: person.browser)
                #expect(try site.otherApp.exchange(code).oauthVerdict == "400 invalid_grant")
                for secret in [nil, "", site.otherApp.secret, forged(site.app.secret ?? "")] {
                    var impostor = site.app
                    impostor.secret = secret
                    #expect(try impostor.exchange(code, ["code_verifier": ""]).oauthVerdict == "401 invalid_client")
                }
                #expect(try site.app.exchange(code).status == 200)
            },
            Row("4.8 PKCE downgrade") { site, person in
                let weaker = [
                    ["code_challenge": "", "code_challenge_method": ""], ["code_challenge_method": "plain"],
                    ["code_challenge_method": ""], ["code_challenge": "short"],
                ]
                for changes in weaker {
                    #expect(
                        try site.browserApp.authorize(person.browser, changes).oauthVerdict == "303 invalid_request")
                }
                let stripped = try site.app.code(for: person.browser)
                let verifier = ["code_verifier": OpenIDApp.verifier]
                #expect(try site.app.exchange(stripped, verifier).oauthVerdict == "400 invalid_grant")
                let pkce = ["code_challenge": OpenIDApp.challenge, "code_challenge_method": "S256"]
                #expect(
                    try site.app.exchange(site.app.code(for: person.browser, pkce)).oauthVerdict == "400 invalid_grant")
            },
        ]

        private static let tokens: [Row] = [
            Row("4.3.2 a token in a URL is not read") { site, person in
                let token = try site.app.signIn(person.browser).access
                #expect(try site.stack.client().get(site.app.path("userinfo") + "?access_token=\(token)").status == 401)
            },
            Row("4.10 a token opens nothing else, and nothing else opens userinfo") { site, person in
                let code = try site.app.code(for: person.browser)
                let tokens = try OpenIDApp.Tokens(site.app.exchange(code))
                let outsider = App(site.stack, .token)
                for token in [code, tokens.access, tokens.refresh, tokens.id] {
                    outsider.token = token
                    #expect(try outsider.call("readUser").status == 401)
                }
                try outsider.signIn(with: person.passkey)
                let swapped = "lka_" + code.dropFirst(4)
                for token in [code, swapped, tokens.refresh, tokens.id, forged(tokens.access), outsider.token ?? ""] {
                    #expect(try site.app.userinfo(token).oauthVerdict == "401 invalid_token")
                }
                #expect(try site.app.refresh(tokens.access).oauthVerdict == "400 invalid_grant")
            },
            Row("4.10 another app's tokens") { site, person in
                let tokens = try site.app.signIn(person.browser)
                for token in [tokens.access, tokens.refresh] {
                    #expect(try site.otherApp.post("introspect", ["token": token]).json == ["active": false])
                    #expect(try site.otherApp.post("revoke", ["token": token]).oauthVerdict == "400 invalid_grant")
                    #expect(try site.app.post("introspect", ["token": token]).json["active"]?.bool == true)
                }
                #expect(try site.browserApp.refresh(tokens.refresh).oauthVerdict == "400 invalid_grant")
                #expect(
                    try site.browserApp.post("introspect", ["token": tokens.access]).oauthVerdict
                        == "401 invalid_client")
            },
            Row("4.14 refresh reuse ends a public app's chain") { site, person in
                let app = site.browserApp
                let first = try app.signIn(person.browser)
                let second = try OpenIDApp.Tokens(app.refresh(first.refresh))
                // One that was never valid proves no theft, so it must not let a stranger end the chain.
                #expect(try app.refresh(forged(second.refresh, at: 40)).oauthVerdict == "400 invalid_grant")
                let third = try OpenIDApp.Tokens(app.refresh(second.refresh))
                #expect(try app.refresh(first.refresh).oauthVerdict == "400 invalid_grant")
                #expect(try app.refresh(third.refresh).oauthVerdict == "400 invalid_grant")
                #expect(try app.userinfo(third.access).status == 401)
            },
            Row("4.14 a refresh cannot widen the scope") { site, person in
                let tokens = try site.app.signIn(person.browser, ["scope": "openid profile"])
                #expect(
                    try site.app.refresh(tokens.refresh, ["scope": "openid groups"]).oauthVerdict == "400 invalid_scope"
                )
                let narrow = try OpenIDApp.Tokens(site.app.refresh(tokens.refresh, ["scope": "openid"]))
                #expect(try site.app.userinfo(narrow.access).json == ["sub": person.id])
            },
            Row("a hint that is forged, another app's or another person's") { site, person in
                let hint = try site.app.signIn(person.browser).id
                let parts = hint.split(separator: ".")
                let unsigned = Base64.url(Array(#"{"alg":"none"}"#.utf8)) + ".\(parts[1])."
                for bad in [unsigned, forged(hint), try site.otherApp.signIn(person.browser).id] {
                    #expect(
                        try site.app.authorize(person.browser, ["id_token_hint": bad]).oauthVerdict
                            == "303 invalid_request")
                }
                let answer = try site.app.authorize(Person(on: site.stack).browser, ["id_token_hint": hint])
                #expect(answer.oauthVerdict == "303 login_required")
            },
        ]

        private static let pages: [Row] = [
            Row("4.7 a forged click") { site, person in
                let form = try site.nativeApp.authorize(person.browser).form
                let others = try site.nativeApp.authorize(Person(on: site.stack).browser).form
                let otherRequest = try site.nativeApp.authorize(person.browser, ["state": "other"]).form
                for fields in [[:], others.fields, otherRequest.fields] {
                    let answer = try person.browser.post(form.action, form: OpenIDApp.encode(fields))
                    #expect(answer.redirectFields["code"] == nil)
                }
                let silent = try site.nativeApp.authorize(person.browser, ["prompt": "none"])
                #expect(silent.oauthVerdict == "303 consent_required")
                let answer = try person.browser.post(form.action, form: OpenIDApp.encode(form.fields))
                #expect(try site.nativeApp.exchange(answer.redirectFields["code"] ?? "").status == 200)
            },
            Row("4.16 framing, 4.2 Referer and 2.6 CORS") { site, person in
                let pages = [
                    try site.nativeApp.authorize(person.browser),
                    try site.app.authorize(person.browser, ["client_id": "unknown"]),
                    try person.browser.get(site.app.path("logout"), headers: ["Origin": site.stack.origin]),
                ]
                for page in pages {
                    #expect(page.header("Content-Security-Policy")?.contains("frame-ancestors 'none'") == true)
                    #expect(page.header("X-Frame-Options") == "DENY")
                    #expect(page.header("Referrer-Policy") == "same-origin")
                    #expect(page.header("Cache-Control") == "no-store")
                    #expect(page.header("Access-Control-Allow-Origin") == nil)
                }
            },
        ]

        /// The same text with one character changed, by default near the end.
        private static func forged(_ text: String, at offset: Int? = nil) -> String {
            var characters = Array(text)
            let index = offset ?? characters.count - 5
            characters[index] = characters[index] == "A" ? "B" : "A"
            return String(characters)
        }
    }
}

import Foundation
import Harness
import LatchkeyWire
import Testing

extension OpenID {
    /// The cases of the OpenID Foundation's Basic OP and Config OP plans, by their names there and with the same
    /// expectations. These are our own tests, and no certification.
    ///
    /// One case does not apply: `oidcc-idtoken-unsigned` is for providers that offer `alg: none`.
    struct ConformanceTests {
        @Test(arguments: flows + scopes + parameters + sessions + refusals + discovery)
        func meets(_ row: Row) throws { try row.run() }

        private static let flows: [Row] = [
            Row("oidcc-server") { site, person in
                let redirect = try site.app.authorize(person.browser)
                #expect(redirect.location.hasPrefix(site.app.redirectURI + "?"))
                #expect(redirect.redirectFields["state"] == "the state")
                #expect(redirect.redirectFields["iss"] == site.issuer)
                let answer = try site.app.exchange(#require(redirect.redirectFields["code"]))
                #expect(answer.header("Cache-Control") == "no-store")
                #expect(answer.header("Content-Type")?.hasPrefix("application/json") == true)
                #expect(answer.json["token_type"]?.string == "Bearer")
                #expect(answer.json["expires_in"]?.integer == 900)
                let tokens = try OpenIDApp.Tokens(answer)
                let claims = ["iss", "sub", "aud", "nonce"].map { tokens.claims[$0]?.string }
                #expect(claims == [site.issuer, person.id, site.app.id, "the nonce"])
                let issued = try #require(tokens.claims["iat"]?.integer)
                #expect(abs(Double(issued) - Date().timeIntervalSince1970) < 300)
                #expect(tokens.claims["exp"]?.integer == issued + 900)
                #expect(try site.app.userinfo(tokens.access).status == 200)
            },
            Row("oidcc-idtoken-signature") { site, person in
                let tokens = try site.app.signIn(person.browser)
                #expect(tokens.header["alg"]?.string == "RS256")
                #expect(tokens.isSigned(byOneOf: try site.app.keys()))
            },
            Row("oidcc-userinfo-get, oidcc-userinfo-post-header, oidcc-userinfo-post-body") { site, person in
                let token = try site.app.signIn(person.browser).access
                let path = site.app.path("userinfo")
                let answers = [
                    try site.app.userinfo(token),
                    try site.stack.client().send("POST", path, headers: ["Authorization": "Bearer \(token)"], body: []),
                    try site.stack.client().post(path, form: "access_token=\(token)"),
                ]
                for answer in answers {
                    #expect(answer.json == ["sub": person.id])
                    #expect(answer.header("Content-Type")?.hasPrefix("application/json") == true)
                }
            },
            Row("oidcc-ensure-request-without-nonce-succeeds-for-code-flow") { site, person in
                let claims = try site.app.signIn(person.browser, ["nonce": ""]).claims
                #expect(claims.members?.contains { $0.name == "nonce" } == false)
            },
            Row("oidcc-alternate-happy-flow") { site, person in
                let reversed = site.app.request(["scope": "email openid"]).split(separator: "&").reversed()
                let answer = try person.browser.get(site.app.path("authorize") + "?" + reversed.joined(separator: "&"))
                #expect(
                    try site.app.exchange(answer.redirectFields["code"] ?? "").json["scope"]?.string == "openid email")
            },
            Row("oidcc-ensure-post-request-succeeds") { site, person in
                // A browser sends no SameSite=Lax cookie with this POST, and does with the GET that follows.
                let foreign = ["Origin": "https://app.example.test", "Cookie": ""]
                let hop = try person.browser.post(
                    site.app.path("authorize"), form: site.app.request(), headers: foreign)
                #expect(hop.status == 303)
                let answer = try person.browser.get(HTTPResponse.path(of: hop.location))
                #expect(try site.app.exchange(answer.redirectFields["code"] ?? "").status == 200)
            },
            Row("oidcc-server-client-secret-post") { site, person in
                let credentials = ["client_id": site.app.id, "client_secret": site.app.secret ?? ""]
                let code = try site.app.code(for: person.browser)
                #expect(try site.app.exchange(code, credentials, headers: ["Authorization": ""]).status == 200)
            },
            Row("oidcc-ensure-request-with-valid-pkce-succeeds") { site, person in
                let pkce = ["code_challenge": OpenIDApp.challenge, "code_challenge_method": "S256"]
                let code = try site.app.code(for: person.browser, pkce)
                #expect(try site.app.exchange(code, ["code_verifier": OpenIDApp.verifier]).status == 200)
            },
            Row("oidcc-refresh-token") { site, person in
                try person.ageSession()
                let first = try site.app.signIn(person.browser, ["scope": "openid offline_access"])
                try person.confirm()
                let second = try OpenIDApp.Tokens(site.app.refresh(first.refresh))
                #expect(second.access != first.access)
                for claim in ["iss", "sub", "aud", "auth_time"] { #expect(second.claims[claim] == first.claims[claim]) }
                #expect(second.claims["nonce"] == nil)
                #expect(try site.app.userinfo(second.access).status == 200)
                #expect(try site.otherApp.refresh(first.refresh).oauthVerdict == "400 invalid_grant")
            },
        ]

        /// Latchkey knows no address or phone. The suite skips scopes that discovery does not list.
        private static let scopes: [Row] = [
            ("oidcc-scope-profile", "profile", ["name", "preferred_username"]),
            ("oidcc-scope-email", "email", ["email", "email_verified"]),
            ("oidcc-scope-address", "address", []),
            ("oidcc-scope-phone", "phone", []),
            (
                "oidcc-scope-all", "address email phone profile",
                ["name", "preferred_username", "email", "email_verified"]
            ),
        ].map { (name: String, scope: String, claims: [String]) in
            Row(name) { site, person in
                try person.setEmail()
                let tokens = try site.app.signIn(person.browser, ["scope": "openid " + scope])
                let userinfo = try site.app.userinfo(tokens.access).json
                #expect(userinfo.members?.map(\.name) == ["sub"] + claims)
                for claim in claims { #expect(tokens.claims[claim] == userinfo[claim]) }
            }
        }

        /// Each must not cause an error. The suite also warns, without failing, that no `acr` comes back, and that
        /// `name` does not come without the `profile` scope: the `claims` parameter is not supported.
        private static let parameters: [Row] = [
            ("oidcc-display-page", "display", "page"),
            ("oidcc-display-popup", "display", "popup"),
            ("oidcc-ensure-request-with-unknown-parameter-succeeds", "extra", "foobar"),
            ("oidcc-login-hint", "login_hint", "buffy@localhost"),
            ("oidcc-ui-locales", "ui_locales", "se"),
            ("oidcc-claims-locales", "claims_locales", "se"),
            ("oidcc-ensure-request-with-acr-values-succeeds", "acr_values", "1 2"),
            ("oidcc-claims-essential", "claims", #"{"userinfo":{"name":{"essential":true}}}"#),
        ].map { (name: String, parameter: String, value: String) in
            Row(name) { site, person in
                let signIn = try site.app.authorize(site.stack.client(), [parameter: value])
                #expect(signIn.location.hasPrefix(site.issuer + "/#return="))
                let code = try person.browser.get(signIn.returnPath).redirectFields["code"]
                #expect(try site.app.exchange(code ?? "").status == 200)
            }
        }

        private static let sessions: [Row] = [
            Row("oidcc-prompt-login") { try expectASecondCheck($0, $1, ["prompt": "login"]) },
            Row("oidcc-max-age-1") { try expectASecondCheck($0, $1, ["max_age": "1"]) },
            Row("oidcc-max-age-10000") { try expectNoSecondCheck($0, $1) { _ in ["max_age": "10000"] } },
            Row("oidcc-prompt-none-logged-in") { try expectNoSecondCheck($0, $1) { _ in ["prompt": "none"] } },
            Row("oidcc-id-token-hint") { try expectNoSecondCheck($0, $1) { ["prompt": "none", "id_token_hint": $0] } },
            Row("oidcc-prompt-none-not-logged-in") { site, _ in
                let answer = try site.app.authorize(site.stack.client(), ["prompt": "none"])
                #expect(answer.oauthVerdict == "303 login_required")
                #expect(answer.redirectFields["state"] == "the state")
            },
        ]

        private static let refusals: [Row] = [
            Row("oidcc-response-type-missing") { site, person in
                let answer = try site.app.authorize(person.browser, ["response_type": ""])
                #expect(answer.oauthVerdict == "303 invalid_request")
            },
            Row("oidcc-codereuse, oidcc-codereuse-30seconds") { site, person in
                // A spent code has no expiry, so its replay is the same at any time.
                let code = try site.app.code(for: person.browser)
                let tokens = try OpenIDApp.Tokens(site.app.exchange(code))
                #expect(try site.app.exchange(code).oauthVerdict == "400 invalid_grant")
                #expect(try site.app.userinfo(tokens.access).status == 401)
            },
            Row("oidcc-ensure-registered-redirect-uri, oidcc-ensure-request-object-with-redirect-uri") { site, person in
                for object in ["", "eyJhbGciOiJub25lIn0.e30."] {
                    let changes = ["redirect_uri": site.app.redirectURI + "/other", "request": object]
                    let answer = try site.app.authorize(person.browser, changes)
                    #expect(answer.status == 400 && answer.location.isEmpty)
                    #expect(answer.text.contains("redirect_uri"))
                }
            },
            Row("oidcc-unsigned-request-object-supported-correctly-or-rejected-as-unsupported") { site, person in
                let answer = try site.app.authorize(person.browser, ["request": "eyJhbGciOiJub25lIn0.e30."])
                #expect(answer.oauthVerdict == "303 request_not_supported")
            },
            Row("oidcc-request-uri-unsigned-supported-correctly-or-rejected-as-unsupported") { site, person in
                let answer = try site.app.authorize(person.browser, ["request_uri": site.issuer + "/request"])
                #expect(answer.oauthVerdict == "303 request_uri_not_supported")
            },
        ]

        /// The suite also wants HTTPS, which every origin but localhost must have. The real apps' tests use it.
        private static let discovery: [Row] = [
            Row("oidcc-discovery-endpoint-verification") { site, _ in
                let answer = try site.discovery()
                #expect(answer.header("Content-Type")?.hasPrefix("application/json") == true)
                #expect(answer.json["issuer"]?.string == site.issuer)
                let lists = [
                    "response_types": ["code"], "subject_types": ["public"], "id_token_signing_alg_values": ["RS256"],
                    "grant_types": ["authorization_code", "refresh_token"], "code_challenge_methods": ["S256"],
                    "scopes": ["openid", "profile", "email", "groups"], "response_modes": ["query", "form_post"],
                ]
                for (name, values) in lists { #expect(answer.json[name + "_supported"] == values.json) }
                #expect(answer.json["claims_supported"]?.array?.contains(.string("sub")) == true)
                #expect(answer.json["request_uri_parameter_supported"]?.bool == false)
                let urls = answer.json.members?.filter { $0.name.hasSuffix("_endpoint") || $0.name == "jwks_uri" } ?? []
                #expect(urls.count == 7)
                for url in urls.compactMap(\.value.string) {
                    #expect(url.hasPrefix(site.issuer + "/latchkey/"))
                    #expect(try site.stack.client().get(HTTPResponse.path(of: url)).status != 404)
                }
                let keys = try site.app.keys()
                #expect(Set(keys.compactMap { $0["kid"]?.string }).count == 2)
                for key in keys { #expect(key.members?.map(\.name) == ["kty", "use", "alg", "kid", "n", "e"]) }
            }
        ]

        private static func expectASecondCheck(_ site: Provider, _ person: Person, _ demand: [String: String]) throws {
            try person.ageSession()
            let before = try #require(try site.app.signIn(person.browser).claims["auth_time"]?.integer)
            let signIn = try site.app.authorize(person.browser, demand)
            #expect(signIn.signInFields["confirm"] == "1")
            #expect(try person.browser.get(signIn.returnPath).signInFields["confirm"] == "1")
            try person.confirm()
            let code = try #require(try person.browser.get(signIn.returnPath).redirectFields["code"])
            #expect(try OpenIDApp.Tokens(site.app.exchange(code)).claims["auth_time"]?.integer ?? 0 > before)
            try person.ageSession()
            #expect(try person.browser.get(signIn.returnPath).signInFields["confirm"] == "1")
        }

        private static func expectNoSecondCheck(
            _ site: Provider, _ person: Person, _ demand: (_ idToken: String) -> [String: String]
        ) throws {
            try person.ageSession()
            let first = try site.app.signIn(person.browser)
            let second = try site.app.signIn(person.browser, demand(first.id))
            #expect(second.claims["sub"] == first.claims["sub"])
            let times = [first, second].compactMap { $0.claims["auth_time"]?.integer }
            #expect(times.count == 2 && times[0] == times[1])
        }
    }
}

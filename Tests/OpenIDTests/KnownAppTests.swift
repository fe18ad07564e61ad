import Harness
import LatchkeyWire
import Testing

extension OpenID {
    /// The requests of apps that are not run here, as their source or their manuals give them.
    struct KnownAppTests {
        private static let pkce = ["code_challenge": OpenIDApp.challenge, "code_challenge_method": "S256"]

        private let site: Provider
        private let person: Person

        init() throws {
            site = try #require(Provider.shared)
            person = try Person(on: site.stack)
        }

        /// The redirect that follows the click on the page which asks.
        private func approve(_ app: OpenIDApp, _ request: [String: String]) throws -> HTTPResponse {
            let page = try app.authorize(person.browser, request)
            #expect(page.status == 200 && page.text.contains("Sign in to \(app.name)?"))
            return try person.browser.post(page.form.action, form: OpenIDApp.encode(page.form.fields))
        }

        /// server/src/repositories/oauth.repository.ts: one client with a secret, for the web and the phone.
        @Test func immich() throws {
            let phone = "app.immich:///oauth-callback"
            let app = try OpenIDApp(on: site.stack, options: ["--redirect-uri", phone])
            let request = Self.pkce.merging(["scope": "openid email profile", "nonce": ""]) { $1 }
            #expect(try app.authorize(person.browser, request).redirectFields["code"] != nil)

            let fromPhone = request.merging(["redirect_uri": phone]) { $1 }
            let silently = fromPhone.merging(["prompt": "none"]) { $1 }
            #expect(try app.authorize(person.browser, silently).oauthVerdict == "303 consent_required")
            let answer = try approve(app, fromPhone)
            #expect(answer.location.hasPrefix(phone + "?code="))
            let form = [
                "grant_type": "authorization_code", "code": answer.redirectFields["code"] ?? "", "redirect_uri": phone,
                "code_verifier": OpenIDApp.verifier, "client_id": app.id, "client_secret": app.secret ?? "",
            ]
            let tokens = try OpenIDApp.Tokens(site.stack.client().post(app.path("token"), form: OpenIDApp.encode(form)))
            #expect(try app.userinfo(tokens.access).json["sub"]?.string == person.id)
        }

        /// Its Android app has the id, redirect URI and scopes built in (setup.xml), and sends an empty secret (OAuthUtils.kt).
        @Test func openCloud() throws {
            let claims = [
                #"*:roles=["user"]"#, #"ops:roles=["admin","user"]"#, #"board:roles=["auditor"]"#, "ops:quota=5",
                "*:quota=1",
            ]
            let app = try OpenIDApp(
                on: site.stack, redirectURI: "oc://android.opencloud.eu", isPublic: true,
                options: ["--client-id", "OpenCloudAndroid"] + claims.map { "--claim=" + $0 })
            try person.join("ops")
            let request = [
                "client_id": "OpenCloudAndroid", "scope": "openid offline_access email profile",
                "prompt": "consent", "nonce": "",
            ]
            let answer = try approve(app, request)
            #expect(answer.location.hasPrefix("oc://android.opencloud.eu?code="))
            let noSecret = ["Authorization": "Basic " + Base64.standard(Array("OpenCloudAndroid:".utf8))]
            let scope = ["scope": request["scope"] ?? "", "client_id": ""]
            let first = try OpenIDApp.Tokens(
                app.exchange(answer.redirectFields["code"] ?? "", scope, headers: noSecret))
            let tokens = try OpenIDApp.Tokens(app.refresh(first.refresh, ["scope": request["scope"] ?? ""]))
            for claims in [tokens.claims, try app.userinfo(tokens.access).json] {
                #expect(claims["roles"] == ["user", "admin"].json && claims["quota"]?.integer == 5)
            }
            #expect(try site.app.signIn(person.browser).claims["roles"] == nil)
            try person.sql("DELETE FROM usergroup WHERE user_id = {id}")
            #expect(try app.userinfo(tokens.access).json["roles"] == ["user"].json)
        }

        /// OpenIdConnectHandler with `ResponseType = "code"`, whose response mode stays `form_post`.
        @Test func aspNetCore() throws {
            let callback = "https://app.example.test/signin-oidc"
            let app = try OpenIDApp(on: site.stack, group: "dotnet", redirectURI: callback)
            let state = #"CfDJ8"><script>"# + String(repeating: "s", count: 400)
            let request = Self.pkce.merging([
                "response_mode": "form_post", "scope": "openid profile", "state": state, "x-client-SKU": "ID_NET8_0",
                "x-client-ver": "7.1.2.0",
            ]) { $1 }
            let back = try app.authorize(site.stack.client(), request).returnPath
            let refusal = try person.browser.get(back)
            #expect(refusal.status == 403 && refusal.form.fields["error"] == "access_denied")
            let silent = try app.authorize(site.stack.client(), request.merging(["prompt": "none"]) { $1 })
            #expect(silent.status == 200 && silent.form.fields["error"] == "login_required")

            try person.join("dotnet")
            let page = try person.browser.get(back)
            #expect(page.text.contains(#"<form method="post" action="\#(callback)">"#) && page.location.isEmpty)
            #expect(page.header("Cache-Control") == "no-store" && page.header("X-Frame-Options") == "DENY")
            #expect(page.form.fields["state"] == state.htmlEscaped && page.form.fields["iss"] == site.issuer)
            #expect(
                try app.exchange(page.form.fields["code"] ?? "", ["code_verifier": OpenIDApp.verifier]).status == 200)
            #expect(try app.authorize(person.browser, ["response_mode": "fragment"]).status == 400)
        }

        /// Tailscale asks the host of the person's email address who their issuer is.
        @Test func webFingerAnswersAlikeForEveryAccount() throws {
            try person.setEmail()
            let relation = "http://openid.net/specs/connect/1.0/issuer"
            let client = site.stack.client()
            for resource in ["acct:" + person.email, "acct:no+body@example.test"] {
                let answer = try client.get(
                    "/.well-known/webfinger?" + OpenIDApp.encode(["resource": resource, "rel": relation]))
                #expect(
                    answer.json == ["subject": resource, "links": [["rel": relation, "href": site.issuer] as JSON]])
                #expect(answer.header("Content-Type") == "application/jrd+json")
                #expect(answer.header("Access-Control-Allow-Origin") == "*")
            }
            #expect(try client.get("/.well-known/webfinger").status == 400)
            #expect(try client.get("/.well-known/webfinger?resource=acct:a@b&rel=self").json["links"] == .array([]))
        }

        @Test func theMetadataOfRFC8414HasTheIssuersPathAtItsEnd() throws {
            #expect(
                try site.stack.client().get("/.well-known/oauth-authorization-server/auth").json
                    == site.discovery().json)
        }

        @Test func aPreflightIsAllowedItsHeadersWhereNoCookieIsRead() throws {
            let asked = "authorization,x-requested-with"
            let headers = [
                "Origin": "https://app.example.test", "Access-Control-Request-Method": "GET",
                "Access-Control-Request-Headers": asked,
            ]
            let open = ["token", "userinfo", "keys", "revoke"].map(site.app.path)
            for path in open + ["/auth/.well-known/openid-configuration", "/.well-known/webfinger"] {
                let answer = try site.stack.client().send("OPTIONS", path, headers: headers)
                #expect(answer.status == 204 && answer.header("Access-Control-Allow-Headers") == asked)
            }
            for path in [site.app.path("authorize"), "/auth/?operation=readUser"] {
                let answer = try site.stack.client().send("OPTIONS", path, headers: headers)
                #expect(answer.header("Access-Control-Allow-Headers") != asked)
            }
        }

        /// api/user_logout.go in MinIO's console posts this from its server, and takes only 204 for a success.
        @Test func minIOSignsOutWithARefreshToken() throws {
            let (mine, others) = (try site.app.signIn(person.browser), try site.otherApp.signIn(person.browser))
            let elsewhere = try person.elsewhere()
            func signOut(_ token: String, secret: String?) throws -> Int {
                let form = ["client_id": site.app.id, "client_secret": secret ?? "", "refresh_token": token]
                return try site.stack.client().post(site.app.path("logout"), form: OpenIDApp.encode(form)).status
            }
            #expect(try [nil, site.otherApp.secret].map { try signOut(mine.refresh, secret: $0) } == [400, 400])
            for token in [others.refresh, mine.access, "made up"] { _ = try signOut(token, secret: site.app.secret) }
            #expect(try person.client.userID() == person.id)

            for _ in 0..<2 { #expect(try signOut(mine.refresh, secret: site.app.secret) == 204) }
            #expect(try person.client.userID() == nil && elsewhere.userID() == person.id)
        }
    }
}

import Harness
import LatchkeyWire
import Posix
import Testing

extension OpenID {
    struct RevocationTests {
        enum Ending: CaseIterable {
            case signOut, disabled, leftGroup, groupChanged, appRemoved, idle, old, accountDeleted
        }

        private let site: Provider
        private let person: Person

        init() throws {
            site = try #require(Provider.shared)
            person = try Person(on: site.stack)
        }

        @Test(arguments: Ending.allCases)
        func codesAndTokensStopAtTheNextRequest(_ ending: Ending) throws {
            let app = try OpenIDApp(on: site.stack, group: "staff,other")
            try person.join("staff")
            let tokens = try app.signIn(person.browser)
            let code = try app.code(for: person.browser)
            #expect(try app.userinfo(tokens.access).status == 200)

            switch ending {
            case .signOut: try person.client.succeed("logout")
            case .disabled: try person.sql("UPDATE user SET disabled = TRUE WHERE id = {id}")
            case .leftGroup: try person.sql("DELETE FROM usergroup WHERE user_id = {id}")
            case .groupChanged: try site.stack.latchkey("apps", "update", app.name, "--group", "Staff").checked()
            case .appRemoved: try site.stack.latchkey("apps", "remove", app.id).checked()
            case .idle:
                try person.sql("UPDATE usersession SET last_seen_at = NOW() - INTERVAL 8 DAY WHERE user_id = {id}")
            case .old:
                try person.sql("UPDATE usersession SET created_at = NOW() - INTERVAL 31 DAY WHERE user_id = {id}")
            case .accountDeleted: try person.client.succeed("deleteUser")
            }

            let refusal = ending == .appRemoved ? "401 invalid_client" : "400 invalid_grant"
            #expect(try app.userinfo(tokens.access).oauthVerdict == "401 invalid_token")
            #expect(try app.post("introspect", ["token": tokens.access]).json["active"]?.bool != true)
            #expect(try app.post("introspect", ["token": tokens.refresh]).json["active"]?.bool != true)
            #expect(try app.refresh(tokens.refresh).oauthVerdict == refusal)
            #expect(try app.exchange(code).oauthVerdict == refusal)
            #expect(try app.authorize(person.browser).redirectFields["code"] == nil)
            guard ending == .leftGroup else { return }
            try person.join("staff")
            #expect(try app.refresh(tokens.refresh).oauthVerdict == refusal)
        }

        @Test func anAppRevokesAnAccessTokenAloneOrARefreshTokenWithAllItsOwn() throws {
            let first = try site.app.signIn(person.browser)
            let second = try OpenIDApp.Tokens(site.app.refresh(first.refresh))
            let facts = try site.app.post("introspect", ["token": first.access]).json
            #expect(["sub", "client_id", "scope"].map { facts[$0]?.string } == [person.id, site.app.id, "openid"])

            #expect(try site.app.post("revoke", ["token": first.access, "token_type_hint": "other"]).status == 200)
            #expect(try [first, second].map { try site.app.userinfo($0.access).status } == [401, 200])
            for token in [first.refresh, first.refresh, "never issued"] {
                #expect(try site.app.post("revoke", ["token": token]).status == 200)
            }
            #expect(try site.app.userinfo(second.access).status == 401)
            #expect(try site.app.refresh(first.refresh).status == 400)
            #expect(try person.client.userID() == person.id)
        }

        @Test func anAccessTokenExpires() throws {
            let token = try site.app.signIn(person.browser).access
            try site.stack.sql("UPDATE apptoken SET expires_at = expires_at - INTERVAL 901 SECOND")
            let answer = try site.app.userinfo(token)
            #expect(answer.header("WWW-Authenticate")?.hasPrefix(#"Bearer error="invalid_token""#) == true)
        }

        @Test func aConfidentialAppRefreshesFromSeveralProcessesAndKeepsTheSessionAlive() throws {
            let first = try site.app.signIn(person.browser)
            try person.sql("UPDATE usersession SET last_seen_at = last_seen_at - INTERVAL 6 DAY WHERE user_id = {id}")
            for tokens in try simultaneously(4, { [site] _ in try OpenIDApp.Tokens(site.app.refresh(first.refresh)) }) {
                #expect(tokens.refresh == first.refresh)
                #expect(try site.app.userinfo(tokens.access).status == 200)
            }
            let recent =
                "usersession WHERE user_id = '\(person.id)' AND last_seen_at > UTC_TIMESTAMP() - INTERVAL 1 DAY"
            #expect(try waitUntil(seconds: 30) { try site.stack.count(recent) == 1 })
        }

        @Test func logoutWithThisSessionsHintEndsItAtOnce() throws {
            let tokens = try site.app.signIn(person.browser)
            let fields = ["id_token_hint": tokens.id, "post_logout_redirect_uri": OpenIDApp.logoutURI, "state": "a b"]
            let hop = try person.browser.post(
                site.app.path("logout"), form: OpenIDApp.encode(fields), headers: ["Cookie": ""])
            let framed = ["Cookie": "", "Sec-Fetch-Dest": "iframe"]
            #expect(try person.browser.get(HTTPResponse.path(of: hop.location), headers: framed).status == 400)
            // The second time, nobody is signed in, which is no error.
            for _ in 0..<2 {
                let answer = try person.browser.get(HTTPResponse.path(of: hop.location))
                #expect(answer.location == OpenIDApp.logoutURI + "?state=a%20b")
            }
            #expect(person.browser.cookies["latchkey_session"] == nil)
            #expect(try site.app.userinfo(tokens.access).status == 401)
        }

        @Test func anyOtherLogoutAsksFirst() throws {
            let earlier = try site.app.signIn(person.browser).id
            let target = ["client_id": site.app.id, "post_logout_redirect_uri": OpenIDApp.logoutURI]
            for hint in ["", earlier] {
                try person.client.signIn(with: person.passkey)
                let query = OpenIDApp.encode(target.merging(["id_token_hint": hint]) { $1 })
                let form = try person.browser.get(site.app.path("logout") + "?" + query).form
                #expect(try person.browser.post(form.action, form: "").location == "")
                #expect(try person.client.userID() == person.id)
                let answer = try person.browser.post(form.action, form: OpenIDApp.encode(form.fields))
                #expect(answer.location == OpenIDApp.logoutURI)
                #expect(try person.client.userID() == nil)
            }
        }
    }
}

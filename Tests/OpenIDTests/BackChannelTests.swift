import Harness
import LatchkeyWire
import Posix
import Testing

extension OpenID {
    /// OpenID Connect Back-Channel Logout: which sessions an app is told of, and what it is told.
    struct BackChannelTests {
        enum Ending: CaseIterable {
            case signOut, signInAgain, revokeOthers, removePasskey, logout, disable, delete, leaveGroup, narrowApp
            case leaveAnotherGroup
        }

        private let site: Provider
        private let person: Person
        private let inbox: Inbox
        private let app: OpenIDApp

        init() throws {
            site = try #require(Provider.shared)
            person = try Person(on: site.stack)
            inbox = try Inbox()
            app = try OpenIDApp(on: site.stack, group: "staff,board,\u{fe61}", telling: inbox.url)
            try person.join("staff")
        }

        @Test(arguments: Ending.allCases)
        func anAppIsToldOfTheSessionsThatEnd(_ ending: Ending) throws {
            let stack = site.stack
            let expired = try app.signIn(person.elsewhere().http).sid
            try person.sql("DELETE FROM usersession WHERE user_id = {id} ORDER BY id DESC LIMIT 1")
            let (here, there) = (try app.signIn(person.browser).sid, try app.signIn(person.elsewhere().http).sid)
            var expected: Set = [here, there, expired]
            switch ending {
            case .signOut:
                try person.client.succeed("logout")
                expected = [here]
            case .signInAgain:
                try person.client.signIn(with: person.passkey)
                expected = [here]
            case .revokeOthers:
                try person.client.succeed("revokeSession", ["id": "others"])
                expected = [there, expired]
            case .removePasskey:
                let id = try #require(
                    try stack.json("users", "show", person.name)["passkeys"]?.array?.first?["id"]?.string)
                try stack.latchkey("users", "remove-passkey", person.name, "--", id).checked()
            case .logout: try stack.json("users", "logout", person.name)
            case .disable: try stack.json("users", "disable", person.name)
            case .delete: try person.client.succeed("deleteUser")
            case .leaveGroup: try stack.json("users", "group", person.name, "remove", "staff")
            case .narrowApp: try stack.json("apps", "update", app.id, "--group", "Staff,board")
            case .leaveAnotherGroup:
                try person.join("board")
                try stack.json("users", "group", person.name, "remove", "staff")
                try stack.json("apps", "update", app.id, "--group", "board")
                expected = []
            }
            try stack.awaitDeliveries(to: app.id)
            #expect(inbox.sids == expected)
            #expect(inbox.posts.count == expected.count)
        }

        @Test func aLogoutTokenIsAsTheSpecificationSays() throws {
            let tokens = try app.signIn(person.browser)
            #expect(try site.app.signIn(person.browser).sid != tokens.sid)
            try person.client.succeed("logout")
            let post = try inbox.posts(atLeast: 1)[0]
            let (token, claims) = (post.logoutToken, post.logoutToken.claims)
            #expect(post.headers["content-type"] == "application/x-www-form-urlencoded")
            #expect(try token.isSigned(byOneOf: app.keys()) && token.header["typ"]?.string == "logout+jwt")
            for name in ["iss", "aud", "sub", "sid"] { #expect(claims[name] == tokens.claims[name]) }
            #expect(claims["events"]?.text == #"{"http://schemas.openid.net/event/backchannel-logout":{}}"#)
            #expect(claims["nonce"] == nil && claims["jti"]?.string?.count == 22)
            #expect(claims["exp"]?.integer == claims["iat"]?.integer.map { $0 + 120 })
            #expect(try site.discovery().json["backchannel_logout_session_supported"]?.bool == true)
            let asHint = try app.authorize(person.elsewhere().http, ["id_token_hint": token.text])
            #expect(asHint.oauthVerdict == "303 invalid_request")
        }

        @Test func theAccountSaysHowFarEachAppHasBeenTold() throws {
            let stack = site.stack
            let down = try Inbox(.status(500))
            let broken = try OpenIDApp(on: stack, telling: down.url)
            for each in [app, broken, site.app] { _ = try each.signIn(person.browser) }
            #expect(try person.logouts() == [app.id: "null", broken.id: "null", site.app.id: "null"])

            let printed = try stack.latchkey("users", "disable", person.name).checked()
            for (each, words) in [(app, "closed"), (broken, "being told"), (site.app, "to be closed by hand")] {
                #expect(printed.split(separator: "\n").contains { $0.contains(each.name) && $0.contains(words) })
            }
            #expect(try person.logouts() == [app.id: "sent", broken.id: "pending", site.app.id: "unsupported"])
            let key = try stack.json("keys", "add", person.name, "--role=reader")["key"]?.string
            let reader = App(stack, .token)
            reader.token = key
            let listed = try reader.succeed("adminReadUser", ["userId": person.id])["apps"]
            #expect(try listed == stack.json("users", "show", person.name)["apps"])

            let deliveries = try stack.json("apps", "show", broken.id)["deliveries"]
            #expect(deliveries?["failing"]?.integer == 1 && deliveries?["lastError"]?.string == "It answered 500.")
            try stack.json("apps", "remove", broken.id)
            try stack.json("users", "enable", person.name)
            _ = try app.signIn(person.elsewhere().http)
            #expect(try person.logouts()[app.id] == "null" && inbox.posts.count == 1)
        }

        @Test func noIDTokenEscapesARevocationThatRacesItsExchange() throws {
            let codes = try (0..<6).map { _ in try app.code(for: person.elsewhere().http) }
            let sids = try simultaneously(codes.count + 1) { [app, person] index -> String? in
                guard index > 0 else { return try person.client.succeed("revokeSession", ["id": "others"]).string }
                return try? OpenIDApp.Tokens(app.exchange(codes[index - 1])).sid
            }
            try site.stack.awaitDeliveries(to: app.id)
            #expect(inbox.sids == Set(sids.compactMap(\.self)))
        }
    }
}

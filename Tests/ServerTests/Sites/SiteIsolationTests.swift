import Harness
import LatchkeyWire
import Posix
import Settings
import SoftwareAuthenticator
import Testing

/// Two sites and Latchkey itself each have an `ada`. The forum even shares Latchkey's RP ID.
struct SiteIsolationTests {
    private let stack: Stack
    private let shop: TestSite
    private let forum: TestSite
    private let shopper: Passkey
    private let poster: Passkey
    private let colleague: Passkey

    init() throws {
        stack = try Stack([.listCredentials: "true"])
        shop = try TestSite("shop", on: stack)
        forum = try TestSite("forum", on: stack, host: "forum.localhost", rpID: "localhost")
        (shopper, poster) = (try shop.enroll("17"), try forum.enroll("17"))
        colleague = try App(stack).signUp("ada")
    }

    @Test func aPasskeyOpensOnlyItsOwnSiteWhateverItSignsFor() throws {
        try stack.sql("DELETE FROM usersession")
        let places = [(shop.rpID, shop.origin), (forum.rpID, forum.origin), (stack.settings.rpID, stack.origin)]
        for (rpID, origin) in places {
            for name in [nil, "ada"] {
                for passkey in [shopper, poster].map({ $0.signing(for: rpID, at: origin) }) {
                    let answer = try App(stack).signIn(with: passkey, username: name)
                    #expect(answer.code == (name == nil ? "unknown_credential" : "wrong_account"))
                    let app = App(stack)
                    let body = try app.ticketAssertion(by: passkey, context: "nonce", username: name)
                    #expect(try app.call("login", body).code == answer.code)
                }
                for (site, own) in [(shop, shopper), (forum, poster)] {
                    for passkey in [shopper, poster, colleague] {
                        let answer = try site.signIn(with: passkey.signing(for: rpID, at: origin), username: name)
                        #expect((answer.status == 200) == (passkey.id == own.id && origin == site.origin), "\(answer)")
                    }
                }
            }
        }
        #expect(try stack.count("usersession") == 0)
        #expect(try App(stack).begin("login").json["rpId"]?.string == "localhost")
        #expect(try App(stack).succeed("login")["allowedIDs"]?.array?.count == 1)

        // Even a session that the table gives to a site's account does not count.
        let app = App(stack, .token)
        try app.signIn(with: colleague)
        #expect(try app.userID() != nil)
        try stack.sql(
            "UPDATE usersession SET passkey_id = NULL, user_id = (SELECT id FROM user WHERE site_id <> '' LIMIT 1)")
        #expect(try app.userID() == nil)
    }

    @Test func aSitesPageGetsOnlyItsTicketsAndEnrollments() throws {
        let begun = try shop.call("login", ["session": "ticket", "context": "nonce"])
        #expect(begun.header("Access-Control-Allow-Origin") == shop.origin)
        #expect(begun.header("Access-Control-Allow-Credentials") == nil && begun.header("Set-Cookie") == nil)
        #expect(begun.json["publicKey"]?["rpId"]?.string == "shop.test" && begun.json["allowedIDs"]?.array == [])
        let preflight = try stack.client().send("OPTIONS", "/?operation=addPasskey", headers: ["Origin": shop.origin])
        #expect(preflight.status == 204 && preflight.header("Access-Control-Allow-Origin") == shop.origin)

        for operation in ["createUser", "readUser", "confirm", "enroll", "adminListUsers"] {
            #expect(try shop.call(operation, [:]).verdict == "403 foreign_origin")
        }
        let others: [JSON] = [
            [:], ["session": "token"], ["session": "token", "app": "default"],
            ["session": "ticket", "context": "nonce", "app": "forum"],
            ["session": "ticket", "context": "nonce", "app": "default"],
        ]
        for body in others { #expect(try shop.call("login", body).verdict == "403 site_only") }
        #expect(try App(stack).call("login", ["session": "token", "app": "shop"]).verdict == "403 site_only")
        #expect(try shop.call("addPasskey", forum.backend.grant(for: "17")).code == "invalid_grant")

        // Nor can it finish a ceremony that began elsewhere, or one whose site it has changed.
        let own = try App(stack, .token).assertion(by: colleague)
        #expect(try shop.call("login", own).code == "challenge_invalid")
        let ticketBody: JSON = ["session": "ticket", "context": "nonce"]
        let (ours, theirs) = (try shop.begin("login", ticketBody), try forum.begin("login", ticketBody))
        let spliced = Array(ours.challenge.prefix(42) + theirs.challenge.suffix(8))
        for challenge in [spliced, Array(ours.challenge.prefix(42))] {
            let body = poster.assertion(challenge: challenge).signed().json.with("context", "nonce")
            #expect(try App(stack).call("login", body).code == "challenge_invalid")
        }

        let stranger = try App(stack).call("login", [:], headers: ["Origin": "https://unlisted.test"])
        #expect(stranger.verdict == "403 foreign_origin" && stranger.header("Access-Control-Allow-Origin") == nil)
        #expect(waitUntil(seconds: 10) { stack.poolLog.contains("https://unlisted.test may not call this") })
    }

    @Test func aKeyReachesOnlyItsOwnSite() throws {
        let (released, admin) = (try stack.backend(), try stack.backend(named: "script", role: "admin"))
        let signIn = try shop.signIn(with: shopper)
        let ticket: JSON = ["ticket": signIn.json["ticket"], "context": "nonce"]
        for other in [forum.backend, released] { #expect(try other.call("redeem", ticket).code == "invalid_ticket") }
        #expect(try shop.backend.call("redeem", App(stack).ticket(by: colleague)).code == "invalid_ticket")
        let shopperID = try #require(try shop.redeem(signIn).json["userId"]?.string)
        let colleagueID = try stack.value("SELECT id FROM user WHERE site_id = ''")

        for operation in ["adminReadUser", "adminUpdateUser", "adminLogout", "adminListEvents", "adminDeleteUser"] {
            for other in [forum.backend, released] {
                #expect(try other.call(operation, ["userId": shopperID]).code == "unknown_account")
                #expect(try other.call(operation, ["externalId": "17", "app": "shop"]).code == "unknown_account")
            }
            #expect(try shop.backend.call(operation, ["userId": colleagueID]).code == "unknown_account")
        }
        let listed = { (caller: App, body: JSON) in
            try caller.succeed("adminListUsers", body)["users"]?.array?.map { $0["userId"]?.string }
        }
        #expect(try listed(shop.backend, [:]) == [shopperID] && listed(shop.backend, ["query": "AD"]) == [shopperID])
        #expect(try listed(admin, ["app": shop.clientID]) == [shopperID] && listed(admin, [:]) == [colleagueID])
        for app in ["forum", "default"] { #expect(try shop.backend.call("adminListUsers", ["app": app]).status == 403) }
        #expect(try released.call("adminListUsers").status == 403)

        let renaming: JSON = ["externalId": "17", "id": shopper.base64URLID, "name": "Phone"]
        #expect(try forum.backend.call("adminRenamePasskey", renaming).code == "unknown_passkey")
        #expect(try shop.backend.succeed("adminRenamePasskey", renaming)["name"]?.string == "Phone")
        #expect(try admin.call("adminDeleteUser", ["userId": colleagueID, "app": "shop"]).code == "unknown_account")
        #expect(try admin.call("adminCreateLink", ["userId": shopperID]).verdict == "403 site_only")
        #expect(try admin.succeed("adminUpdateUser", ["userId": shopperID, "cleanStart": true])["link"] == nil)

        // Deleting one ada leaves the others, and an invitation with her address.
        try admin.succeed("adminInvite", ["email": "ada@example.test"])
        try shop.backend.succeed("adminDeleteUser", ["externalId": "17"])
        #expect(try forum.user(of: poster) == "17" && stack.count("usergrant WHERE kind = 'invitation'") == 1)
        for site in [shop, forum] {
            let events = try #require(try site.backend.succeed("adminListEvents")["events"]?.array)
            #expect(Set(events.map { $0["app"]?.string }) == [site.clientID])
            #expect(events.contains { $0["action"]?.string == "delete_account" } == (site.name == "shop"))
        }
        #expect(try released.succeed("adminListEvents")["events"]?.array == [])
    }

    @Test func namesAreLabels() throws {
        let bob = try shop.enroll("19", named: "bob")
        let named: JSON = ["session": "ticket", "context": "nonce", "username": "Ada"]
        let offered = try shop.begin("login", named).json["allowCredentials"]?.array?.map { $0["id"]?.string }
        #expect(offered == [shopper.base64URLID])

        // Another site must not tell a decoy from a real passkey.
        for name in ["ada", "nobody"] {
            let own = try App(stack).begin("login", ["username": name]).json["allowCredentials"]?.array?.first
            var probe = shopper
            probe.id = try #require(own?["id"]?.string.flatMap(Base64.decode))
            #expect(try shop.signIn(with: probe).code == "unknown_credential")
        }

        let twin = try shop.enroll("18")
        #expect(try shop.user(of: shopper, username: "ada") == "17" && shop.user(of: twin, username: "ada") == "18")
        #expect(try shop.signIn(with: bob, username: "ada").code == "wrong_account")
        try App(stack).signUp("bob")

        // An app sends no `Origin`, and names its site.
        let app = App(stack)
        let challenge = try app.begin("login", named.with("app", "shop")).challenge
        let answer = try app.call("login", twin.assertion(challenge: challenge).signed().json.with("context", "nonce"))
        #expect(try shop.redeem(answer).json["externalId"]?.string == "18")
        #expect(try app.call("login", named.with("app", "shöp 2")).verdict == "404 unknown_app")
    }
}

import Browser
import Harness
import LatchkeyWire
import Settings
import Testing

extension InChromium {
    struct AppVisitTests {
        @Test func aSignInOnTheWayToAnAppRenamesThePasskeyAndShowsOnTheAccountPage() throws {
            let (folder, inbox) = (try TemporaryFolder(), try Inbox())
            let site = try Stack(Stack.providerSettings(in: folder))
            let app = try OpenIDApp(on: site, redirectURI: inbox.url)
            let visitor = try Visitor(named: "alice", on: site)
            let browser = visitor.browser
            try visitor.signOut()
            try browser.clearCookies()
            try site.latchkey("users", "update", "alice", "--username", "alicia").checked()

            try browser.open(site.origin + app.path("authorize") + "?" + app.request(["response_mode": "form_post"]))
            let answer = PercentEncoding.fields(try inbox.posts(atLeast: 1)[0].body, plus: .space) ?? []
            #expect(answer.map(\.name) == ["code", "state", "iss"] && inbox.posts[0].headers["origin"] == site.origin)
            #expect(try visitor.device.passkeys().map { $0["userName"]?.string } == ["alicia"])

            try visitor.open("account")
            try browser.wait(for: "Recent activity")
            #expect(try browser.texts("#activity .title") == ["Sign-in", "Renaming", "Sign-up"])
            #expect(try browser.texts("#activity .badge") == ["New browser"])
            #expect(try browser.texts("#activity li")[1].contains("by an administrator"))
            try visitor.inspect("account-activity")
        }

        @Test func theAdministratorsGroupMayHaveAnyName() throws {
            let site = try Stack([.adminGroup: "Bu\u{308}ro 100%"])
            let visitor = try Visitor(named: "alice", on: site)
            try site.sql("INSERT INTO usergroup (user_id, name) SELECT id, 'Büro 100%' FROM user")
            try visitor.open("account")
            try visitor.press("Administration", toSee: "Name or email")
        }
    }
}

import Browser
import Harness
import LatchkeyWire
import Settings
import Testing

extension InChromium {
    /// The operator's site is a second origin, where Latchkey's pages are served too.
    struct FirstOriginPageTests {
        private let visitor: Visitor
        private let otherOrigin: String
        private var browser: Browser { visitor.browser }
        private var site: Stack { visitor.site }

        init() throws {
            let settings: [Key: String] = [
                .rpID: "acme.localhost", .rpName: "Acme", .basePath: "/auth/", .adminGroup: "admin",
                .origins: "http://admin.acme.localhost:{port},http://acme.localhost:{port}",
            ]
            visitor = try Visitor(to: Stack(settings))
            otherOrigin = visitor.site.settings.webOrigins[1]
            try browser.open(site.latchkey("invite", "--admin", "--username", "ada").checked().trimmed)
            try visitor.press("Create account", toSee: "Signed in as ada")
        }

        @Test func aScriptOnAnotherOriginGetsNoPowerFromAnAdministratorsPasskey() throws {
            try site.folder.write("www/app.html", #"<link rel="icon" href="data:,"><h1>The app</h1>"#)
            try browser.open(otherOrigin + "/app.html")
            try browser.wait(for: "The app")
            let script = """
                return import("/auth/latchkey/latchkey.js").then(async ({ Latchkey }) => {
                  const outcome = (client, operation) => client.call(operation).then(() => "done", ({ code }) => code);
                  const results = [];
                  for (const base of ["/auth/", arguments[0]]) {
                    const client = new Latchkey({ base, session: "token" });
                    await client.signIn();
                    for (const operation of ["readUser", "adminInvite", "addPasskey", "createLink"]) {
                      results.push(await outcome(client, operation));
                    }
                    results.push(await outcome(new Latchkey({ base }), "listPasskeys"));
                  }
                  return results;
                });
                """
            let withToken = ["done"] + Array(repeating: "admin_origin_required", count: 3)
            let results = try browser.run(script, site.origin + "/auth/").array?.compactMap(\.string)
            #expect(results == withToken + ["not_signed_in"] + withToken + ["not_signed_in"])
        }

        @Test func everyPromotionWarnsAndOffersACleanStart() throws {
            try App(site).signUp("bob")
            try visitor.open("latchkey/admin")
            try visitor.press("bob", toSee: "Lost a device")
            try browser.type("admin" + Keys.enter, into: "Group")
            try browser.wait(for: "may hold one of this account’s passkeys, even the first")
            try visitor.press("Add to group", toSee: site.origin + "/auth/link#grant=")
            #expect(try site.count("usercredential") == 1 && site.count("usergroup") == 2)
        }

        @Test func aSessionThatBeganElsewhereSignsInAgainToAdministerOrAddAWayIn() throws {
            for (page, button, words) in [
                ("account", "Link another device", "#grant="),
                ("latchkey/admin", "Confirm with a passkey", "Name or email"),
            ] {
                try site.sql("UPDATE usersession SET first_origin = NULL")
                try visitor.open(page)
                try visitor.press(button, toSee: words)
                #expect(try site.sql("SELECT first_origin FROM usersession") == [[site.origin]])
            }
        }

        @Test func thePagesLeadAnAdministratorThere() throws {
            try browser.open(otherOrigin + "/auth/latchkey/admin?view=groups")
            try browser.wait(for: "administered at a separate address")
            try visitor.inspect("admin-elsewhere")
            try visitor.press("Continue at admin.acme.localhost", toSee: "1 member")

            try browser.open(otherOrigin + "/auth/account")
            try browser.wait(for: "Signed in as ada")
            try browser.wait(for: "You help to administer this site")
            #expect(try !browser.text().lowercased().contains("recovery codes"))
            try visitor.press("Link another device", toSee: "only at its administration address")
            try visitor.inspect("account-elsewhere")
            try browser.press("Continue at admin.acme.localhost")
            try browser.wait("the first origin") { try browser.url() == site.origin + "/auth/account" }
            try visitor.press("Link another device", toSee: "#grant=")
            #expect(try !browser.text().contains("You help to administer this site"))
            let link = try #require(try browser.texts("#new-link .secret").first)
            #expect(link.hasPrefix(site.origin))

            // A link from before the origins changed their order.
            try visitor.changeDevice()
            try browser.open(link.replacing(site.origin, with: otherOrigin))
            try visitor.press("Create a passkey", toSee: "Signed in as ada")
            #expect(try browser.url() == site.origin + "/auth/link")

            try visitor.open("account")
            try visitor.press("Administration", toSee: "Name or email")
        }
    }
}

import Browser
import Harness
import LatchkeyWire
import Settings
import Testing

extension InChromium {
    /// Latchkey's pages and a gated app share one origin, and administration has another.
    struct AdminOriginPageTests {
        private let visitor: Visitor
        private let adminOrigin: String
        private var browser: Browser { visitor.browser }
        private var site: Stack { visitor.site }

        init() throws {
            let admin = "http://admin.acme.localhost:{port}"
            let settings: [Key: String] = [
                .rpID: "acme.localhost", .rpName: "Acme", .basePath: "/auth/", .adminGroup: "admin",
                .origins: "http://acme.localhost:{port},\(admin)", .adminOrigin: admin,
            ]
            visitor = try Visitor(to: Stack(settings, locations: Stack.privateFolder))
            adminOrigin = visitor.site.settings.webOrigins[1]
            try site.folder.write("www/private/app.html", #"<link rel="icon" href="data:,"><h1>The app</h1>"#)
            try browser.open(site.latchkey("invite", "--admin", "--username", "ada").checked().trimmed)
            try visitor.press("Create account", toSee: "Signed in as ada")
        }

        @Test func aGatedAppsScriptGetsNoPowerFromAnAdministratorsPasskey() throws {
            try browser.open(site.origin + "/private/app.html")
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
            let results = try browser.run(script, adminOrigin + "/auth/").array?.compactMap(\.string)
            #expect(results == withToken + ["done"] + withToken + ["not_signed_in"])
        }

        @Test func everyPromotionWarnsAndOffersACleanStart() throws {
            try App(site).signUp("bob")
            try browser.open(adminOrigin + "/auth/latchkey/admin")
            try visitor.press("Confirm with a passkey", toSee: "bob")
            try visitor.press("bob", toSee: "Lost a device")
            try browser.type("admin" + Keys.enter, into: "Group")
            try browser.wait(for: "may hold one of this account’s passkeys, even the first")
            try visitor.press("Add to group", toSee: adminOrigin + "/auth/link#grant=")
            #expect(try site.count("usercredential") == 1 && site.count("usergroup") == 2)
        }

        @Test func thePagesLeadAnAdministratorThere() throws {
            try visitor.open("latchkey/admin?view=groups")
            try browser.wait(for: "administered at a separate address")
            try visitor.inspect("admin-elsewhere")
            try visitor.press("Continue at admin.acme.localhost", toSee: "asks for a passkey")
            try visitor.press("Confirm with a passkey", toSee: "1 member")

            try visitor.open("account")
            try browser.wait(for: "Signed in as ada")
            try browser.wait(for: "You help to administer this site")
            #expect(try !browser.text().lowercased().contains("recovery codes"))
            try visitor.press("Link another device", toSee: "only at its administration address")
            try visitor.inspect("account-elsewhere")
            try browser.press("Continue at admin.acme.localhost")
            try browser.wait("the admin origin") { try browser.url() == adminOrigin + "/auth/account" }
            try visitor.press("Link another device", toSee: "#grant=")
            #expect(try !browser.text().contains("You help to administer this site"))
            let link = try #require(try browser.texts("#new-link .secret").first)
            #expect(link.hasPrefix(adminOrigin))

            // A link from before the setting names the first origin.
            try visitor.changeDevice()
            try browser.open(link.replacing(adminOrigin, with: site.origin))
            try visitor.press("Create a passkey", toSee: "Signed in as ada")
            #expect(try browser.url() == adminOrigin + "/auth/link")

            try visitor.open("account")
            try visitor.press("Administration", toSee: "asks for a passkey")
            try visitor.press("Confirm with a passkey", toSee: "Start of a name or email")
        }
    }
}

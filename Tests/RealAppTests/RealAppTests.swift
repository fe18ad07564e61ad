import Browser
import Foundation
import Harness
import LatchkeyWire
import Posix
import Testing

/// Unmodified apps, set up as docs/guides/openid-recipes.md says. `scripts/test apps` installs them and runs this.
@Suite(.serialized, .enabled(if: ProcessInfo.processInfo.environment["GITEA"] != nil, "Run scripts/test apps."))
struct RealAppTests {
    @Test func gitea() throws {
        let site = try AppSite(recipe: "Gitea")
        let (browser, folder) = (site.browser, site.folder.path)
        let home = "https://git.example.test:\(site.appPort)/"
        let own = """
            [server]
            PROTOCOL = https
            HTTP_ADDR = 127.0.0.1
            HTTP_PORT = \(site.appPort)
            ROOT_URL = \(home)
            CERT_FILE = \(site.certificate.certificate)
            KEY_FILE = \(site.certificate.key)
            DISABLE_SSH = true
            OFFLINE_MODE = true
            [database]
            DB_TYPE = sqlite3
            [security]
            INSTALL_LOCK = true
            [cron.update_checker]
            ENABLED = false

            """
        try site.folder.write("custom/conf/app.ini", own + site.blocks[0])
        // A copy, since the checkout may be closed to the user that Gitea runs as.
        try FileManager.default.copyItem(
            atPath: ProcessInfo.processInfo.environment["GITEA"] ?? "", toPath: folder + "/gitea")
        let environment = [
            "HOME": folder, "USER": "git", "GITEA_WORK_DIR": folder, "PATH": folder + ":/usr/bin:/bin",
            "SSL_CERT_FILE": site.certificate.authority,
        ]
        let setUp = "cd \(folder) && gitea migrate && " + site.blocks[1]
        try Programs.run(site.unprivileged(["sh", "-c", setUp]), environment: environment).checked()
        let gitea = try site.start(
            site.unprivileged(["sh", "-c", "cd \(folder) && exec gitea web"]), environment: environment)
        defer { gitea.kill() }

        try browser.open(home + "user/login")
        try browser.press("Sign in with Latchkey")
        try site.signUpAndBeRefused(by: "Gitea")

        try site.join("developers,git-admins")
        try browser.reload()
        try browser.wait("Gitea's dashboard") { try browser.url() == home }
        try browser.open(home + "-/admin/users")
        try browser.wait(for: "alice@example.org")
        try browser.open(home + "alice")
        try browser.wait(for: "Alice Example")

        try browser.run(#"document.querySelector("[data-url$='/user/logout']").click()"#)
        try browser.wait(for: "Sign In")
        try browser.open(site.stack.origin + "/latchkey/sign-out")
        try site.putDeviceAway()
        try browser.press("Sign out")
        try browser.wait(for: "You have signed out.")
        try browser.open(home + "user/login")
        try browser.press("Sign in with Latchkey")
        try browser.wait(for: "Sign in to continue to Gitea.")
    }

    @Test func modAuthOpenIDC() throws {
        let site = try AppSite(recipe: "Apache")
        let apache = try Apache(on: site)
        defer { withExtendedLifetime(apache) {} }
        let (browser, home) = (site.browser, apache.home)

        try browser.open(home + "private/")
        try site.signUpAndBeRefused(by: "Wiki")

        try site.join("staff")
        try browser.reload()
        try browser.wait(for: "Hello, Alice Example, alice@example.org, staff.")

        try browser.open(site.stack.origin + "/account")
        try browser.press("Wiki")
        try browser.wait(for: "The wiki's front door")

        try site.putDeviceAway()
        try browser.open(home + "private/")
        try browser.press("Sign out")
        try browser.wait(for: "The wiki's front door")
        #expect(try site.stack.count("usersession") == 0)
        try browser.open(home + "private/")
        try browser.wait(for: "Sign in to continue to Wiki.")
    }

    /// Apache takes its answer by `form_post` here, so that a browser and a real app try that too.
    @Test func aDisabledPersonIsOutOfSynapseAndApacheWithinFiveSeconds() throws {
        let site = try AppSite(recipe: "Apache")
        let synapse = try Synapse(on: site)
        let apache = try Apache(on: site, adding: "OIDCResponseMode form_post")
        defer { withExtendedLifetime(apache) {} }
        try site.browser.open(apache.home + "private/")
        try site.signUpAndBeRefused(by: "Wiki")
        try site.join("staff")
        try site.browser.reload()
        try site.browser.wait(for: "Hello, Alice Example")
        let token = try synapse.signIn()
        #expect(try synapse.whoIs(token) == "@alice:chat.example.test")
        try site.putDeviceAway()

        let start = ContinuousClock.now
        try site.stack.latchkey("users", "disable", "alice", "--json").checked()
        let areTold = try waitUntil(seconds: 5) { try site.stack.count("appsession WHERE logout = 'sent'") == 2 }
        print("Both apps had accepted the logout after \((ContinuousClock.now - start) / .milliseconds(1)) ms.")
        #expect(areTold, "\(site.stack.poolLog)")
        #expect(try synapse.whoIs(token) == "M_UNKNOWN_TOKEN")
        try site.browser.open(apache.home + "private/")
        try site.browser.wait(for: "Sign in to continue to Wiki.")
    }

    @Test func authlibAsAPublicApp() throws {
        let site = try AppSite(recipe: "Authlib")
        let browser = site.browser
        let environment = [
            "PATH": "/usr/bin:/bin", "FLASK_RUN_PORT": "\(site.appPort)", "PYTHONDONTWRITEBYTECODE": "1",
            "REQUESTS_CA_BUNDLE": site.certificate.authority,
        ]
        let flask = try site.start(
            ["sh", "-c", "cd '\(Programs.checkout)' && " + site.blocks[0]], environment: environment)
        defer { flask.kill() }

        try browser.open("http://127.0.0.1:\(site.appPort)/")
        try browser.press("Sign in with Latchkey")
        try site.signUpAndBeRefused(by: "Notes")
        try browser.press("Back to Notes")
        try browser.wait(for: "Not signed in: access_denied")

        try site.join("staff")
        try browser.open("http://127.0.0.1:\(site.appPort)/sign-in")
        try browser.wait(for: "Sign in to Notes?")
        try browser.press("Continue")
        try browser.wait(for: "Hello, Alice Example, alice@example.org, staff.")
        #expect(try site.stack.count("appauthorization WHERE code_challenge IS NOT NULL") == 1)

        try site.stack.latchkey("users", "group", "alice", "remove", "staff").checked()
        try browser.reload()
        try browser.wait(for: "Your sign-in has ended.")

        // The app has forgotten its ID token, so Latchkey asks before it signs out.
        try browser.open("http://127.0.0.1:\(site.appPort)/sign-out")
        try browser.wait(for: "An app asks to sign you out here too.")
        try browser.press("Sign out")
        try browser.wait(for: "Sign in with Latchkey")
        #expect(try site.stack.count("usersession") == 0)
    }
}

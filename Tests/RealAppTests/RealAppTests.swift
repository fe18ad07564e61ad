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
        let (browser, folder) = (site.browser, site.folder.path)
        let home = "https://wiki.example.test:\(site.appPort)/"
        let modules = [
            "mpm_event", "authn_core", "authz_core", "authz_user", "dir", "include", "mime", "ssl", "auth_openidc",
        ]
        let own = """
            \(modules.map { "LoadModule \($0)_module /usr/lib/apache2/modules/mod_\($0).so" }.joined(separator: "\n"))
            ServerName wiki.example.test
            Listen 127.0.0.1:\(site.appPort) https
            PidFile \(folder)/apache.pid
            ErrorLog \(folder)/error.log
            DocumentRoot \(folder)/www
            TypesConfig /dev/null
            AddType text/html .html
            AddOutputFilter INCLUDES .html
            Options +Includes
            SSLEngine on
            SSLCertificateFile \(site.certificate.certificate)
            SSLCertificateKeyFile \(site.certificate.key)
            OIDCCABundlePath \(site.certificate.authority)

            """
        let configuration = try site.folder.write("apache.conf", own + site.blocks[0])
        try site.folder.write("www/index.html", "The wiki's front door")
        let claims = ["name", "email", "groups"].map { #"<!--#echo var="OIDC_CLAIM_\#($0)" -->"# }.joined(
            separator: ", ")
        try site.folder.write("www/private/index.html", "Hello, \(claims). " + site.blocks[1])
        let apache = try site.start(
            site.unprivileged(["/usr/sbin/apache2", "-d", folder, "-f", configuration, "-DFOREGROUND"]))
        // A gentle stop lets it remove its semaphores.
        defer { apache.stop() }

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

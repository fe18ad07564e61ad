import Browser
import Harness
import LatchkeyWire
import Posix
import Settings
import Testing

extension InChromium {
    /// The PHP example twice, on unrelated domains over HTTPS, with Latchkey on a third. Each has a user 17 called `ada`.
    struct SiteStoryTests {
        private static let example: String = Programs.checkout + "/docs/examples/php-site"
        private static let names: [String] = ["shop", "forum"]

        private let folder: TemporaryFolder
        private let php: PHPServer
        private let port: Int
        private let stack: Stack
        private var ada: Customer

        init() throws {
            let (folder, php, port) = (try TemporaryFolder(), try PHPServer(), try freePort())
            let tls = try TestCertificate(
                for: "login.test", and: ["shop.test", "forum.test", "other.test"], in: folder)
            let listening =
                "listen 127.0.0.1:\(port) ssl; ssl_certificate \(tls.certificate); ssl_certificate_key \(tls.key);"
            let sites = (Self.names + ["other"]).map { name in
                """
                server {
                    \(listening)
                    server_name \(name).test;
                    location / {
                        include fastcgi_params;
                        fastcgi_param SCRIPT_FILENAME \(folder.path)/\(name).php;
                        fastcgi_pass unix:\(php.socket);
                    }
                }
                """
            }
            let front =
                "server { \(listening) server_name login.test; location / { proxy_pass http://127.0.0.1:{port}; } }"
            stack = try Stack(
                [.rpID: "login.test", .origins: "https://login.test:\(port)"],
                http: front + sites.joined(separator: "\n"))
            (self.folder, self.php, self.port) = (folder, php, port)
            let arguments = ["--host-resolver-rules=MAP * 127.0.0.1", "--test-third-party-cookie-phaseout"]
            ada = try Customer(at: "", browser: Browser(arguments: arguments, trusting: tls.authority))
            for name in Self.names { try install(name) }
        }

        /// The page's script comes from Latchkey's public address, and PHP calls it on loopback.
        private func install(_ name: String, isRegistered: Bool = true) throws {
            let origin = "https://\(name).test:\(port)"
            if isRegistered { try stack.latchkey("apps", "add", name, "--site", origin).checked() }
            let key = try #require(try stack.backend(named: name, of: isRegistered ? name : "shop").token)
            let database = "\(folder.path)/\(name).sqlite"
            let setup = """
                require "\(Self.example)/setup.php";
                Example\\query("INSERT INTO users VALUES (17, 'ada', ?, 0)", [password_hash("ada-password", PASSWORD_DEFAULT)]);
                """
            try Programs.run(["php", "-r", setup], environment: ["SITE_DATABASE": database]).checked()
            try folder.write(
                "Latchkey/Client.php", "<?php require '\(Programs.checkout)/Sources/Clients/PHP/Client.php';")
            try folder.write(
                "\(name).php",
                """
                <?php
                set_include_path("\(folder.path)");
                putenv("SITE_DATABASE=\(database)");
                putenv("SITE_ORIGIN=\(origin)");
                putenv("PASSKEYS_URL=http://127.0.0.1:\(stack.port)/");
                putenv("PASSKEYS_KEY=\(key)");
                ob_start(fn ($page) => str_replace("http://127.0.0.1:\(stack.port)", "\(stack.origin)", $page));
                require "\(Self.example)/after/index.php";
                """)
        }

        private mutating func visit(_ name: String, _ query: String = "") throws {
            ada.address = "https://\(name).test:\(port)/"
            try ada.open(query)
        }

        @Test mutating func eachSiteHasItsOwnAda() throws {
            for name in Self.names {
                try visit(name)
                try ada.browser.run("localStorage.upgrades = true")
                try ada.signIn(withPasswordOf: "ada")
                try ada.browser.wait("the upgrade") { try ada.browser.run("return window.upgraded").bool == true }
                try ada.browser.run("localStorage.clear()")
                try stack.sql("DELETE FROM usercredential ORDER BY id DESC LIMIT 1")
                try ada.open()
                try ada.browser.run(
                    "const [, button] = document.querySelectorAll('button'); button.click(); button.click()")
                try ada.browser.wait(for: "Passkey added.")

                let signIns = try stack.count("event WHERE action = 'redeem_ticket'")
                try ada.browser.run("localStorage.autofills = true")
                try ada.browser.press("Sign out")
                try ada.browser.wait("autofill") { try stack.count("event WHERE action = 'redeem_ticket'") != signIns }
                try ada.browser.wait(for: "Hello, ada.")
                try ada.browser.run("localStorage.clear()")
                try ada.open("?amount=25")
                try ada.press("Pay with a passkey", toSee: "You have paid 25 EUR.")
                #expect(try ada.browser.problems() == [])
            }
            #expect(try stack.count("usercredential") == 2 && stack.count("user WHERE account_external_id = '17'") == 2)
            #expect(
                try stack.count("event WHERE action = 'enroll' AND detail IS NULL") == 2, "A double click is one press."
            )

            // The forum signs for the shop's own context, and the shop still refuses its ticket.
            try visit("shop", "?amount=5")
            let context = try ada.context()
            try visit("forum")
            let ticket = try ada.ticket(for: context)
            try visit("shop", "?amount=5")
            #expect(try ada.post("passkey-pay", ticket).hasPrefix("403 The ticket is wrong"))
            #expect(try stack.count("usersession") == 0)

            try pressesAgainAfterAPromptThatNeverAnswers()
            try install("other", isRegistered: false)
            try visit("other")
            try ada.press("Sign in with a passkey", toSee: "refused this page")
            #expect(try ada.browser.problems().contains { $0.contains("--site https://other.test:\(port)") })
        }

        /// In a browser that refuses Web Locks, too.
        private func pressesAgainAfterAPromptThatNeverAnswers() throws {
            try ada.browser.run(
                """
                navigator.locks.request = () => Promise.reject(new DOMException("Denied.", "SecurityError"));
                navigator.credentials.get = () => new Promise(() => (window.asked = delete navigator.credentials.get));
                """)
            try ada.browser.press("Pay with a passkey")
            try ada.browser.wait("the prompt") { try ada.browser.run("return window.asked").bool == true }
            try ada.browser.run("performance.now = () => 1e9")
            try ada.press("Pay with a passkey", toSee: "You have paid 30 EUR.")
        }
    }

    struct SinglePageAppTests {
        @Test func callsItsOwnAPIWithTheModule() throws {
            let api = "location = /api/me { set $latchkey_group *; include snippets/latchkey-gate.conf; }"
            let stack = try Stack(locations: api)
            try stack.folder.write("www/api/me", "mine")
            try stack.folder.write("www/app.html", "<!doctype html><title>App</title>")
            let visitor = try Visitor(to: stack)
            try visitor.open("app.html")
            let script = """
                const { Latchkey } = await import("/latchkey/latchkey.js");
                const latchkey = new Latchkey({ session: "token" });
                const ask = () => latchkey.fetch("/api/me").then((answer) => (answer.ok ? answer.text() : answer.status));
                const seen = [await ask()];
                await latchkey.createAccount({ username: "ada" });
                seen.push(await ask(), (await fetch("/api/me", { cache: "no-store" })).status);
                seen.push(await latchkey.fetch("http://other.localhost:\(stack.port)/").catch((error) => error.code));
                await latchkey.signOut();
                return [...seen, await ask()].join();
                """
            #expect(try visitor.browser.run(script).string == "401,mine,401,unlisted_api,401")
        }
    }
}

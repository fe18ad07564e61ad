import Browser
import Harness
import LatchkeyWire
import Settings
import Testing

extension InChromium {
    struct VisitTests {
        /// What the page needs before its buttons work.
        private static let needed: String = """
            const needed = performance.getEntriesByType("resource").filter(({ name }) => /\\.(js|css)\\b/.test(name));
            const named = [...document.querySelectorAll("link, script")].map((tag) => tag.href ?? tag.src);

            """

        @Test func needsTwoRoundTripsAndThenOneAndKeepsTheFragment() throws {
            let site = try Stack(locations: Stack.privateFolder)
            try site.folder.write("www/private/index.html", "<!doctype html><h1>Behind the gate</h1>")
            let visitor = try Visitor(to: site)
            let browser = visitor.browser
            func files(where test: String) throws -> [String] {
                let script = Self.needed + "return needed.filter((file) => \(test)).map(({ name }) => name)"
                return try browser.run(script).array?.compactMap(\.string) ?? []
            }

            try visitor.open()
            #expect(try files(where: "true").count >= 6)
            #expect(try files(where: "!named.includes(file.name)") == [], "These need a third round trip.")
            #expect(try files(where: "file.encodedBodySize >= file.decodedBodySize") == [], "These are not compressed.")

            let target = site.origin + "/private/?a=%26#/board/7?x=%23"
            try browser.open(target)
            try browser.wait(for: "The page you asked for is private.")
            #expect(try files(where: "file.transferSize > 0") == [], "A second visit fetched these again.")
            try browser.type("alice", into: "Username")
            try visitor.press("Create account", toSee: "Behind the gate")
            #expect(try browser.url() == target)

            try site.folder.write("www/bye.html", "<!doctype html><h1>Goodbye</h1>")
            try visitor.open("latchkey/sign-out#return=%2Fbye.html")
            try visitor.press("Sign out", toSee: "Goodbye")
            #expect(try site.count("usersession") == 0)
        }

        @Test func saysWhyItCannotWorkInsideAnotherSite() throws {
            let site = try Stack([.topOrigins: "http://other.localhost:{port}, http://localhost:{port}"])
            let other = "http://other.localhost:\(site.port)"
            let frame = #"<iframe src="\#(site.origin)/" allow="publickey-credentials-get" width="900" height="800">"#
            try site.folder.write("www/frame.html", frame + "</iframe>")
            for report in [site.poolLog, try site.latchkey("doctor").output] {
                #expect(report.contains("\(other) is on another site"))
                #expect(!report.contains("\(site.origin) is on another site"))
            }

            let visitor = try Visitor(to: site)
            try visitor.browser.open(other + "/frame.html")
            try visitor.browser.enterFrame()
            try visitor.browser.wait(for: "You cannot sign in from inside another site’s page")
            #expect(try visitor.browser.texts("a") == ["Open in a new tab"])

            try visitor.browser.open(site.origin + "/frame.html")
            try visitor.browser.enterFrame()
            try visitor.createAccount("alice")
        }

        @Test func theModuleLearnsTheRPIDAndKeepsOldSafarisClick() throws {
            let site = try Stack([.rpID: "example.localhost", .origins: "http://login.example.localhost:{port}"])
            let visitor = try Visitor(named: "alice", on: site)
            try visitor.open("recover")
            let seen = try visitor.browser.run(
                """
                const seen = { locks: [], signals: [] };
                const request = navigator.locks.request.bind(navigator.locks);
                navigator.locks.request = (name, ...rest) => (seen.locks.push(navigator.userAgent), request(name, ...rest));
                PublicKeyCredential.signalUnknownCredential = async ({ rpId }) => seen.signals.push(rpId);
                const { Latchkey } = await import("/latchkey/latchkey.js");
                Object.defineProperty(navigator, "vendor", { value: "Apple Computer, Inc." });
                for (const value of ["Version/17.3.1", "CriOS/120", "Version/17.4"]) {
                  Object.defineProperty(navigator, "userAgent", { value, configurable: true });
                  await new Latchkey().confirm();
                }
                const locks = [...seen.locks];
                await new Latchkey({ base: "/" }).deleteAccount();
                return { locks, signals: seen.signals };
                """)
            #expect(seen == ["locks": ["Version/17.4"], "signals": ["example.localhost"]])
        }
    }
}

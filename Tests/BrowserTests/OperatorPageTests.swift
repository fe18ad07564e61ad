import Browser
import Harness
import LatchkeyWire
import Settings
import Testing

extension InChromium {
    struct OperatorPageTests {
        private static let wideLogo: String = """
            <svg xmlns="http://www.w3.org/2000/svg" width="240" height="60"><rect width="240" height="60" rx="8" \
            fill="#c2185b"/><text x="120" y="42" font-size="34" text-anchor="middle" fill="#fff">$ACME</text></svg>
            """
        /// WCAG's contrast between the main button's text and its background.
        private static let contrast: String = """
            const style = getComputedStyle(document.querySelector(".primary"));
            const [low, high] = [style.color, style.backgroundColor].map((color) => color.match(/\\d+/g)
              .map((value) => value / 255).map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4))
              .reduce((sum, c, index) => sum + c * [0.2126, 0.7152, 0.0722][index], 0.05)).sort();
            return high / low >= 4.5;
            """
        private static let logoShape: String = """
            const box = document.querySelector(".logo").getBoundingClientRect();
            return box.width > 3 * box.height && box.height > 20;
            """

        @Test func everyProblemIsAPageInTheSitesLookEvenWithThePoolDown() throws {
            let pages = try TemporaryFolder()
            try pages.write("logo.svg", Self.wideLogo)
            try pages.write("messages.de.json", #"{"problem.unavailable.title": "Kaffeepause für $1 <b>"}"#)
            let form = #"<form method="post" action="/private/"><button>Send</button></form>"#
            let limited = """
                location = /busy { error_page 429 /.latchkey/error; return 429; }
                location = /big { error_page 413 /.latchkey/error; return 413; }
                location = /form { default_type text/html; return 200 '\(form)'; }
                """
            let site = try Stack(
                [.pages: pages.path, .accent: "#ffd54f", .rpName: "Acme's $hop", .basePath: "/auth/"],
                locations: Stack.privateFolder + limited)
            #expect(!site.nginxLog.contains("[warn]"), "\(site.nginxLog)")
            let visitor = try Visitor(to: site)
            func expectPage(_ state: String, _ words: String) throws {
                try visitor.browser.wait(for: "Acme's $hop " + words)
                try visitor.browser.wait("the logo") { try visitor.browser.run(Self.logoShape).bool == true }
                // Chromium reports the page's own status as a failure to load.
                #expect(try visitor.browser.problems().filter { !$0.contains("responded with a status of") } == [])
                try visitor.inspect(state)
            }
            func expectPage(at path: String, _ state: String, _ words: String) throws {
                try visitor.browser.open(site.origin + path)
                try expectPage(state, words)
            }

            try visitor.browser.open(site.origin + "/form")
            try visitor.browser.press("Send")
            try expectPage("problem-session-ended", "Sign in to continue")
            try expectPage(at: "/auth/", "brand-welcome", "Welcome")
            for scheme in Browser.ColorScheme.allCases {
                try visitor.browser.use(scheme)
                #expect(try visitor.browser.run(Self.contrast).bool == true)
            }
            try visitor.createAccount("alice")
            try expectPage(at: "/auth/account", "brand-account", "Sign out")
            try expectPage(at: "/staff/", "problem-not-in-group", "No access")
            try expectPage(at: "/auth/latchkey/no/such/page", "problem-not-found", "Page not found")
            try expectPage(at: "/auth/?operation=nothing", "problem-bad-request", "That request didn’t work")
            try expectPage(at: "/busy", "problem-rate-limited", "Too many requests")
            try expectPage(at: "/big", "problem-too-large", "Too much to send")

            site.killPool()
            try expectPage(at: "/private/", "problem-unavailable", "Back in a moment")
            try visitor.browser.use(languages: "de-CH")
            try expectPage(at: "/auth/", "problem-unavailable-de", "Kaffeepause für $1 <b>")
            try visitor.browser.use(languages: "ja")
            try expectPage(at: "/auth/", "problem-unavailable-ja", "ただいま利用できません")
            withExtendedLifetime(pages) {}
        }

        /// Each set of files is copied from release 1.0.0, as an operator who customised it would have.
        @Test func filesCopiedFromTheReleaseKeepWorking() throws {
            let visitor = try Visitor(named: "alice", on: Stack([.basePath: "/auth/"]))
            for names in [["index.html", "account.html", "head.html", "style.css"], ["page.js", "latchkey.js"]] {
                let pages = try TemporaryFolder()
                for name in names {
                    let show = ["git", "-C", Programs.checkout, "show", "6ce04ba:nginx/pages/" + name]
                    try pages.write(name, try Programs.run(show).checked())
                }
                try visitor.site.restartPool([.pages: pages.path])
                try visitor.open("account")
                try visitor.press("Link another device", toSee: "#grant=")
                try visitor.press("Save profile", toSee: "Profile saved.")
                try visitor.signOut()
                try visitor.browser.type("alice", into: "Username")
                try visitor.press("Create account", toSee: "That username is taken.")
                try visitor.press("Sign in", toSee: "Signed in as alice")
                #expect(try visitor.browser.problems() == [])
                withExtendedLifetime(pages) {}
            }
        }
    }
}

import Browser
import Harness
import LatchkeyWire
import Posix
import Settings
import Testing

extension InChromium {
    struct SignInPageTests {
        @Test(arguments: ["/", "/auth/v1/"])
        func createsAnAccountSignsOutAndSignsIn(basePath: String) throws {
            let visitor = try Visitor(to: Stack([.basePath: basePath, .rpName: "Latchkey"]))
            try visitor.open()
            try visitor.browser.wait("the form") { try visitor.browser.texts("main[data-showing]").count == 1 }
            try visitor.inspect("welcome")
            try visitor.createAccount("alice")
            try visitor.inspect("signed-in")

            try visitor.signOut()
            try visitor.inspect("signed-out")
            try visitor.press("Sign in", toSee: "Signed in as alice")

            try visitor.signOut()
            try visitor.browser.type("Alice" + Keys.enter, into: "Username")
            try visitor.browser.wait(for: "Signed in as alice")

            try visitor.press("Manage account", toSee: "Recovery codes")
            #expect(try visitor.browser.url() == visitor.address("account"))
            try visitor.signOut()
            #expect(try visitor.site.count("usersession") == 0)
            #expect(try visitor.browser.problems() == [])
        }

        @Test func worksByKeyboardAlone() throws {
            let visitor = try Visitor(to: Stack())
            try visitor.open()
            for keys in [Keys.tab, "alice", Keys.tab, Keys.tab, Keys.enter] { try visitor.browser.type(keys) }
            try visitor.browser.wait(for: "Signed in as alice")
            #expect(try visitor.browser.texts("h1:focus").count == 1)
        }

        @Test func explainsFailuresInPlainWords() throws {
            let visitor = try Visitor(named: "alice", on: Stack())
            try visitor.signOut()
            try visitor.browser.type("alice", into: "Username")
            try visitor.press("Create account", toSee: "That username is taken.")
            #expect(try visitor.browser.texts("input:focus[aria-invalid]").count == 1)
            try visitor.inspect("name-taken")

            try visitor.device.setRecognizesUser(false)
            try visitor.press("Sign in", toSee: "No passkey was used.")
            try visitor.inspect("cancelled")
            try visitor.device.setRecognizesUser(true)

            visitor.site.killPool()
            try visitor.press("Sign in", toSee: "The service is unavailable just now.")
            try visitor.site.startPool()
            try visitor.press("Sign in", toSee: "Signed in as alice")

            try visitor.signOut()
            try visitor.press("Create account", toSee: "Choose a username")
        }

        @Test func saysSoWhenTheBrowserHasNoPasskeys() throws {
            let visitor = try Visitor(to: Stack())
            try visitor.browser.inject("delete window.PublicKeyCredential")
            try visitor.open()
            try visitor.browser.wait(for: "Passkeys do not work here.")
            try visitor.inspect("unsupported")
        }

        @Test func takesTheOperatorsFilesOverItsOwn() throws {
            let pages = try TemporaryFolder()
            let head = String(
                decoding: try Files.read(Programs.checkout + "/nginx/pages/head.html", limit: .max), as: UTF8.self)
            try pages.write("head.html", head + #"<link rel="stylesheet" href="latchkey/brand.css">"#)
            try pages.write("brand.css", ":root { --page: rgb(1, 2, 3); }")
            let visitor = try Visitor(named: "alice", on: Stack([.pages: pages.path]))
            let color = try visitor.browser.run("return getComputedStyle(document.body).backgroundColor")
            #expect(color.string == "rgb(1, 2, 3)")
            #expect(try visitor.browser.problems() == [])
            withExtendedLifetime(pages) {}
        }

        @Test func returnsOnlyToTheSitesOwnPages() throws {
            let visitor = try Visitor(named: "alice", on: Stack())
            for target in ["http://127.0.0.1:\(visitor.site.port)/account", "javascript:document.body.remove()"] {
                try visitor.open("recover")
                try visitor.open("#return=\(target)")
                try visitor.browser.wait(for: "is not part of this site")
                #expect(try visitor.browser.url().hasPrefix(visitor.address("#return=")))
            }
            try visitor.inspect("foreign-return")
        }
    }
}

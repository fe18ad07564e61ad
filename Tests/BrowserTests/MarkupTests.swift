import Browser
import Harness
import LatchkeyWire
import Settings
import Testing

extension InChromium {
    struct MarkupTests {
        private static let markup: String = #""'><i>{{head}}</i>&amp;<img src=x>"# + String(repeating: "W", count: 20)

        @Test func markupInEveryNameStaysText() throws {
            let markup = Self.markup
            let visitor = try Visitor(named: "u" + markup, on: Stack([.rpName: "s" + markup]))
            try expectAsText("s", "u", seenBy: visitor, in: "markup-signed-in")

            try visitor.open("account")
            try visitor.browser.type("d" + markup, into: "Display name")
            try visitor.browser.type("c" + markup, into: "Credo")
            try visitor.press("Save profile", toSee: "Profile saved.")
            try visitor.site.sql("UPDATE usersession SET user_agent = '<i>App<img src=x>'")
            try visitor.browser.press("Rename Passkey")
            try visitor.browser.type("p" + markup + Keys.enter, into: "Name")
            try visitor.browser.wait(for: "<i>App<img src=x>")
            try visitor.press("Make recovery codes", toSee: "10 recovery codes")
            let code = try #require(try visitor.browser.texts("#codes li").first)
            try expectAsText("s", "u", "p", seenBy: visitor, in: "markup-account")

            try visitor.browser.open(visitor.makeLink())
            try expectAsText("s", "u", seenBy: visitor, in: "markup-link")
            try visitor.open()
            try expectAsText("u", "d", seenBy: visitor, in: "markup-profile")

            try visitor.changeDevice()
            try visitor.open("recover#grant=\(code)")
            try visitor.browser.press("Continue")
            try visitor.browser.press("Create a passkey")
            try expectAsText("u", "p", seenBy: visitor, in: "markup-recover")
            try visitor.browser.press("Keep them")
            try visitor.browser.press("Manage account")
            try visitor.press("Remove p" + markup, toSee: "Remove “p\(markup)”?")
            try expectAsText("p", seenBy: visitor, in: "markup-dialog")

            try visitor.browser.open(visitor.site.latchkey("invite", "--username", "j" + markup).checked().trimmed)
            try expectAsText("j", seenBy: visitor, in: "markup-join")
        }

        /// Each kind of name is the markup behind a letter of its own.
        private func expectAsText(_ letters: String..., seenBy visitor: Visitor, in state: String) throws {
            for letter in letters { try visitor.browser.wait(for: letter + Self.markup) }
            #expect(try visitor.browser.run(#"return document.querySelectorAll("i, img").length"#).integer == 0)
            try visitor.inspect(state)
        }
    }
}

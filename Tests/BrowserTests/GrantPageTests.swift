import Browser
import Harness
import LatchkeyWire
import Settings
import Testing

extension InChromium {
    struct GrantPageTests {
        @Test func recoversWithACodeAfterLosingBothPasskeys() throws {
            let visitor = try Visitor(named: "alice", on: Stack([.rpName: "Latchkey", .basePath: "/auth/"]))
            try visitor.press("Manage account", toSee: "You have no recovery codes.")
            try visitor.changeDevice()
            try visitor.press("Add a passkey", toSee: "Passkey added.")
            try visitor.press("Make recovery codes", toSee: "You have 10 recovery codes left.")
            try visitor.inspect("codes")
            let code = try #require(try visitor.browser.texts("#codes li").last)
            try visitor.signOut()
            try visitor.changeDevice()

            try visitor.press("Lost your passkey?", toSee: "Recover your account")
            try visitor.inspect("recover")
            try visitor.browser.type(code.lowercased().replacing("-", with: " "), into: "Recovery code")
            try visitor.press("Continue", toSee: "Recover the account of alice")
            try visitor.inspect("recover-ready")
            try visitor.press("Create a passkey", toSee: "You’re back in")
            #expect(try visitor.browser.texts("#old-passkeys li").count == 2)
            try visitor.inspect("recover-tidy")
            try visitor.press("Remove old passkeys", toSee: "Your old passkeys have been removed.")
            #expect(try visitor.browser.text().contains("You have 9 recovery codes left."))
            #expect(try visitor.site.count("usercredential") == 1)
            try visitor.inspect("recover-done")

            try visitor.open("recover")
            try visitor.browser.type(code, into: "Recovery code")
            try visitor.press("Continue", toSee: "That code does not work.")
            try visitor.inspect("recover-refused")
            try visitor.open()
            try visitor.signOut()
            try visitor.press("Sign in", toSee: "Signed in as alice")
        }

        @Test func linksAnotherDeviceOnce() throws {
            let laptop = try Visitor(named: "alice", on: Stack([.rpName: "Latchkey"]))
            let link = try laptop.makeLink()
            try laptop.inspect("new-link")

            let phone = try Visitor(to: laptop.site)
            try phone.browser.open(link)
            try phone.browser.wait(for: "Add this device to alice")
            #expect(try phone.browser.url() == phone.address("link"))
            try phone.inspect("link")
            try phone.browser.reload()
            try phone.press("Create a passkey", toSee: "Signed in as alice")
            try phone.inspect("link-done")
            try phone.browser.open(link)
            try phone.browser.wait(for: "This link doesn’t work")
            try phone.inspect("link-spent")

            try laptop.browser.reload()
            try laptop.press("Revoke all others", toSee: "Your other devices have been signed out.")
            #expect(try laptop.browser.texts("#passkeys li").count == 2)
            #expect(try laptop.site.count("usersession") == 1)
        }

        @Test func joinsByInvitation() throws {
            let visitor = try Visitor(to: Stack([.rpName: "Latchkey", .signup: "invite"]))
            try visitor.open()
            try visitor.browser.wait(for: "New accounts are by invitation.")
            #expect(try visitor.browser.texts("button") == ["Sign in"])
            try visitor.inspect("invitation-only")

            let invitation = try visitor.site.latchkey("invite").checked().trimmed
            try visitor.browser.open(invitation)
            try visitor.browser.wait(for: "You’re invited")
            #expect(try visitor.browser.url() == visitor.address("join"))
            try visitor.inspect("join")
            try visitor.createAccount("alice")
            try visitor.inspect("join-done")
            try visitor.browser.open(invitation)
            try visitor.browser.wait(for: "This invitation doesn’t work")
            try visitor.inspect("join-spent")

            try visitor.browser.open(visitor.site.latchkey("invite", "--username", "bob").checked().trimmed)
            try visitor.browser.wait(for: "This invitation is for bob.")
            try visitor.inspect("join-named")
            try visitor.press("Create account", toSee: "Signed in as bob")
        }
    }
}

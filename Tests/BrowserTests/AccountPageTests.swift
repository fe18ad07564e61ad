import Browser
import Harness
import LatchkeyWire
import Settings
import Testing

extension InChromium {
    struct AccountPageTests {
        private let visitor: Visitor

        init() throws {
            visitor = try Visitor(named: "alice", on: Stack([.rpName: "Latchkey"]))
            try visitor.press("Manage account", toSee: "Your only passkey lives on one device.")
        }

        @Test func renamesAddsAndRemovesPasskeys() throws {
            try visitor.inspect("account")
            try visitor.browser.press("Rename Passkey")
            try visitor.inspect("rename")
            try visitor.browser.type("Laptop" + Keys.enter, into: "Name")
            try visitor.browser.wait(for: "Passkey renamed.")
            try visitor.press("Remove Laptop", toSee: "This is your only passkey.")
            try visitor.press("Add a passkey", toSee: "This device already has a passkey")
            try visitor.inspect("account-problem")

            try visitor.changeDevice()
            try visitor.press("Add a passkey", toSee: "Passkey added.")
            try visitor.inspect("two-passkeys")
            try visitor.browser.press("Remove Passkey")
            try visitor.inspect("remove")
            try visitor.browser.type(Keys.escape)
            #expect(try visitor.site.count("usercredential") == 2)

            try visitor.browser.press("Remove Passkey")
            try visitor.press("Remove passkey", toSee: "Passkey removed.")
            #expect(try visitor.browser.texts("#passkeys .title") == ["Laptop"])
            try visitor.browser.wait("the device to forget") { try visitor.device.passkeys().isEmpty }
        }

        @Test func savesTheProfileAndTellsTheDevice() throws {
            try visitor.browser.type("Alice Ångström", into: "Display name")
            try visitor.browser.type("Lock the door", into: "Credo")
            try visitor.press("Save profile", toSee: "Profile saved.")
            try visitor.browser.wait("the device to learn the name") {
                try visitor.device.passkeys().first?["userDisplayName"]?.string == "Alice Ångström"
            }
            try visitor.open()
            try visitor.browser.wait(for: "Signed in as alice Alice Ångström")
            #expect(try visitor.site.sql("SELECT credo FROM user") == [["Lock the door"]])
        }

        @Test func showsWhatEachKindOfAccountMayChange() throws {
            let fixedFields = #"return visible("input:read-only").map((input) => input.value)"#
            try visitor.site.sql(
                "UPDATE user SET username = NULL, username_key = NULL, account_email = 'a@example.com'")
            try visitor.browser.reload()
            try visitor.browser.type("alicia", into: "Username")
            try visitor.press("Save profile", toSee: "Signed in as alicia")
            #expect(try visitor.browser.run(fixedFields) == ["alicia", "a@example.com"].json)

            try visitor.site.sql("UPDATE user SET account_external_id = '42'")
            try visitor.browser.reload()
            try visitor.browser.wait(for: "This account is managed by Latchkey.")
            #expect(try visitor.browser.texts("h2") == ["Passkeys", "Sessions", "Recent activity"])
            try visitor.inspect("managed-account")
            try visitor.browser.press("Remove Passkey")
            try visitor.browser.press("Remove passkey")
            try visitor.browser.wait("the last passkey to go") { try visitor.site.count("usercredential") == 0 }
        }

        @Test func asksForAPasskeyAgainWhenTheSessionIsNotFresh() throws {
            try visitor.site.ageSessions()
            try visitor.device.setRecognizesUser(false)
            try visitor.press("Make recovery codes", toSee: "No passkey was used.")
            #expect(try visitor.site.count("usergrant") == 0)

            try visitor.device.setRecognizesUser(true)
            try visitor.press("Make recovery codes", toSee: "You have 10 recovery codes left.")
            let first = try visitor.browser.texts("#codes li")
            try visitor.browser.press("Make recovery codes")
            try visitor.browser.press("Replace codes")
            try visitor.browser.wait("new codes") {
                Set(try visitor.browser.texts("#codes li")).isDisjoint(with: first)
            }
        }

        @Test func downloadsTheRecoveryCodes() throws {
            let downloads = try TemporaryFolder()
            try visitor.browser.saveDownloads(in: downloads.path)
            try visitor.press("Make recovery codes", toSee: "You have 10 recovery codes left.")
            try visitor.press("Copy codes", toSee: "Copied.")
            try visitor.browser.press("Download")
            let codes = try visitor.browser.texts("#codes li").joined(separator: "\n")
            let expected = "Recovery codes for alice\nEach works once, at \(visitor.address("recover"))\n\n\(codes)\n"
            try visitor.browser.wait("the file") { downloads.read("localhost-recovery-codes.txt") == expected }
        }

        @Test func goesThroughSignInWhenTheSessionHasEnded() throws {
            try visitor.site.sql("DELETE FROM usersession")
            try visitor.browser.press("Save profile")
            try visitor.browser.wait("a new session") { try visitor.site.count("usersession") == 1 }
            try visitor.browser.wait(for: "Recovery codes")
            #expect(try visitor.browser.url() == visitor.address("account"))
        }

        @Test func deletesTheAccountAndItsPasskey() throws {
            try visitor.site.ageSessions()
            try visitor.browser.press("Delete my account")
            try visitor.inspect("delete")
            try visitor.press("Delete for good", toSee: "Your account has been deleted.")
            try visitor.inspect("deleted")
            #expect(try visitor.site.count("usercredential") == 0)
            try visitor.browser.wait("the device to forget") { try visitor.device.passkeys().isEmpty }
        }
    }
}

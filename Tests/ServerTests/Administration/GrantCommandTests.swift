import Harness
import LatchkeyWire
import Settings
import Testing

struct GrantCommandTests {
    private static let life: String = "SELECT TIMESTAMPDIFF(MINUTE, created_at, expires_at) FROM usergrant ORDER BY id"

    @Test func anInvitationOpensAClosedSiteOnceWithItsNameAndGroups() throws {
        let stack = try Stack([.signup: "invite"])
        let printed = try stack.latchkey("invite", "--username", "ada", "--group", "staff", "--group", "ops")
        #expect(printed.output.hasPrefix("\(stack.origin)/join#grant="))
        try stack.latchkey("invite", "--expires", "90m").checked()
        #expect(try stack.sql(Self.life) == [["\(7 * 24 * 60)"], ["90"]])

        let grant = try printed.printedGrant()
        #expect(try !stack.database.dump().contains(grant))
        try App(stack).register("createUser", ["grant": grant, "username": "other"])
        #expect(try stack.sql("SELECT username, group_names FROM admin_accounts") == [["ada", "ops,staff"]])
        #expect(try App(stack).call("createUser", ["grant": grant]).code == "invalid_grant")
        #expect(try stack.latchkey("invite", "--username", "ADA").status == 1)
    }

    @Test func theDocumentedDeleteWithdrawsInvitations() throws {
        let stack = try Stack()
        let grant = try stack.latchkey("invite").printedGrant()
        try stack.sql(#require(DocumentationPage("reference/schema.md").blocks("sql").first { $0.hasPrefix("DELETE") }))
        #expect(try App(stack).call("createUser", ["grant": grant]).code == "invalid_grant")
    }

    @Test func aLinkAddsAPasskeyToItsAccountOnce() throws {
        let stack = try Stack()
        let (old, new) = (App(stack), App(stack))
        try old.signUp("ada")
        let url = try #require(try stack.latchkey("link", "ada", "--json").printedJSON()["url"]?.string)
        #expect(try stack.sql(Self.life) == [["\(24 * 60)"]])

        let grant = url.replacing("\(stack.origin)/link#grant=", with: "")
        try new.register("addPasskey", ["grant": grant])
        #expect(try new.userID() == old.userID() && old.userID() != nil)
        #expect(try App(stack).call("addPasskey", ["grant": grant]).code == "invalid_grant")
    }
}

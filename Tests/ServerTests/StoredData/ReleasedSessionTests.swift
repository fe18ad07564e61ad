import Harness
import LatchkeyWire
import Settings
import SoftwareAuthenticator
import Testing

extension ReleaseTests {
    @Test func aSessionFromBeforeTheUpgradeNeverAdministers() throws {
        let site = try ReleasedSite(.last)
        let ada = App(site.stack, .browser)
        let passkey = try ada.signUp("ada")
        try site.run("users", "group", "ada", "add", "admin").checked()
        try site.stack.sql("UPDATE usersession SET at_admin_origin = TRUE")
        try site.upgrade()
        try site.stack.startPool([.adminGroup: "admin"])
        #expect(try ada.userID() != nil)
        for operation in ["adminListUsers", "addPasskey"] {
            #expect(try ada.call(operation).verdict == "403 admin_origin_required")
        }
        try ada.signIn(with: passkey)
        try ada.succeed("adminListUsers")
    }

    @Test func eachPasskeyOfAnImportedAccountKeepsItsHandle() throws {
        let site = try ReleasedSite(.last)
        let (app, imported) = (App(site.stack), site.stack.newPasskey(handle: "theirs"))
        let handle = Base64.url(Array("theirs".utf8))
        let file = try site.stack.folder.write("in.jsonl", imported.importLine(["id": "ada", "userHandle": handle]))
        try site.run("import", file).checked()
        try app.signIn(with: imported)
        let added = try app.register("addPasskey")
        try site.upgrade()
        try site.stack.startPool()

        let list = try app.succeed("listPasskeys")
        #expect(list["userHandle"]?.string == handle)
        #expect(list["otherUserHandles"] == [added.userHandle.map(Base64.url)].json)
        for passkey in [imported, added] { #expect(try site.stack.entry(with: passkey) == "ada") }
    }
}

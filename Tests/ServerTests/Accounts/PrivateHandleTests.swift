import Harness
import LatchkeyWire
import Settings
import SoftwareAuthenticator
import Testing

/// The user handle, and what a client is given to tell its device.
struct PrivateHandleTests {
    private let stack: Stack

    init() throws { stack = try Stack() }

    @Test func aNewAccountsHandleIsNotItsIDAndNoAppIsToldOfIt() throws {
        let (app, backend) = (App(stack), try stack.backend())
        let passkey = try app.signUp("ada")
        let (id, handle) = (try #require(try app.userID()), try #require(passkey.userHandle))
        #expect(handle != Array(id.utf8))
        #expect(try app.register("addPasskey").userHandle == handle)
        #expect(try app.succeed("listPasskeys")["userHandle"]?.string == Base64.url(handle))
        #expect(try App(stack).signIn(with: passkey).json["userId"]?.string == id)

        let admin = try stack.backend(named: "script", role: "admin")
        let told = [
            try app.call("verify"), try admin.call("adminReadUser", ["userId": id]), try admin.call("adminListEvents"),
        ]
        for answer in told {
            let text = "\(answer.headers) \(answer.json.text)"
            #expect(text.contains(id))
            #expect(!text.contains(Base64.url(handle)) && !text.contains(String(decoding: handle, as: UTF8.self)))
        }

        let enrolled = try backend.succeed("enroll", ["externalId": "17"])
        let managed = try App(stack, .token).register("addPasskey", ["grant": enrolled["grant"]])
        #expect(managed.userHandle != enrolled["userId"]?.string.map { Array($0.utf8) })
    }

    @Test func nobodyCanChooseAnothersHandleAsTheirID() throws {
        let handle = String(decoding: try #require(try App(stack).signUp().userHandle), as: UTF8.self)
        #expect(try App(stack).call("createUser", ["userId": handle]).verdict == "409 user_id_taken")
    }

    @Test func theHandleTravelsWithAnExport() throws {
        let passkey = try App(stack).signUp("ada")
        let new = try Stack([.origins: stack.origin])
        try new.importLines(try stack.exportedLines()).checked()
        let app = App(new)
        #expect(try app.signIn(with: passkey).verdict == "200")
        #expect(try app.begin("addPasskey").userHandle == passkey.userHandle)
    }

    @Test func anImportedPasskeysOwnHandleIsListedForItsDevice() throws {
        var passkey = stack.newPasskey()
        passkey.userHandle = Array("own".utf8)
        try stack.importLines([passkey.importLine(["id": "ada"], passkey: ["userHandle": "b3du"])]).checked()
        let app = App(stack)
        try app.signIn(with: passkey)
        let list = try app.succeed("listPasskeys")
        #expect(list["userHandle"]?.string == "YWRh" && list["otherUserHandles"] == ["b3du"].json)
    }

    @Test func onlyRecordedRemovalsAreListedAndALoopCannotPushOutAnEarlierOne() throws {
        let app = App(stack)
        try app.signUp()
        let (removed, missing) = (try app.register("addPasskey"), try app.register("addPasskey"))
        try app.succeed("deletePasskey", ["id": removed.base64URLID])
        try stack.sql("DELETE FROM usercredential WHERE credential_id = '\(missing.base64URLID)'")
        #expect(try app.succeed("listPasskeys")["removedIds"] == [removed.base64URLID].json)

        for _ in 0..<105 { try app.succeed("deletePasskey", ["id": try app.register("addPasskey").base64URLID]) }
        #expect(try ["retired", "removedpasskey"].map(stack.count) == [100, 100])
        #expect(try App(stack).signIn(with: removed).verdict == "404 credential_deleted")
    }
}

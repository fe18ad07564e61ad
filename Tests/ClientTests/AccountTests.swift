import Foundation
import Harness
import LatchkeyClient
import LatchkeyTesting
import Testing

@MainActor
struct AccountTests {
    private let stack: Stack
    private let phone: Device

    init() throws {
        stack = try Stack.shared()
        phone = try Device(stack)
    }

    @Test func signsInWithAndWithoutAName() async throws {
        #expect(phone.latchkey.state == .signedOut)
        let first = try await phone.latchkey.signUp(username: "first of two", displayName: "First")
        let second = try await phone.latchkey.signUp()
        #expect(first.username == "first of two" && first.displayName == "First" && second.username.isEmpty)

        #expect(try await phone.latchkey.signIn() == second)
        #expect(try await phone.latchkey.signIn(username: "First of Two") == first)
        #expect(phone.latchkey.state == .signedIn(first))
        #expect(try await phone.latchkey.listSessions().count == 1, "Each sign-in ends the session that it replaces.")
        #expect(await failure { try await phone.latchkey.signIn(username: "nobody") } == .cancelled)
        #expect(await failure { try await phone.latchkey.signUp(username: first.username) }?.code == "username_taken")
        #expect(phone.latchkey.state == .signedIn(first))

        let token = phone.tokens.load()
        try await phone.latchkey.signOut()
        #expect(phone.latchkey.state == .signedOut && phone.tokens.load() == nil)
        phone.tokens.save(token)
        #expect(try await phone.relaunch().currentUser() == nil)
    }

    @Test func joinsByAnInvitationAsItIsPasted() async throws {
        let pasted = " " + (try stack.latchkey("invite", "--username", "invited").checked())
        #expect(try await phone.latchkey.readGrant(pasted).kind == "invitation")
        #expect(try await phone.latchkey.signUp(invitation: pasted).username == "invited")
        #expect(await failure { try await phone.latchkey.readGrant(pasted) }?.code == "invalid_grant")
    }

    @Test func managesPasskeysAndSessions() async throws {
        try await phone.latchkey.signUp(username: "manager")
        let (tablet, laptop) = (try await phone.linkAnother(), try await phone.linkAnother())
        #expect(try await phone.latchkey.renamePasskey(id: tablet.passkeyIDs[0], to: "a+b&c 🔑").name == "a+b&c 🔑")

        try await phone.latchkey.revokeSession(
            id: try #require(await tablet.latchkey.listSessions().first { $0.current }).id)
        #expect(await failure { try await tablet.latchkey.listPasskeys() } == .signedOut)
        #expect(tablet.latchkey.state == .signedOut && tablet.tokens.load() == nil)
        try await phone.latchkey.revokeOtherSessions()
        #expect(try await laptop.latchkey.currentUser() == nil)

        try await phone.relaunch().deletePasskey(id: phone.passkeyIDs[0])
        #expect(phone.passkeyIDs.isEmpty)
        try await phone.latchkey.deletePasskey(id: laptop.passkeyIDs[0])
        #expect(
            await failure { try await phone.latchkey.deletePasskey(id: tablet.passkeyIDs[0]) }?.code == "last_passkey")
        #expect(await failure { try await laptop.latchkey.signIn() }?.code == "credential_deleted")
        #expect(laptop.passkeyIDs.isEmpty)
    }

    @Test func keepsAPasskeyThatTheServerMerelyDoesNotKnow() async throws {
        let user = try await phone.latchkey.signUp()
        try stack.sql("DELETE FROM usercredential WHERE user_id = '\(user.id)'")
        #expect(await failure { try await phone.latchkey.signIn() }?.code == "unknown_credential")
        #expect(phone.passkeyIDs.count == 1)
    }

    @Test func updatesTheDevice() async throws {
        try await phone.latchkey.signUp()
        try await phone.latchkey.updateUser(displayName: "Renamed")
        try await phone.latchkey.updateDevice()
        #expect(phone.passkeys.passkeys.map(\.name) == ["Renamed"])

        let tablet = try await phone.linkAnother()
        try await phone.latchkey.confirm()
        try await tablet.latchkey.deletePasskey(id: phone.passkeyIDs[0])
        phone.tokens.save(tablet.tokens.load())
        try await phone.latchkey.updateDevice()
        #expect(phone.passkeyIDs.isEmpty)
    }

    @Test func confirmsBeforeDeletingTheAccountFromAStaleSession() async throws {
        let user = try await phone.latchkey.signUp()
        try stack.sql("UPDATE usersession SET checked_at = checked_at - INTERVAL 2 HOUR WHERE user_id = '\(user.id)'")
        try await phone.latchkey.deleteAccount()
        #expect(try phone.prompts == 2 && stack.count("user WHERE id = '\(user.id)'") == 0)
    }

    @Test func confirmsAStaleSessionAndGoesOn() async throws {
        let user = try await phone.latchkey.signUp()
        let age = "UPDATE usersession SET checked_at = checked_at - INTERVAL 2 HOUR WHERE user_id = '\(user.id)'"
        try stack.sql(age)
        #expect(try await phone.latchkey.createRecoveryCodes().count == 10)
        #expect(try await phone.latchkey.listPasskeys().recoveryCodesLeft == 10)
        #expect(phone.prompts == 2)

        try stack.sql(age)
        phone.passkeys.verifiesUser = false
        #expect(await failure { try await phone.latchkey.createLink() }?.code == "user_not_verified")
        phone.passkeys.onPrompt = { throw LatchkeyError.cancelled }
        #expect(await failure { try await phone.latchkey.createLink() } == .cancelled)
        #expect(phone.latchkey.state == .signedIn(user), "A failed confirmation does not sign anyone out.")
    }

    @Test func aLateAnswerAboutAnOldSessionDoesNotEndTheNewOne() async throws {
        let user = try await phone.latchkey.signUp()
        phone.passkeys.onPrompt = { [unowned phone] in
            phone.passkeys.onPrompt = {}
            try await phone.latchkey.signIn()
        }
        #expect(await failure { try await phone.latchkey.confirm() } == .signedOut)
        #expect(phone.latchkey.state == .signedIn(user))
        #expect(try await phone.latchkey.currentUser() == user)
    }
}

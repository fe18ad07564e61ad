import Harness
import LatchkeyWire
import PasskeyVerifier
import Settings
import SoftwareAuthenticator
import Testing

@Suite struct GrantTests {
    private let stack: Stack
    private let owner: App
    private let passkey: Passkey
    private let newDevice: App

    init() throws {
        stack = try Stack([.workers: "8"])
        (owner, newDevice) = (App(stack), App(stack))
        passkey = try owner.signUp("alice")
    }

    private func secret(in url: String?) throws -> String {
        String(try #require(url?.trimmed.split(separator: "#grant=").dropFirst().first))
    }

    private func link() throws -> String { try secret(in: try owner.succeed("createLink")["url"]?.string) }

    private func codes() throws -> [String] {
        try owner.succeed("createRecoveryCodes")["codes"]?.array?.compactMap(\.string) ?? []
    }

    @Test func aLinkIsSpentByStoringAPasskeyAndNeverBefore() throws {
        let grant: JSON = ["grant": try link()]
        #expect(
            try newDevice.succeed("readGrant", grant) == ["kind": "link", "username": "alice", "displayName": "alice"])
        let spoiled = try newDevice.draft("addPasskey", grant).registration.signed {
            $0.data.flags.remove(.userPresent)
        }
        #expect(try newDevice.call("addPasskey", spoiled.json).verdict == "400 user_not_present")
        let taken = try newDevice.draft("addPasskey", grant) { $0.id = passkey.id }.registration.signed()
        #expect(try newDevice.call("addPasskey", taken.json).verdict == "409 credential_taken")

        try newDevice.register("addPasskey", grant)
        #expect(try newDevice.succeed("readUser") == owner.succeed("readUser"))
        #expect(try newDevice.call("addPasskey", grant).verdict == "403 invalid_grant")
    }

    @Test(arguments: ["link", "recovery", "invitation"])
    func aGrantIsSpentOnceUnderARace(_ kind: String) throws {
        let grant =
            switch kind {
            case "link": try link()
            case "recovery": try codes()[0]
            default: try secret(in: try stack.latchkey("invite").checked())
            }
        let operation = kind == "invitation" ? "createUser" : "addPasskey"
        let racer = App(stack, .token)
        let bodies = try (0..<8).map { _ in try racer.draft(operation, ["grant": grant]).registration.signed().json }
        let verdicts = try simultaneously(8) { try App(stack, .token).call(operation, bodies[$0]).verdict }
        #expect(verdicts.sorted() == ["200"] + Array(repeating: "400 invalid_grant", count: 7))
        #expect(try stack.count("usercredential") == 2)
    }

    @Test(arguments: [
        "DELETE FROM usersession", "UPDATE usersession SET last_seen_at = '2001-01-01'",
        "UPDATE user SET disabled = TRUE",
        "UPDATE usergrant SET expires_at = UTC_TIMESTAMP(3) - INTERVAL 1 SECOND",
    ])
    func aFinishChecksItsLinkAgain(after change: String) throws {
        let grant: JSON = ["grant": try link()]
        let body = try newDevice.draft("addPasskey", grant).registration.signed().json
        try stack.sql(change)
        #expect(try newDevice.call("addPasskey", body).verdict == "400 invalid_grant")
        #expect(try newDevice.call("readGrant", grant).verdict == "403 invalid_grant")
        #expect(try stack.count("usercredential") == 1)
    }

    @Test func aRecoveryCodeEndsOtherSessionsAndLinks() throws {
        let codes = try codes()
        let links = [try link(), try secret(in: try stack.latchkey("link", "alice").checked())]
        let asCopied =
            " " + codes[0].lowercased().replacing("-", with: " ").replacing("0", with: "O").replacing("1", with: "l")
        try newDevice.register("addPasskey", ["grant": asCopied])
        #expect(try owner.userID() == nil)
        #expect(try newDevice.succeed("listPasskeys")["recoveryCodesLeft"]?.integer == 9)
        for dead in links + [codes[0]] { #expect(try owner.call("readGrant", ["grant": dead]).status == 403) }
        #expect(try owner.call("readGrant", ["grant": codes[1]]).status == 200)
    }

    @Test func newCodesReplaceOldOnesAndWrongGuessesLockNothing() throws {
        let (old, new) = (try codes(), try codes())
        #expect(Set(old + new).count == 20)
        for code in old { #expect(try newDevice.call("addPasskey", ["grant": code]).verdict == "403 invalid_grant") }
        try newDevice.register("addPasskey", ["grant": new[0]])
    }

    @Test func aGrantServesOnlyItsOwnPurposeAndNeverFromAQuery() throws {
        let (link, invitation) = (try link(), try secret(in: try stack.latchkey("invite").checked()))
        #expect(try newDevice.call("createUser", ["grant": link]).verdict == "403 invalid_grant")
        #expect(try newDevice.call("addPasskey", ["grant": invitation]).verdict == "403 invalid_grant")
        #expect(try newDevice.call("addPasskey&grant=\(link)").verdict == "400 invalid_argument")
    }

    @Test func aClosedSiteTellsStrangersNothingAboutNames() throws {
        let begunWhileOpen = try newDevice.draft().registration.signed().json
        try stack.restartPool([.signup: "invite"])
        #expect(try newDevice.call("createUser", begunWhileOpen).verdict == "400 signup_closed")
        #expect(try newDevice.call("createUser", ["username": "alice"]).verdict == "403 signup_closed")
        #expect(try newDevice.call("createUser", ["username": "alice", "grant": "x"]).verdict == "403 invalid_grant")
        let grant = try secret(in: try stack.latchkey("invite").checked())
        #expect(
            try newDevice.call("createUser", ["username": "alice", "grant": grant]).verdict == "409 username_taken")
        try newDevice.register("createUser", ["username": "bob", "grant": grant])
    }

    @Test func anOperatorCanRevokeRecoveryCodes() throws {
        let grant: JSON = ["grant": try codes()[0]]
        try stack.latchkey("users", "logout", "alice").checked()
        #expect(try newDevice.call("readGrant", grant).verdict == "200")
        try stack.latchkey("users", "logout", "alice", "--revoke-codes").checked()
        #expect(try newDevice.call("readGrant", grant).verdict == "403 invalid_grant")
    }

    @Test func onlyTheNewestLinksAreKept() throws {
        let links = try (0..<11).map { _ in try link() }
        #expect(try links.prefix(2).map { try newDevice.call("readGrant", ["grant": $0]).status } == [403, 200])
    }
}

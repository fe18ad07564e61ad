import Accounts
import Administration
import Apps
import HTTP
import InProcess
import LatchkeyWire
import MariaDB
import Posix
import Settings
import SoftwareAuthenticator
import Testing

/// What holds for personal accounts with no setting to ask for it.
@Suite struct SafeDefaultTests {
    let office: Office

    init() throws { office = try Office() }

    @Test func whileAnAppIsRegisteredAUsernameGoesToNobodyElseUntilItIsReleased() throws {
        func signUp(_ name: String) throws -> String {
            try office.register("createUser", ["username": name]).answer.verdict
        }
        try office.succeed("deleteUser", as: office.person("early").session)
        #expect(try signUp("early") == "200")

        var wiki = AppSettings(name: "Wiki", groups: ["*"])
        wiki.gate = try WebOrigin("https://wiki.other.test")
        _ = try AppRegistry(office.commandLine).add(wiki, isPublic: false)
        let (ada, bob, eve) = (try office.person("ada"), try office.person("bob"), try office.person())
        try office.succeed("deleteUser", as: ada.session)
        try office.succeed("adminUpdateUser", ["userId": bob.id, "username": "robert"])
        for name in ["ADA", "bob"] {
            let refusals = [
                try signUp(name), try office.register("createUser", finishingWith: ["username": name]).answer.verdict,
                office.call("updateUser", ["username": name], as: eve.session).verdict,
                office.call("adminInvite", ["username": name], as: office.root).verdict,
            ]
            #expect(refusals == Array(repeating: "409 username_taken", count: 4))
        }
        try office.succeed("adminUpdateUser", ["userId": bob.id, "username": "bob"])

        try office.succeed("adminReleaseUsername", ["username": "Ada"])
        #expect(try signUp("ada") == "200")
        let again = office.call("adminReleaseUsername", ["username": "ada"], as: office.root)
        #expect(again.verdict == "404 name_not_reserved")
        #expect(try office.history(["action": "release_username"]) == ["release_username by key:root"])
    }

    @Test func aTokenSessionMustBeFreshToDeleteItsAccount() throws {
        let ada = try office.person()
        office.server.advance(by: 300)
        #expect(office.call("deleteUser", as: ada.session).verdict == "403 fresh_check_required")
        #expect(try office.check("confirm", by: ada, as: ada.session) { _ in }.status == 200)
        try office.succeed("deleteUser", as: ada.session)
    }

    @Test func verifyLeavesOutAnAddressThatIsNotVerified() throws {
        let customer = try office.managed("17", in: ["customers"])
        for (caller, shown) in [(try office.key("shop", .backend), ""), (office.root, "c@example.test")] {
            try office.succeed("adminUpdateUser", ["externalId": "17", "email": "c@example.test"], as: caller)
            #expect(
                try office.succeed("verify", ["group": "customers"], as: customer.session)["email"]?.string == shown)
        }
    }

    @Test func aBackendKeyCannotFindOutWhichAdministratorActed() throws {
        let (boss, other) = (try office.person(in: ["admin"]), try office.person(in: ["admin"]))
        let (customer, backend) = (try office.managed(), try office.key("shop", .backend))
        for caller in [boss.session, backend] { try office.succeed("adminLogout", ["userId": customer.id], as: caller) }
        let events = try office.succeed("adminListEvents", ["action": "end_sessions"], as: backend).items("events")
        #expect(events.count == 2 && !events.json.text.contains(boss.id))
        for id in [boss.id, other.id] {
            #expect(office.call("adminListEvents", ["actorId": id], as: backend).verdict == "403 forbidden")
        }
        let own: JSON = ["actorId": events[1]["actorId"], "action": "end_sessions"]
        #expect(try office.history(own, as: backend) == ["end_sessions by key:shop"])
    }

    @Test func refusedAdministrativeCallsLeaveABoundedNumberOfEvents() throws {
        let (eve, ada) = (try office.person("eve"), try office.person("ada"))
        #expect(office.call("adminReadRole", as: eve.session).verdict == "403 forbidden")
        for _ in 0..<30 { #expect(office.call("adminDeleteUser", ["userId": ada.id], as: eve.session).status == 403) }
        let recorded = try office.history(["userId": ada.id, "refused": true])
        #expect(recorded == Array(repeating: "administer by person:eve", count: 20))

        office.server.advance(by: 3600)
        #expect(office.call("adminListUsers", as: eve.session).status == 403)
        #expect(try waitUntil(seconds: 30) { try office.history(["actorId": eve.id]).count == 21 })
    }
}

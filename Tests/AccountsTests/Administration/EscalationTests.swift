import Accounts
import Administration
import HTTP
import InProcess
import LatchkeyWire
import MariaDB
import Settings
import SoftwareAuthenticator
import Testing

/// Ways to an administrator's power that take several steps.
@Suite struct EscalationTests {
    let office: Office
    let helpdesk: Person

    init() throws {
        office = try Office()
        helpdesk = try office.person("hal", in: ["helpdesk"])
    }

    @Test func theHelpdeskCannotRideOnAPromotion() throws {
        for extra in [["groups": ["staff"]], ["email": "boss@example.test"]] as [JSON] {
            #expect(office.call("adminInvite", extra, as: helpdesk.session).verdict == "403 forbidden")
        }
        #expect(try office.history(["refused": true]) == ["administer by person:hal", "administer by person:hal"])

        // A link dies at the promotion, even in the middle of its ceremony, and stays dead after a demotion.
        let ada = try office.person("ada")
        let link = try office.succeed("adminCreateLink", ["userId": ada.id], as: helpdesk.session)
        let administratorsLink = try office.succeed("adminCreateLink", ["userId": ada.id])
        let late = try office.register("addPasskey", ["grant": link.grant]) {
            let promoted = try office.succeed("adminUpdateUser", ["userId": ada.id, "groups": ["admin"]])
            #expect(promoted.items("warnings").isEmpty)
        }
        #expect(late.answer.verdict == "400 invalid_grant")
        _ = try office.commandLine.groups.remove(AccountReference(ada.id, as: .id), from: [GroupName("admin")])
        #expect([office.works(link), office.works(administratorsLink)] == [false, false])

        // A promotion in SQL counts too.
        let second = try office.succeed("adminCreateLink", ["userId": ada.id], as: helpdesk.session)
        #expect(office.works(second))
        try office.database.execute("INSERT INTO usergroup VALUES (\(ada.id), 'helpdesk')")
        #expect(!office.works(second))

        // An account that the helpdesk has opened needs terms, and a clean start shuts the helpdesk out.
        let (linked, invited) = (try office.person(), try office.person(invitedBy: helpdesk.session))
        let used = try office.succeed("adminCreateLink", ["userId": linked.id], as: helpdesk.session)
        let taken = Credentials(
            token: try office.register("addPasskey", ["grant": used.grant]).answer.json["bearerToken"]?.string)
        let code = try office.succeed("createRecoveryCodes", as: taken).items("codes")[0]
        for opened in [linked, invited] {
            let promotion = office.call("adminUpdateUser", ["userId": opened.id, "groups": ["admin"]], as: office.root)
            #expect(promotion.verdict == "409 clean_start_required")
        }
        #expect(try office.succeed("adminReadUser", ["userId": linked.id])["openedByHelpdeskAt"] != nil)
        let clean = try office.succeed(
            "adminUpdateUser", ["userId": linked.id, "groups": ["admin"], "cleanStart": true])
        #expect(clean.items("warnings") + clean.items("passkeys") + clean.items("sessions") == [])
        #expect(office.call("adminReadRole", as: taken).status == 401)
        #expect(office.call("readGrant", ["grant": code]).verdict == "403 invalid_grant")
        #expect(office.works(try #require(clean["link"])))
    }

    @Test func grantsDieWithTheirMakersRole() throws {
        let ordinary = try office.person()
        _ = try office.person(in: ["admin"])
        let endings: [(name: String, end: (Person) throws -> Void, survivors: [Bool])] = [
            ("nothing", { _ in }, [true, true]),
            (
                "to helpdesk", { try office.succeed("adminUpdateUser", ["userId": $0.id, "groups": ["helpdesk"]]) },
                [false, true]
            ),
            (
                "demoted", { try office.succeed("adminUpdateUser", ["userId": $0.id, "groups": [String]()]) },
                [false, false]
            ),
            (
                "in SQL", { try office.database.execute("UPDATE user SET disabled = TRUE WHERE id = \($0.id)") },
                [false, false]
            ),
            ("deleted", { try office.succeed("adminDeleteUser", ["userId": $0.id]) }, [false, false]),
            (
                "broken into", { try office.succeed("adminLogout", ["userId": $0.id, "revokeCodes": true]) },
                [false, false]
            ),
        ]
        for (name, end, survivors) in endings {
            let maker = try office.person(in: ["admin"])
            let invitation = try office.succeed("adminInvite", ["groups": ["admin"]], as: maker.session)
            let link = try office.succeed("adminCreateLink", ["userId": ordinary.id], as: maker.session)
            try end(maker)
            #expect([office.works(invitation), office.works(link)] == survivors, "\(name)")
            let listed = try office.succeed("adminListInvitations").items("invitations").map { $0["id"] }
            #expect(listed.contains(invitation["id"]) == survivors[0], "\(name)")
        }

        let key = try office.key("script", .admin)
        let invitation = try office.succeed("adminInvite", ["groups": ["admin"]], as: key)
        #expect(
            office.call("adminRevokeInvitation", ["id": invitation["id"]], as: helpdesk.session).verdict
                == "403 forbidden")
        _ = try office.commandLine.keys.remove(named: "script")
        _ = try office.key("script", .admin)
        #expect(!office.works(invitation))
        #expect(office.call("adminReadRole", as: key).verdict == "401 invalid_key")

        let own = try office.succeed("adminInvite", as: helpdesk.session)
        try office.succeed("adminRevokeInvitation", ["id": own["id"]], as: helpdesk.session)
        #expect(!office.works(own))
        #expect(
            office.call("adminRevokeInvitation", ["id": own["id"]], as: office.root).verdict == "404 unknown_invitation"
        )
    }

    @Test func aHandoverWaitsUntilTheNewAdministratorHasAPasskey() throws {
        let (ada, bob) = (try office.person(in: ["admin"]), try office.person())
        let promotion: JSON = ["userId": bob.id, "groups": ["admin"], "cleanStart": true]
        let link = try #require(try office.succeed("adminUpdateUser", promotion, as: ada.session)["link"])
        let stepDown: JSON = ["userId": ada.id, "groups": ["helpdesk"]]
        #expect(office.call("adminUpdateUser", stepDown, as: ada.session).verdict == "409 last_administrator")
        #expect(office.call("deleteUser", as: ada.session).verdict == "409 last_administrator")
        #expect(try office.register("addPasskey", ["grant": link.grant]).answer.status == 200)
        try office.succeed("adminUpdateUser", stepDown, as: ada.session)
    }

    @Test func theLastEnabledAdministratorStays() throws {
        let (ada, disabled) = (try office.person(in: ["admin"]), try office.person(in: ["admin"]))
        try office.succeed("adminUpdateUser", ["userId": disabled.id, "disabled": true])
        _ = try office.managed(in: ["admin"])
        let removals: [(String, JSON)] = [
            ("adminUpdateUser", ["userId": ada.id, "disabled": true]), ("adminDeleteUser", ["userId": ada.id]),
            ("adminUpdateUser", ["userId": ada.id, "groups": ["helpdesk"], "displayName": "Changed"]),
        ]
        for (operation, body) in removals {
            for caller in [office.root, ada.session] {
                #expect(office.call(operation, body, as: caller).verdict == "409 last_administrator")
            }
        }
        #expect(office.call("deleteUser", as: ada.session).verdict == "409 last_administrator")
        #expect(try office.succeed("readUser", as: ada.session)["displayName"] == .string("New User"))
        try office.succeed("adminDeleteUser", ["userId": disabled.id])
        _ = try office.commandLine.accounts.delete(AccountReference(ada.id, as: .id))
    }
}

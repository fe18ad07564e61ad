import Accounts
import Administration
import HTTP
import Harness
import InProcess
import LatchkeyWire
import MariaDB
import Settings
import SoftwareAuthenticator
import Testing

@Suite struct AccountRuleTests {
    @Test func namesAndEmailsBelongToOneAccount() throws {
        let office = try Office()
        let invitation = try office.succeed(
            "adminInvite", ["username": "ada", "displayName": "Ada L", "email": "Ada+x@Example.test"])
        // An earlier release could store two open invitations for one address.
        let rival = try office.succeed("adminInvite", ["email": "rival@example.test"])
        try office.server.database.sql(
            "UPDATE usergrant SET invited_email = 'ada+X@example.test' WHERE invited_email LIKE 'rival%'")
        var ada = Credentials()
        let lost = try office.register("createUser", ["grant": rival.grant]) {
            let joined = try office.register(
                "createUser", ["grant": invitation.grant], finishingWith: ["username": "x"])
            ada.token = joined.answer.json["bearerToken"]?.string
        }
        #expect(lost.answer.verdict == "409 email_taken")
        let profile = try office.succeed("updateUser", ["username": "other", "email": "b@example.test"], as: ada)
        #expect(
            ["username", "displayName", "email"].map { profile[$0]?.string } == ["ada", "Ada L", "Ada+x@Example.test"])
        #expect(office.call("verify", as: ada).header("Latchkey-Email") == "Ada+x@Example.test")

        #expect(
            try office.register("createUser", finishingWith: ["username": "ADA"]).answer.verdict == "409 username_taken"
        )
        let late = try office.register("createUser", finishingWith: ["username": "bo", "displayName": "Bo B"]).answer
        let bo = try office.succeed("adminReadUser", ["userId": late.json["userId"]])
        #expect([bo["username"]?.string, bo["displayName"]?.string] == ["bo", "Bo B"])

        let nameless = try office.person()
        #expect(office.call("updateUser", ["username": "Bo"], as: nameless.session).verdict == "409 username_taken")
        #expect(try office.succeed("updateUser", ["username": "cy"], as: nameless.session)["username"]?.string == "cy")
        let refusals: [(JSON, String)] = [
            (["username": "BO"], "409 username_taken"), (["email": "ADA+X@example.test"], "409 email_taken"),
            (["email": "Cy <cy@example.test>"], "400 invalid_email"), (["email": "a@b\r\nX: y"], "400 invalid_email"),
            (["email": "mailto:cy@example.test"], "400 invalid_email"),
            (["email": "a@b,c@d"], "400 invalid_email"), (["groups": ["a,b"]], "400 invalid_argument"),
            (["disable": true], "400 invalid_argument"), (["externalId": "x"], "400 invalid_argument"),
        ]
        for case (var body, let verdict) in refusals {
            body["userId"] = nameless.id.json
            #expect(office.call("adminUpdateUser", body, as: office.root).verdict == verdict, "\(body.text)")
        }
        try office.succeed("adminUpdateUser", ["userId": nameless.id, "email": "zoë%41@example.test"])
        #expect(office.call("verify", as: nameless.session).header("Latchkey-Email") == "zo%C3%AB%2541@example.test")
    }

    @Test func staffAccountsBelongToTheOrganisation() throws {
        let office = try Office([.accounts: "staff"])
        #expect(office.call("createUser").verdict == "403 signup_closed")
        let (boss, nameless) = (try office.person("boss", in: ["admin"]), try office.person())
        let ada = try office.person("ada", invitedBy: boss.session)
        #expect(office.call("deleteUser", as: ada.session).verdict == "403 staff_account")
        #expect(office.call("updateUser", ["username": "x"], as: nameless.session).verdict == "403 staff_account")

        for name in ["ada2", "ADA", "ada3"] {
            try office.succeed("adminUpdateUser", ["userId": ada.id, "username": name], as: boss.session)
        }
        try office.succeed("adminDeleteUser", ["userId": ada.id], as: boss.session)
        for name in ["ada", "Ada2", "ada3"] {
            let open = try office.succeed("adminInvite")
            let verdicts = [
                office.call("adminInvite", ["username": name], as: office.root),
                office.call("adminUpdateUser", ["userId": nameless.id, "username": name], as: office.root),
                try office.register("createUser", ["grant": open.grant, "username": name]).answer,
                try office.register("createUser", ["grant": open.grant], finishingWith: ["username": name]).answer,
            ]
            #expect(verdicts.map(\.verdict) == Array(repeating: "409 username_taken", count: 4))
        }

        _ = try office.commandLine.accounts.delete(AccountReference(boss.id, as: .id))
        let renames = Array(repeating: "rename_account by person:boss", count: 3)
        #expect(
            try office.history(["userId": ada.id])
                == ["sign_up by person:ada3", "invite_account by person:boss", "delete_account by person:ada3"]
                + renames
                + ["delete_account by person:boss"])
    }

    @Test func aManagedAccountBelongsToItsBackend() throws {
        let office = try Office()
        let backend = try office.key("shop", .backend)
        let (customer, boss) = (try office.managed("c-1", in: ["customers"]), try office.person("boss", in: ["admin"]))
        for operation in ["updateUser", "deleteUser", "createRecoveryCodes", "createLink"] {
            let arguments: JSON = operation == "updateUser" ? ["username": "me"] : [:]
            #expect(office.call(operation, arguments, as: customer.session).verdict == "403 managed_account")
        }
        #expect(office.call("verify", ["group": "*"], as: customer.session).verdict == "403 not_in_group")
        for near in ["C-1", "c-1 "] {
            #expect(office.call("adminReadUser", ["externalId": near], as: backend).verdict == "404 unknown_account")
        }

        // The gate passes on only an address that an administrator has vouched for.
        let email: JSON = ["externalId": "c-1", "email": "ceo@example.test"]
        for (setter, header) in [(backend, ""), (boss.session, "ceo@example.test"), (backend, "ceo@example.test")] {
            #expect(try office.succeed("adminUpdateUser", email, as: setter)["emailVerified"] == .bool(header != ""))
            #expect(
                office.call("verify", ["group": "customers"], as: customer.session).header("Latchkey-Email") == header)
        }
        try office.succeed("deletePasskey", ["id": customer.passkey.base64URLID], as: customer.session)

        let seen = try office.succeed("adminListEvents", as: backend)
        #expect(Set(seen.items("events").map { $0["externalId"]?.string }) == ["c-1"])
        #expect(!seen.text.contains("boss") && !seen.text.contains(boss.id))
        try office.succeed("adminDeleteUser", ["externalId": "c-1"], as: backend)
        let deletion = try office.succeed("adminListEvents", ["after": seen["next"]], as: backend).items("events")
        let members = ["action", "userId", "externalId", "username", "actor"]
        #expect(
            deletion.map { event in members.map { event[$0]?.string } } == [
                ["delete_account", customer.id, "c-1", nil, "key:shop"]
            ])
        _ = try office.managed("c-1")
    }

    @Test func aPersonalAccountIsErasedExceptAsTheActorOfWhatItDidToOthers() throws {
        let office = try Office()
        let (boss, ada) = (try office.person("boss", in: ["admin"]), try office.person("ada"))
        _ = try office.signInFromPage(ada)
        let used = try #require(try office.succeed("adminReadUser", ["userId": ada.id])["lastUsedAt"])
        try office.succeed("adminDeletePasskey", ["userId": ada.id, "id": ada.passkey.base64URLID], as: boss.session)
        let after = try office.succeed("adminReadUser", ["userId": ada.id])
        #expect(after["lastUsedAt"] == used && after.items("passkeys") + after.items("sessions") == [])
        #expect(try office.history(["actorId": boss.id]) == ["delete_passkey by person:boss"])

        // With no key left, not even the deletion's own event keeps the id.
        _ = try office.commandLine.keys.remove(named: "root")
        _ = try office.commandLine.accounts.delete(AccountReference(boss.id, as: .id))
        let naming = try office.database.rows("SELECT action, actor_name, event.* FROM event").filter { row in
            row.values.compactMap { String(sqlValue: $0) }.contains { $0.contains("boss") || $0 == boss.id }
        }
        #expect(naming.map { $0.values.prefix(2).map { String(sqlValue: $0) } } == [["delete_passkey", "boss"]])
    }
}

extension Response {
    fileprivate func header(_ name: String) -> String? { headers.first { $0.name == name }?.value }
}

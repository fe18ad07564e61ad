import Accounts
import Administration
import Foundation
import HTTP
import InProcess
import LatchkeyWire
import MariaDB
import SoftwareAuthenticator
import Testing

@Suite struct OnboardingTests {
    let office: Office

    init() throws { office = try Office() }

    private func upload(_ rows: String, dryRun: Bool = false, as caller: Credentials? = nil) -> Response {
        let file = Base64.standard(Array(("username,name,email,groups\n" + rows).utf8))
        return office.call("adminInviteFromFile", ["file": file, "dryRun": dryRun], as: caller ?? office.root)
    }

    private func openInvitations() throws -> Int {
        try office.succeed("adminListInvitations").items("invitations").count
    }

    @Test func aFileInvitesEveryoneOrNobody() throws {
        _ = try office.person("taken", in: ["staff"])
        try office.succeed("adminInvite", ["email": "open@example.test"])
        let good = "ada,=1+1,ada@example.test,\"staff,stuff\"\nbob,,,admin\n"
        let mixed = good + "TAKEN,,,\ncy,,Open@example.test,\nAda,,,\n"
        let preview = upload(mixed, dryRun: true).json
        let problems = preview.items("rows").map { $0["problem"]?.string }
        #expect(problems == [nil, nil, "username_taken", "already_invited", "repeated_row"])
        #expect(preview["emptyGroups"] == ["stuff"].json)
        let refused = upload(mixed)
        #expect(refused.verdict == "409 bad_rows" && refused.json.text.contains("Row 6"))
        #expect(try openInvitations() == 1)

        let made = upload(good).json
        #expect(made["csv"]?.string?.contains("ada,'=1+1,ada@example.test,\"staff,stuff\",http") == true)
        let joined = try office.register("createUser", ["grant": made.items("invitations").first?.grant]).answer
        let ada = try office.succeed("adminReadUser", ["userId": joined.json["userId"]])
        #expect(ada["groups"] == ["staff", "stuff"].json && ada["email"]?.string == "ada@example.test")
    }

    @Test func aSecondOpenInvitationIsAConflict() throws {
        try office.succeed("adminInvite", ["username": "ada", "expiresIn": 60])
        #expect(office.call("adminInvite", ["username": "ADA"], as: office.root).verdict == "409 already_invited")
        office.server.advance(by: 61)
        try office.succeed("adminInvite", ["username": "ADA"])
    }

    @Test func anInvitationIsChangedUnderItsLinkOrIssuedAgain() throws {
        let first = try office.succeed("adminInvite", ["username": "ada", "groups": ["a"]])
        let second = try office.succeed("adminUpdateInvitation", ["id": first["id"], "reissue": true])
        #expect(!office.works(first) && office.works(second))
        // A sign-up that began on the old terms does not finish on them.
        let interrupted = try office.register("createUser", ["grant": second.grant]) {
            let third = try office.succeed("adminUpdateInvitation", ["id": second["id"], "groups": ["b"]])
            #expect(third["url"] == nil && third["expiresAt"] == second["expiresAt"])
        }
        #expect(interrupted.answer.status != 200)
        let joined = try office.register("createUser", ["grant": second.grant]).answer
        let ada = try office.succeed("adminReadUser", ["userId": joined.json["userId"]])
        #expect(ada["groups"] == ["b"].json && ada["username"]?.string == "ada")
        #expect(try openInvitations() == 0)
    }

    @Test func theHelpdeskGainsNoGroupThroughAFileOrAChange() throws {
        let helpdesk = try office.person(in: ["helpdesk"]).session
        #expect(upload("ada,,,admin", as: helpdesk).status == 403)
        #expect(upload("ada,,ada@example.test,", as: helpdesk).status == 403)
        let own = try #require(upload("ada,Ada,,", as: helpdesk).json.items("invitations").first)
        let others = try office.succeed("adminInvite", ["username": "bob"])
        let attempts: [JSON] = [["id": own["id"], "groups": ["admin"]], ["id": others["id"], "reissue": true]]
        for attempt in attempts { #expect(office.call("adminUpdateInvitation", attempt, as: helpdesk).status == 403) }

        let promoted = try office.succeed("adminUpdateInvitation", ["id": own["id"], "groups": ["admin"]])
        #expect(!office.works(own) && office.works(promoted))
    }

    @Test func onlyItsMakerChangesAnInvitationUnderItsLink() throws {
        let first = try office.succeed("adminInvite", ["username": "ada"])
        let other = try office.key("other", .admin)
        let second = try office.succeed("adminUpdateInvitation", ["id": first["id"], "groups": ["admin"]], as: other)
        #expect(!office.works(first) && office.works(second) && second["actorName"]?.string == "other")
    }

    @Test func aVerifiedEmailSignsInAsAUsernameDoes() throws {
        let ada = try office.person("ada")
        try office.succeed("adminUpdateUser", ["userId": ada.id, "email": "ada@example.test"])
        func signIn() throws -> (offered: [String], status: Int) {
            let name: JSON = ["username": "Ada@Example.test"]
            let options = office.call("login", name + ["session": "token"]).json["publicKey"]
            let challenge = try #require(options?["challenge"]?.string.flatMap(Base64.decode))
            let answer = office.call("login", ada.passkey.assertion(challenge: challenge).signed().json + name)
            return (options?.items("allowCredentials").compactMap { $0["id"]?.string } ?? [], answer.status)
        }
        _ = try office.person("ada@example.test")
        let verified = try signIn()
        #expect(verified.offered == [ada.passkey.base64URLID] && verified.status == 200)
        try office.database.execute("UPDATE user SET account_email_verified = FALSE")
        let unverified = try signIn()
        #expect(!unverified.offered.isEmpty && unverified.offered != verified.offered && unverified.status != 200)
    }
}

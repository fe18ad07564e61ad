import HTTP
import InProcess
import LatchkeyWire
import MariaDB
import SoftwareAuthenticator
import Testing

/// The warning at the promotion of an account to which a gated app could have added a way in.
@Suite struct AddedAccessTests {
    let office: Office

    init() throws { office = try Office() }

    @Test func eachWayInThatASessionMadeBringsAWarningUntilACleanStart() throws {
        func use(_ grant: String?) throws {
            try #require(try office.register("addPasskey", ["grant": grant]).answer.status == 200)
        }
        func revokeGrants(of person: Person) throws {
            try office.succeed("adminLogout", ["userId": person.id, "revokeCodes": true])
        }
        let histories: [(name: String, warns: Bool, act: (Person, Credentials) throws -> Void)] = [
            ("nothing", false, { _, _ in }),
            ("a passkey", true, { try office.register("addPasskey", as: $1) }),
            ("codes", true, { try office.succeed("createRecoveryCodes", as: $1) }),
            ("an open link", true, { try office.succeed("createLink", as: $1) }),
            (
                "a passkey in place of the first", true,
                { person, cookie in
                    try office.register("addPasskey", as: cookie)
                    try office.succeed("deletePasskey", ["id": person.passkey.base64URLID], as: cookie)
                }
            ),
            ("a used link", true, { try use(office.succeed("createLink", as: $1).grant) }),
            (
                "a used code", true,
                { person, cookie in
                    try use(office.succeed("createRecoveryCodes", as: cookie).items("codes")[0].string)
                    try revokeGrants(of: person)
                }
            ),
            (
                "codes and a link that ended unused", false,
                { person, cookie in
                    for operation in ["createRecoveryCodes", "createLink"] { try office.succeed(operation, as: cookie) }
                    try revokeGrants(of: person)
                }
            ),
            (
                "an administrator's link", false,
                { person, _ in try use(office.succeed("adminCreateLink", ["userId": person.id]).grant) }
            ),
        ]
        for (name, warns, act) in histories {
            let person = try office.person()
            try act(person, office.signInFromPage(person).cookieAlone)
            let read = try office.succeed("adminReadUser", ["userId": person.id])
            #expect((read["accessAddedAt"]?.string != nil) == warns, "\(name)")
            #expect(try warnings(of: person, ["groups": ["staff"]]) == [], "\(name)")
            #expect(try warnings(of: person, ["groups": ["helpdesk"]]) == (warns ? ["access_added"] : []), "\(name)")
            #expect(try warnings(of: person, ["groups": ["admin"], "cleanStart": true]) == [], "\(name)")
        }
    }

    @Test func aPromotionThatWouldWarnOfSomethingNewChangesNothing() throws {
        let bob = try office.person()
        func addAccess() throws -> String {
            office.server.advance(by: 1.5)
            try office.succeed("createRecoveryCodes", as: bob.session)
            return try #require(try office.succeed("adminReadUser", ["userId": bob.id])["accessAddedAt"]?.string)
        }
        func promote(acceptingUntil time: String) -> String {
            let change: JSON = ["userId": bob.id, "groups": ["admin"], "acceptWarningsUntil": time]
            return office.call("adminUpdateUser", change, as: office.root).verdict
        }
        let (first, _, last) = (try addAccess(), try addAccess(), try addAccess())
        #expect(promote(acceptingUntil: "1970-01-01T00:00:00Z") == "409 warning_not_accepted")
        #expect(promote(acceptingUntil: first) == "409 warning_not_accepted")
        #expect(promote(acceptingUntil: "yesterday") == "400 invalid_argument")
        #expect(office.call("adminReadRole", as: bob.session).verdict == "403 forbidden")
        #expect(promote(acceptingUntil: last) == "200")
        try office.succeed("adminReadRole", as: bob.session)
    }

    @Test func withNoAdminOriginAPromotionKeepsTheSessions() throws {
        let bob = try office.person()
        #expect(try warnings(of: bob, ["groups": ["admin"], "keepPasskeys": true]) == [])
        try office.succeed("adminReadRole", as: bob.session)
    }

    @Test func passkeysFromBeforeTheMarkExistedCountToo() throws {
        let (one, two) = (try office.person(), try office.person())
        try office.register("addPasskey", as: two.session)
        try office.database.execute("UPDATE user SET access_added_at = NULL")
        try office.database.execute("UPDATE usercredential SET created_at = '2020-01-01'")
        #expect(try [one, two].map { try warnings(of: $0, ["groups": ["admin"]]) } == [[], ["access_added"]])
    }

    private func warnings(of person: Person, _ change: JSON) throws -> [String] {
        var change = change
        change["userId"] = person.id.json
        return try office.succeed("adminUpdateUser", change).items("warnings").compactMap(\.string)
    }
}

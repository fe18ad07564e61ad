import Accounts
import HTTP
import InProcess
import LatchkeyWire
import MariaDB
import Settings
import SoftwareAuthenticator
import Testing

/// Nothing that happens on another origin gives or keeps the power of either group.
@Suite struct FirstOriginTests {
    private static let apps: String = "https://www.example.test"
    private static let admin: String = "https://admin.example.test"
    private static let refused: String = "403 admin_origin_required"

    let office: Office

    init() throws {
        office = try Office([
            .origins: "\(Self.admin),\(Self.apps)", .topOrigins: Self.apps,
            .appleApps: "ABCDE12345.com.example.app",
            .androidApps: "com.example.app=" + String(repeating: "ab", count: 32),
        ])
    }

    @Test(arguments: ["admin", "helpdesk"])
    func onlyASessionThatWasSignedThereAdministersOrAddsAWayIn(group: String) throws {
        let person = try office.person(in: [group])
        let others = office.server.settings.signedOrigins.filter { $0 != Self.admin }
        try #require(others.count == 3)
        let elsewhere: [(inout ClientDataDraft) -> Void] =
            others.map { origin in { $0.origin = origin } } + [{ ($0.crossOrigin, $0.topOrigin) = (true, Self.apps) }]
        let operations = ["adminReadRole", "adminInvite", "addPasskey", "createLink"]
        for edit in elsewhere {
            // The header names the first origin, and counts for nothing.
            var caller = Credentials(isFromPage: true, origin: Self.admin)
            caller.token = try office.check("login", by: person, as: caller, signing: edit).session.token
            try office.succeed("readUser", as: caller)
            #expect(try office.check("confirm", by: person, as: caller) { $0.origin = Self.admin }.status == 200)
            for operation in operations { #expect(office.call(operation, as: caller).verdict == Self.refused) }
        }
        let signedIn = try office.check("login", by: person) { $0.origin = Self.admin }.session
        for session in [person.session, signedIn] {
            for operation in operations { try office.succeed(operation, as: session) }
        }
    }

    @Test func onlyACheckThereMakesSuchASessionFresh() throws {
        let ada = try office.person(in: ["admin"])
        office.server.advance(by: 300)
        #expect(try office.check("confirm", by: ada, as: ada.session) { $0.origin = Self.apps }.verdict == Self.refused)
        #expect(office.call("adminInvite", as: ada.session).verdict == "403 fresh_check_required")
        #expect(try office.check("confirm", by: ada, as: ada.session) { $0.origin = Self.admin }.status == 200)
        try office.succeed("adminInvite", as: ada.session)
    }

    @Test func everyoneElseConfirmsOnAnyOrigin() throws {
        let bob = try office.person()
        let session = try office.check("login", by: bob) { $0.origin = Self.admin }.session
        office.server.advance(by: 300)
        #expect(try office.check("confirm", by: bob, as: session) { $0.origin = Self.apps }.status == 200)
        try office.succeed("createLink", as: session)
    }

    @Test func anAdministratorsCookieThereServesOnlyThePagesThere() throws {
        let cookie = try office.signInFromPage(office.person(in: ["admin"]), at: Self.admin).cookieAlone
        let operations = ["listPasskeys", "addPasskey", "createLink", "adminListUsers", "adminInvite"]
        for operation in operations { try office.succeed(operation, as: cookie) }
        for operation in operations {
            var other = cookie
            other.origin = Self.apps
            #expect(office.call(operation, as: other).verdict == "401 not_signed_in")
            other.isFromPage = false
            #expect(office.call(operation, as: other).verdict == "401 not_signed_in")
        }
        office.server.advance(by: 300)
        try office.succeed("adminListUsers", as: cookie)
        #expect(office.call("adminInvite", as: cookie).verdict == "403 fresh_check_required")

        var ordinary = try office.signInFromPage(office.person(), at: Self.admin).cookieAlone
        ordinary.origin = Self.apps
        try office.succeed("listPasskeys", as: ordinary)
    }

    @Test func grantsForThoseWhoAdministerLeadThereAndWorkOnlyThere() throws {
        let ada = try office.person(in: ["admin"])
        let urls = [
            ("createUser", try office.succeed("adminInvite", ["groups": ["helpdesk"]])),
            ("addPasskey", try office.succeed("adminCreateLink", ["userId": ada.id])),
            ("addPasskey", try office.succeed("createLink", as: ada.session)),
        ]
        #expect(urls.allSatisfy { $0.1.origin == Self.admin })
        for (operation, grant) in urls.map({ ($0.0, $0.1.grant) }) {
            let arguments: JSON = ["grant": grant]
            let otherPage = Credentials(isFromPage: true, origin: Self.apps)
            #expect(office.call("readGrant", arguments, as: otherPage).verdict == Self.refused)
            try office.succeed("readGrant", arguments, as: Credentials(isFromPage: true, origin: Self.admin))
            #expect(try office.register(operation, arguments, at: Self.apps).answer.verdict == Self.refused)
            try office.succeed(
                "adminReadRole", as: office.register(operation, arguments, at: Self.admin).answer.session)
        }
        #expect(try office.succeed("adminListUsers").items("users").count == 2)
    }

    @Test(arguments: ["admin", "helpdesk"])
    func aMemberHasNoRecoveryCodes(group: String) throws {
        let (bob, refused) = (try office.person(), "403 link_required")
        _ = try office.person(in: ["admin"])
        let code: JSON = ["grant": try office.succeed("createRecoveryCodes", as: bob.session).items("codes")[0].string]
        let late = try office.register("addPasskey", code, at: Self.admin) {
            try office.succeed("adminUpdateUser", ["userId": bob.id, "groups": [group], "keepPasskeys": true])
        }
        #expect(late.answer.verdict == refused)
        #expect(office.call("readGrant", code).verdict == refused)
        #expect(try office.register("addPasskey", code, at: Self.admin).answer.verdict == refused)
        let session = try office.signInFromPage(bob, at: Self.admin)
        #expect(office.call("createRecoveryCodes", as: session).verdict == refused)
        #expect(try office.succeed("listPasskeys", as: session)["recoveryCodesLeft"] == 0.json)

        try office.succeed("adminUpdateUser", ["userId": bob.id, "groups": [String]()])
        #expect(try office.register("addPasskey", code).answer.status == 200)
    }

    @Test func everyoneElsesGrantsWorkOnAnyOrigin() throws {
        let bob = try office.person(in: ["staff"])
        let links = [
            try office.succeed("createLink", as: bob.session),
            try office.succeed("adminCreateLink", ["userId": bob.id]),
        ]
        for link in links {
            try office.succeed("readGrant", ["grant": link.grant], as: Credentials(isFromPage: true, origin: Self.apps))
            #expect(try office.register("addPasskey", ["grant": link.grant], at: Self.apps).answer.status == 200)
        }
    }

    @Test func aPromotionInSQLGivesNothingToASessionFromAnotherOrigin() throws {
        let bob = try office.person()
        let session = try office.check("login", by: bob) { $0.origin = Self.apps }.session
        let late = try office.register("addPasskey", as: session) {
            try office.database.execute("INSERT INTO usergroup (user_id, name) VALUES (\(bob.id), 'admin')")
        }
        #expect(late.answer.verdict == Self.refused)
        #expect(office.call("adminReadRole", as: session).verdict == Self.refused)
        try office.succeed("adminReadRole", as: office.signInFromPage(bob, at: Self.admin))
    }

    @Test func anAppleAppThatSignsTheFirstOriginDoesNotAdminister() throws {
        let office = try Office([.appleApps: "ABCDE12345.com.example.app"])
        let (page, grant) = (
            Credentials(isFromPage: true), try office.succeed("adminInvite", ["groups": ["admin"]]).grant
        )
        #expect(try office.register("createUser", ["grant": grant]).answer.verdict == Self.refused)
        let (joined, passkey) = try office.register("createUser", ["grant": grant], as: page)
        let ada = Person(id: try #require(joined.json["userId"]?.string), passkey: passkey, session: joined.session)

        let fromApp = try office.check("login", by: ada) { _ in }.session
        try office.succeed("readUser", as: fromApp)
        #expect(office.call("adminReadRole", as: fromApp).verdict == Self.refused)
        let fromPage = try office.signInFromPage(ada)
        try office.succeed("adminReadRole", as: fromPage)
        #expect(try office.check("confirm", by: ada, as: ada.session) { _ in }.verdict == Self.refused)
        #expect(try office.check("confirm", by: ada, as: fromPage) { _ in }.status == 200)
    }

    @Test func withOneOriginOnlyAnAccountThatTheHelpdeskOpenedNeedsTerms() throws {
        let office = try Office()
        let helpdesk = try office.person(in: ["helpdesk"])
        let (plain, opened) = (try office.person(), try office.person(invitedBy: helpdesk.session))
        let link = try office.succeed("createLink", as: plain.session)
        #expect(
            try office.succeed("adminUpdateUser", ["userId": plain.id, "groups": ["admin"]]).items("warnings") == [])
        #expect(office.call("readUser", as: plain.session).status == 401 && !office.works(link))
        try office.succeed("adminReadRole", as: office.signInFromPage(plain))

        var promotion: JSON = ["userId": opened.id, "groups": ["admin"]]
        #expect(office.call("adminUpdateUser", promotion, as: office.root).verdict == "409 clean_start_required")
        #expect(office.call("adminReadRole", as: opened.session).verdict == "403 forbidden")
        promotion["keepPasskeys"] = true.json
        #expect(try office.succeed("adminUpdateUser", promotion).items("warnings") == [.string("opened_by_helpdesk")])
    }

    @Test(arguments: [([], "helpdesk"), ([], "admin"), (["helpdesk"], "admin")] as [([String], String)])
    func aPromotionIsRefusedUntilItsTermsAreStated(groups: [String], promotedTo group: String) throws {
        let bob = try office.person(in: groups)
        var change: JSON = ["userId": bob.id, "groups": [group], "displayName": "Changed", "cleanStart": false]
        #expect(office.call("adminUpdateUser", change, as: office.root).verdict == "409 clean_start_required")
        let unchanged = try office.succeed("adminReadUser", ["userId": bob.id])
        #expect(unchanged["groups"] == groups.json && unchanged["displayName"]?.string != "Changed")

        change["cleanStart"] = true.json
        let promoted = try office.succeed("adminUpdateUser", change)
        #expect(promoted.items("passkeys").isEmpty && promoted.items("warnings").isEmpty)
        #expect(try office.check("login", by: bob) { $0.origin = Self.admin }.status != 200)
        let link = try #require(promoted["link"])
        #expect(link.origin == Self.admin)
        let owner = try office.register("addPasskey", ["grant": link.grant], at: Self.admin).answer.session
        #expect(try office.succeed("adminReadRole", as: owner)["role"]?.string == group)
    }

    @Test func otherChangesOfGroupNeedNoTerms() throws {
        let (ada, bob) = (try office.person(in: ["admin"]), try office.person())
        let changes = [(ada, ["admin", "staff"]), (bob, ["staff"]), (try office.managed(), ["admin"])]
        for (person, groups) in changes + [(try office.person(in: ["admin"]), ["helpdesk"])] {
            try office.succeed("adminUpdateUser", ["userId": person.id, "groups": groups])
            try office.succeed("readUser", as: person.session)
        }
    }

    @Test func aPromotionThatKeepsThePasskeysEndsTheSessionsAndLinks() throws {
        // Nothing signs a registration's origin, so this session could be anyone's.
        let invitation = try office.succeed("adminInvite")
        let (joined, passkey) = try office.register("createUser", ["grant": invitation.grant], at: Self.admin)
        let bob = Person(id: try #require(joined.json["userId"]?.string), passkey: passkey, session: joined.session)
        let links = [
            try office.succeed("createLink", as: bob.session),
            try office.succeed("adminCreateLink", ["userId": bob.id]),
        ]
        try office.succeed("adminUpdateUser", ["userId": bob.id, "groups": ["admin"], "keepPasskeys": true])
        #expect(office.call("adminReadRole", as: bob.session).verdict == "401 not_signed_in")
        #expect(!links.contains(where: office.works))
        try office.succeed("adminReadRole", as: office.signInFromPage(bob, at: Self.admin))
    }
}

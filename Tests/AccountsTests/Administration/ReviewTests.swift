import Accounts
import Administration
import Foundation
import HTTP
import Harness
import InProcess
import LatchkeyWire
import MariaDB
import Testing

/// Finding people, changing apps, and asking who can open what and who did.
@Suite struct ReviewTests {
    let office: Office

    init() throws { office = try Office() }

    private func names(_ filter: JSON, operation: String = "adminListUsers", list: String = "users") throws -> [String]
    {
        var (request, found): (JSON, [String]) = (filter + ["limit": 2], [])
        repeat {
            let page = try office.succeed(operation, request)
            found += page.items(list).compactMap { $0["username"]?.string }
            request["after"] = page["next"]
        } while request["after"] != nil
        return found
    }

    @Test func aSearchFindsAnyWordOfAName() throws {
        for (username, name) in [("ada", "Ada King-Lovelace"), ("bob.king", "Bob"), ("cy", "Cy Viking"), ("king", "K")]
        {
            try office.succeed("adminUpdateUser", ["userId": office.person(username).id, "displayName": name])
        }
        #expect(try names(["query": "KING"]).sorted() == ["ada", "bob.king", "king"])
        #expect(try names(["query": "lovel ada"]) == ["ada"])
    }

    @Test func statesGoByWhenSomeoneWasLastSeen() throws {
        let working = try office.person("working")
        _ = try office.person("left")
        try office.succeed("adminUpdateUser", ["userId": office.person("off").id, "disabled": true])
        let read = try office.succeed("adminReadUser", ["userId": working.id])
        #expect(read["lastUsedAt"] == nil && read["lastSeenAt"]?.time != nil)
        try office.server.database.sql(
            """
            UPDATE user SET creation_date = creation_date - INTERVAL 100 DAY;
            UPDATE event SET at = at - INTERVAL 100 DAY;
            DELETE FROM usersession WHERE user_id <> (SELECT id FROM user WHERE username = 'working');
            INSERT INTO user (id, id_key, username, username_key, creation_date)
            SELECT seq, seq, CONCAT('new', seq), CONCAT('new', seq), UTC_TIMESTAMP() FROM seq_1_to_4100
            """)
        #expect(try names(["state": "dormant"]) == ["left"])
        #expect(try names(["state": "one_passkey"]) == ["left", "working"])
        #expect(try names(["state": "disabled"]) == ["off"])
    }

    @Test func addingGroupsKeepsTheOthersAndPromotesNobody() throws {
        let ada: JSON = ["userId": try office.person(in: ["a"]).id]
        #expect(try office.succeed("adminUpdateUser", ada + ["addGroups": ["b"]])["groups"] == ["a", "b"].json)
        let promotion = office.call("adminUpdateUser", ada + ["addGroups": ["ａｄｍｉｎ"]], as: office.root)
        #expect(promotion.verdict == "409 group_gives_role")
    }

    @Test func appsAreAddedChangedAndRemoved() throws {
        let description: JSON = [
            "name": "Wiki", "groups": ["a"], "redirectUris": ["https://wiki.test/in"], "claims": [#"a:role="x""#],
            "backchannelLogoutUri": "http://10.0.0.1/out", "allowPlainHttp": true,
        ]
        let added = try office.succeed("adminAddApp", description)
        let wiki: JSON = ["clientId": added["clientId"]]
        let changed = try office.succeed("adminUpdateApp", wiki + ["name": "Docs", "gate": "https://docs.test"])
        for member in ["groups", "redirectUris", "claims", "backchannelLogoutUri"] {
            #expect(changed[member] == description[member])
        }
        #expect(changed["forwardAuth"] != nil && changed["url"]?.string == "https://docs.test/")
        #expect(try office.succeed("adminUpdateApp", wiki + ["gate": ""])["url"]?.string == "https://wiki.test/")
        let slips: [JSON] = [
            ["group": ["b"]], ["secretFile": "secret"], ["public": true], ["groups": [String]()],
            ["backchannelLogoutUri": "http://10.0.0.2/out"],
        ]
        for slip in slips {
            #expect(office.call("adminUpdateApp", wiki + slip, as: office.root).status == 400, "\(slip.text)")
        }
        let secret = try #require(try office.succeed("adminNewAppSecret", wiki)["clientSecret"]?.string)
        #expect(added["clientSecret"] != nil && secret != added["clientSecret"]?.string)

        // Its history goes by its id, so another app that takes its old name gets none of it.
        try office.succeed("adminAddApp", description)
        let actions = ["add_app", "update_app", "update_app", "replace_app_secret"]
        #expect(try office.history(["app": "Docs"]) == actions.map { $0 + " by key:root" })
        try office.succeed("adminRemoveApp", wiki)
        #expect(office.call("adminReadApp", wiki, as: office.root).verdict == "404 unknown_app")
    }

    @Test func changingAnAppNeedsAFreshSession() throws {
        let administrator = try office.person(in: ["admin"])
        let page = try office.signInFromPage(administrator)
        office.server.advance(by: 3600)
        let app: JSON = ["name": "Wiki", "groups": ["a"], "gate": "https://wiki.test"]
        #expect(office.call("adminAddApp", app, as: page).verdict.hasSuffix("fresh_check_required"))
    }

    @Test func accessIsListedFromBothSides() throws {
        let ada = try office.person("ada", in: ["a", "b"])
        _ = try (office.person("bob", in: ["b"]), office.person("=cy"), office.managed())
        let off = try office.person("off", in: ["a"])
        try office.succeed("adminUpdateUser", ["userId": off.id, "disabled": true])
        for (name, groups) in [("one", ["a", "b"]), ("all", ["*"]), ("none", ["c"])] {
            try office.succeed("adminAddApp", ["name": name, "groups": groups, "gate": "https://\(name).test"])
        }
        #expect(try names(["clientId": "one"], operation: "adminListAccess", list: "access") == ["ada", "bob"])
        let apps = try office.succeed("adminListAccess", ["userId": ada.id]).items("access")
        #expect(apps.map { $0["through"] } == [["*"].json, ["a", "b"].json])
        #expect(try office.succeed("adminListAccess", ["userId": off.id]).items("access").isEmpty)
        let csv = try office.succeed("adminListAccess", ["clientId": "all", "csv": true])["csv"]?.string ?? ""
        let usernames = csv.components(separatedBy: "\r\n").dropLast().map { $0.components(separatedBy: ",")[2] }
        #expect(usernames == ["username", "'=cy", "ada", "bob"])
    }

    @Test func aSitesPeopleAndEventsAreItsOwn() throws {
        let shop = try office.succeed("adminAddApp", ["name": "Shop", "site": ["https://shop.test"]])["clientId"]?
            .string
        let renamed = try office.succeed("adminUpdateApp", ["clientId": shop, "name": "Store"])
        #expect(renamed["site"] == ["https://shop.test"].json)
        try office.succeed("adminAddApp", ["name": "Wiki", "groups": ["*"], "gate": "https://wiki.test"])
        _ = try office.person("staff")
        let customer = try office.managed().id
        try office.database.execute("UPDATE user SET site_id = \(shop), username = 'customer' WHERE id = \(customer)")
        #expect(try names(["clientId": "Store"], operation: "adminListAccess", list: "access") == ["customer"])
        #expect(try names(["clientId": "Wiki"], operation: "adminListAccess", list: "access") == ["staff"])
        let apps = try office.succeed("adminListAccess", ["userId": customer]).items("access")
        #expect(apps.map { $0["appName"]?.string } == ["Store"])
        let about = try names(["app": "Store", "order": "newest"], operation: "adminListEvents", list: "events")
        #expect(Set(about) == ["customer"])
    }

    @Test func eventsAreLimitedInTimeAndExported() throws {
        try office.database.execute(
            script: """
                INSERT INTO event (at, action, anonymous, detail) VALUES
                    ('2026-03-03 00:00:00', 'sign_in', FALSE, '=first'), ('2026-03-04 00:00:00', 'sign_in', FALSE, 'late'),
                    ('2026-03-02 23:59:59', 'sign_in', FALSE, 'early'), ('2026-03-03 23:59:59', 'sign_in', FALSE, 'last')
                """)
        var request: JSON = [
            "since": "2026-03-03", "until": "2026-03-04T01:00:00+01:00", "order": "newest", "csv": true, "limit": 1,
        ]
        var file = ""
        repeat {
            let page = try office.succeed("adminListEvents", request)
            file += page["csv"]?.string ?? ""
            request["after"] = page["next"]
        } while request["after"] != nil
        let details = file.components(separatedBy: "\r\n").dropLast().map { $0.components(separatedBy: ",")[5] }
        #expect(details == ["detail", "last", "'=first"])
        let slips: [JSON] = [["since": "03/04/2026"], ["since": "2026-03-03", "until": "2026-03-03"]]
        for slip in slips { #expect(office.call("adminListEvents", slip, as: office.root).status == 400) }
    }
}

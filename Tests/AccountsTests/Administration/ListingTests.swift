import Accounts
import Administration
import Foundation
import HTTP
import InProcess
import LatchkeyServer
import LatchkeyWire
import MariaDB
import Settings
import Testing

@Suite struct ListingTests {
    let office: Office

    init() throws { office = try Office() }

    /// Every item of a list, read two at a time.
    private func all(_ operation: String, _ list: String, _ member: String, _ arguments: JSON = [:]) throws -> [String?]
    {
        var (arguments, found): (JSON, [String?]) = (arguments, [])
        arguments["limit"] = 2.json
        repeat {
            let page = try office.succeed(operation, arguments)
            found += page.items(list).map { $0[member]?.string }
            arguments["after"] = page["next"]
        } while arguments["after"] != nil && found.count < 100
        return found
    }

    @Test func listsPageThroughEveryMatchOnce() throws {
        let people: [(username: String?, displayName: String, email: String?, groups: [String])] = [
            ("Anna", "Anna", "anna@example.test", ["a"]), ("an_a", "Under", nil, ["b"]),
            ("bob", "Bob", "an@example.test", ["a", "c"]),
            (nil, "Andy", nil, ["a"]), (nil, "Andy", nil, []), ("zed", "Andy", nil, []),
        ]
        for (username, displayName, email, groups) in people {
            let id = try office.person(username, in: groups).id
            try office.succeed("adminUpdateUser", ["userId": id, "displayName": displayName, "email": email])
        }
        let searches: [(JSON, [String?])] = [
            ([:], ["Under", "Anna", "Bob", "Andy", "Andy", "Andy"]), (["query": "an_"], ["Under"]),
            (["query": "%"], []),
            (["query": " AN"], ["Under", "Anna", "Bob", "Andy", "Andy", "Andy"]), (["query": "\\"], []),
            (["group": "a"], ["Anna", "Bob", "Andy"]), (["group": "a", "query": "and"], ["Andy"]), (["group": "A"], []),
        ]
        for (arguments, expected) in searches {
            #expect(try all("adminListUsers", "users", "displayName", arguments) == expected, "\(arguments.text)")
        }
        #expect(try all("adminListGroups", "groups", "name") == ["a", "b", "c"])
        for name in ["x", "y", "z"] { try office.succeed("adminInvite", ["username": name]) }
        #expect(try all("adminListInvitations", "invitations", "username") == ["z", "y", "x"])
        #expect(
            try all("adminListEvents", "events", "detail", ["order": "newest", "action": "create_invitation"]).count
                == 9)

        // The cursor of the groups is a name, which is any text without a comma.
        for bad in [["limit": 0], ["after": "a,b"]] as [JSON] {
            #expect(office.call("adminListGroups", bad, as: office.root).verdict == "400 invalid_argument")
        }
        for operation in ["adminListUsers", "adminListInvitations", "adminListEvents"] {
            for bad in [["limit": 0], ["after": "é"], ["after": "9.5-3-1 "], ["after": "\(Int.max) "]] as [JSON] {
                #expect(
                    office.call(operation, bad, as: office.root).verdict == "400 invalid_argument",
                    "\(operation) \(bad.text)")
            }
        }

        try office.database.execute(
            script: """
                INSERT INTO event (at, action, refusal, anonymous) VALUES
                    (UTC_DATE() - INTERVAL 30 HOUR, 'sign_in', NULL, FALSE), (UTC_DATE() - INTERVAL 30 DAY, 'sign_in', NULL, FALSE),
                    (UTC_DATE() - INTERVAL 47 HOUR, 'sign_in', 'bad_signature', TRUE)
                """)
        for (offset, daysApart) in [(0, 0), (-120, 1)] {
            let days = try office.succeed("adminCountEvents", ["utcOffsetMinutes": offset]).items("days")
            let (signIns, refusals) = (
                days.map { $0["signIns"]?.integer ?? -1 }, days.map { $0["refusals"]?.integer ?? -1 }
            )
            let totals: [Int] = [signIns, refusals].map { $0.reduce(0, +) }
            #expect(days.count == 14)
            #expect(totals == [1, 1])
            let refusalDay: Int = try #require(refusals.firstIndex(of: 1))
            #expect(signIns[refusalDay + daysApart] == 1)
        }
    }

    @Test func aFollowerSeesEachEventOnceWhateverTheOrderOfCommits() throws {
        var (cursor, seen): (JSON?, [Int]) = (nil, [])
        func poll() throws {
            for _ in 0..<50 {
                let page = try office.succeed("adminListEvents", ["after": cursor, "limit": 7, "action": "sign_in"])
                seen += page.items("events").compactMap { $0["id"]?.integer }
                cursor = page["next"]
                #expect(cursor != nil)
                if page.items("events").isEmpty { break }
            }
        }
        var time = Date()
        func commit(_ ids: some Sequence<Int>, as action: String = "sign_in") throws {
            let rows: [SQL] = ids.map { "(\($0), \(time), \(action), FALSE)" }
            try office.database.execute("INSERT INTO event (id, at, action, anonymous) VALUES \(list: rows)")
        }
        func wait(_ seconds: TimeInterval) throws {
            office.server.advance(by: seconds)
            time += seconds
            try poll()
        }
        time = try #require(try office.succeed("adminInvite", ["expiresIn": 1])["expiresAt"]?.decode(Date.self)) - 1

        // Later events are not held back, and the earlier ones follow when they commit, even after a pause in polling.
        try commit([20, 30])
        try poll()
        #expect(seen == [20, 30])
        try wait(200)
        try commit([25, 10])
        try commit([26], as: "sign_out")
        try wait(1000)
        #expect(seen == [20, 30, 10, 25] && cursor == .string("30"))

        // Galera leaves a gap after every id. With too many to watch, the follower waits five seconds instead.
        seen = []
        let (early, late) = (Array(stride(from: 100, to: 400, by: 3)), [101, 251, 395])
        try commit(early)
        try wait(4)
        #expect(seen.count < early.count)
        try commit(late)
        try wait(1)
        #expect(seen.sorted() == (early + late).sorted())
    }
}

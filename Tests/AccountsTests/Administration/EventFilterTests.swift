import Accounts
import LatchkeyWire
import MariaDB
import Testing

/// The pages of a filtered list together equal what one query gives.
@Suite struct EventFilterTests {
    let office: Office
    let ada: String

    /// Kinds that are common, rare and bunched, with times that are out of step with the ids. The last third is recent.
    init() throws {
        office = try Office()
        ada = try office.person("ada").id
        try office.database.execute(
            """
            INSERT INTO event (at, action, refusal, anonymous, user_id, actor_kind, actor_id)
            SELECT IF(seq > 200, UTC_TIMESTAMP(3), UTC_TIMESTAMP(3) - INTERVAL 600 + CRC32(seq) % 9000 SECOND),
                ELT(seq % 3 + 1, 'sign_in', 'sign_in', 'confirm'),
                CASE WHEN seq BETWEEN 100 AND 140 THEN 'bunched' WHEN seq % 97 = 0 THEN 'rare'
                    WHEN CRC32(seq) % 3 = 0 THEN CONCAT('code', seq % 5) END,
                seq % 2, IF(seq % 4 < 2, \(ada), NULL), IF(seq % 7 = 0, 'key', NULL), IF(seq % 7 = 0, 'robot', NULL)
            FROM seq_1_to_300
            """)
    }

    @Test(arguments: [1, 7, 500]) func everyPageSizeGivesEachMatchOnceAndInOrder(limit: Int) throws {
        let filters: [(JSON, SQL)] = [
            (["refused": true], "refusal IS NOT NULL"), (["refused": false], "refusal IS NULL"),
            (["action": "confirm"], "action = 'confirm'"),
            (["action": "sign_in", "refused": true], "action = 'sign_in' AND refusal IS NOT NULL"),
            (["userId": ada, "refused": true], "user_id = \(ada) AND refusal IS NOT NULL"),
            (["userId": ada, "action": "sign_up"], "user_id = \(ada) AND action = 'sign_up'"),
            (["actorId": "robot", "action": "confirm"], "actor_id = 'robot' AND action = 'confirm'"),
            (["actorId": "robot"], "actor_id = 'robot'"), (["userId": ada], "user_id = \(ada)"),
            (["actorId": "robot", "userId": ada], "actor_id = 'robot' AND user_id = \(ada)"),
        ]
        for (filter, condition) in filters {
            let expected: [Int] = try office.database.column("SELECT id FROM event WHERE \(condition) ORDER BY id")
            try #require(!expected.isEmpty)
            #expect(try ids(filter, order: "oldest", limit: limit) == expected, "\(filter.text)")
            #expect(try ids(filter, order: "newest", limit: limit) == expected.reversed(), "\(filter.text)")
        }
        #expect(try ids(["action": "remove_app", "userId": ada], order: "newest", limit: limit) == [])
    }

    /// These ids take thousands of queries to look through, so a request is likely to run out of time among them.
    @Test func eventsFarApartAreAllFound() throws {
        let far = [49_999, 50_000, 50_001, 50_002, 100_002, 100_003, 150_000_000, 300_000_000]
        let rows: [SQL] = far.map { "(\($0), UTC_TIMESTAMP(3) - INTERVAL 400 SECOND, 'remove_app', FALSE)" }
        try office.database.execute("INSERT INTO event (id, at, action, anonymous) VALUES \(list: rows)")
        #expect(try ids(["action": "remove_app"], order: "oldest", limit: 3) == far)
        #expect(try ids(["action": "remove_app"], order: "newest", limit: 3) == far.reversed())
    }

    @Test func aBackendSeesOnlyTheEventsOfManagedAccounts() throws {
        let (backend, managed) = (try office.key("shop", .backend), try office.managed())
        for person in [managed, try office.person("bob")] {
            _ = try office.signInFromPage(person)
            try office.succeed("adminLogout", ["userId": person.id])
        }
        #expect(try office.history(["action": "sign_in"], as: backend).count == 1)
        #expect(try office.history(["action": "end_sessions"], as: backend).count == 1)
        #expect(try office.history([:], as: backend) == office.history(["userId": managed.id], as: backend))
    }

    @Test func aLateCommitOfSeveralPagesIsFollowedOnce() throws {
        var (cursor, seen): (JSON?, [Int]) = (nil, [])
        for ids: SQL in ["seq_1000_to_1000", "seq_900_to_999", "seq_1001_to_1002"] {
            try office.database.execute(
                """
                INSERT INTO event (id, at, action, anonymous)
                SELECT seq, UTC_TIMESTAMP(3), IF(seq % 2 = 0, 'sign_out', 'sign_in'), FALSE FROM \(ids)
                """)
            for _ in 0..<20 {
                let page = try office.succeed("adminListEvents", ["action": "sign_out", "after": cursor, "limit": 7])
                seen += page.items("events").compactMap { $0["id"]?.integer }
                cursor = page["next"]
            }
        }
        #expect(seen == [1000] + stride(from: 900, to: 1000, by: 2) + [1002])
    }

    private func ids(_ filter: JSON, order: String, limit: Int) throws -> [Int] {
        var (arguments, found): (JSON, [Int]) = (filter, [])
        arguments["order"] = order.json
        arguments["limit"] = limit.json
        for _ in 0..<1000 {
            let page = try office.succeed("adminListEvents", arguments)
            found += page.items("events").compactMap { $0["id"]?.integer }
            guard page["more"] == true.json else { break }
            arguments["after"] = page["next"]
        }
        return found
    }
}

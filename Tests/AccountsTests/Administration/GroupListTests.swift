import LatchkeyWire
import MariaDB
import Testing

@Suite struct GroupListTests {
    let office: Office

    init() throws { office = try Office() }

    private func members(_ query: String? = nil) throws -> [String] {
        try office.succeed("adminListUsers", ["group": "staff", "query": query]).items("users").compactMap {
            $0["userId"]?.string
        }
    }

    @Test func aGroupFollowsEachChangeOfName() throws {
        let (ada, bob) = (try office.person("ada", in: ["staff"]).id, try office.person("bob", in: ["staff"]).id)
        let changes: [(JSON, query: String?, [String])] = [
            (["userId": ada, "username": "zoe"], nil, [bob, ada]), (["userId": bob, "username": ""], nil, [ada, bob]),
            (["userId": bob, "email": "mail@example.test"], "mail", [bob]),
            (["userId": ada, "displayName": "Countess"], "count", [ada]),
        ]
        for (change, query, expected) in changes {
            try office.succeed("adminUpdateUser", change)
            #expect(try members(query) == expected, "\(change.text)")
        }
    }

    @Test func changesBySQLAreListedAtOnce() throws {
        let (ada, bob) = (try office.person("ada").id, try office.person("bob", in: ["staff"]).id)
        let nameless = try office.person(in: ["staff"]).id
        try office.database.execute("INSERT INTO usergroup VALUES (\(ada), 'staff')")
        #expect(try members() == [ada, bob, nameless])
        #expect(try members("ad") == [ada])
        try office.database.execute("UPDATE user SET display_name = 'Renamed' WHERE id = \(bob)")
        #expect(try members("renamed") == [bob])
    }
}

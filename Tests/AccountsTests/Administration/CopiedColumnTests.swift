import Accounts
import Administration
import LatchkeyWire
import MariaDB
import Testing

/// Lists go by columns that are copied from `user`. Their answers must not depend on who wrote the rows.
@Suite struct CopiedColumnTests {
    let office: Office

    init() throws { office = try Office() }

    private func sweep() throws {
        let site = office.commandLine.work.site
        let work = try site.work(on: Database(site.cluster, timeouts: .background), for: .command)
        var sweeper = Sweeper()
        #expect(try sweeper.sweep(work) { false } == [])
    }

    private func members(_ query: String? = nil) throws -> [String] {
        try office.succeed("adminListUsers", ["group": "staff", "query": query]).items("users").compactMap {
            $0["userId"]?.string
        }
    }

    @Test func aGroupFollowsEachChangeOfName() throws {
        let (ada, bob) = (try office.person("ada", in: ["staff"]).id, try office.person("bob", in: ["staff"]).id)
        #expect(try office.database.groups.hasCopies(of: GroupName("staff")))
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

    @Test func aMemberAddedBySQLIsListedAtOnceAndCopiedLater() throws {
        let (ada, bob) = (try office.person("ada").id, try office.person("bob", in: ["staff"]).id)
        let nameless = try office.person(in: ["staff"]).id
        try office.database.execute("INSERT INTO usergroup VALUES (\(ada), 'staff')")
        for isSwept in [false, true] {
            if isSwept { try sweep() }
            #expect(try office.database.groups.hasCopies(of: GroupName("staff")) == isSwept)
            #expect(try members() == [ada, bob, nameless])
            #expect(try members("ad") == [ada])
        }
    }

    @Test func aSweepFindsRenamesBySQLOnEveryPage() throws {
        try office.database.execute(
            """
            INSERT INTO user (id, id_key, username, username_key, display_name, creation_date)
            SELECT seq, seq, seq, seq, 'Someone', UTC_TIMESTAMP() FROM seq_1000_to_2200
            """)
        try office.database.execute("INSERT INTO usergroup SELECT id, 'staff' FROM user")
        try sweep()
        try office.database.execute("UPDATE user SET display_name = 'Renamed' WHERE id IN ('1000', '1500', '2200')")
        try sweep()
        #expect(try members("renamed") == ["1000", "1500", "2200"])
    }

    @Test func aLockedAccountHoldsUpOnlyItsOwnCopies() throws {
        let ids = try ["ada", "bob", "cy"].map { try office.person($0).id }
        try office.database.execute("INSERT INTO usergroup SELECT id, 'staff' FROM user")
        try office.database.transaction {
            try office.database.users.lock(UserID(stored: ids[1]))
            try sweep()
        }
        #expect(try office.database.column("SELECT user_id FROM usergroup WHERE NOT has_copies") == [ids[1]])
    }

    @Test func aBackendSeesTheSameEventsMarkedOrNot() throws {
        let backend = try office.key("shop", .backend)
        let managed = try office.managed()
        for person in [managed, try office.person("ada")] {
            _ = try office.signInFromPage(person)
            try office.succeed("adminLogout", ["userId": person.id])
        }
        let filter: JSON = ["action": "sign_in"]
        #expect(try office.history(filter, as: backend).count == 1)
        #expect(try office.history(["action": "end_sessions"], as: backend).count == 1)
        #expect(try !office.database.events.hasUnmarked())

        let all = try office.history(["userId": managed.id], as: backend)
        try office.database.execute("UPDATE event SET of_managed_account = NULL")
        #expect(try office.history([:], as: backend) == all)
        try sweep()
        #expect(try !office.database.events.hasUnmarked())
        #expect(try office.history([:], as: backend) == all)

        // A wrong mark shows a backend nothing more.
        try office.database.execute("UPDATE event SET of_managed_account = TRUE")
        #expect(try office.history([:], as: backend) == all)
    }
}

import Foundation
import Harness
import LatchkeyWire
import Posix
import Settings

/// Times each request that the administration pages make, one at a time, on a large database.
struct AdminBenchmark {
    private static let rounds: Int = 20
    private static let boundMilliseconds: Double = 100

    private let stack: Stack
    private let administrator: App

    init(accounts: Int) throws {
        let size = LargeDatabase(accounts: accounts)
        say("Loading \(size.accounts) accounts and \(size.events) events")
        let server = try DatabaseServer(options: ["--innodb-buffer-pool-size=2G", "--innodb-log-file-size=1G"])
        stack = try Stack([.adminGroup: "admin", .freshSeconds: "86400"], database: try server.makeDatabase())
        administrator = App(stack, .token)
        try administrator.register("createUser", ["grant": try Self.grant(in: stack.latchkey("invite", "--admin"))])
        let owner = try administrator.userID() ?? ""
        stack.stopPool()
        try size.fill(stack.database, longHistoryOwner: owner)
        // Two in three have an email, and a further one in ten has no username.
        try stack.sql(
            """
            UPDATE user SET account_email = IF(CRC32(id) % 3 = 0, NULL, CONCAT('mail', id, '@example.test')),
                email_key = account_email,
                username = IF(CRC32(id) % 10 = 0, NULL, username), username_key = username;
            ANALYZE TABLE user
            """)
        try stack.startPool()
        try LargeDatabase.awaitCopies(in: stack)
    }

    /// Returns whether every request but the chart's was within the bound.
    func run() throws -> Bool {
        say("request".padded + "   items  p50 ms  max ms  pool MB")
        let (veteran, person) = (try administrator.userID(), try stack.value("SELECT MD5(300)"))
        let reads: [(name: String, operation: String, arguments: JSON)] = [
            ("role", "adminReadRole", [:]),
            ("people", "adminListUsers", [:]),
            ("people, deep", "adminListUsers", ["after": try cursor(afterPages: 40)]),
            ("people, at the end", "adminListUsers", ["after": try cursor(afterPages: .max)]),
            ("search, many names", "adminListUsers", ["query": "pers"]),
            ("search, many emails", "adminListUsers", ["query": "mail"]),
            ("search, a few", "adminListUsers", ["query": "person1234"]),
            ("search, none", "adminListUsers", ["query": "nobody"]),
            ("members, small group", "adminListUsers", ["group": "admin"]),
            ("members, 1 in 100", "adminListUsers", ["group": "staff"]),
            ("members, 1 in 2", "adminListUsers", ["group": "members"]),
            ("one person", "adminReadUser", ["userId": person]),
            ("groups", "adminListGroups", [:]),
            ("invitations", "adminListInvitations", [:]),
            ("events", "adminListEvents", ["order": "newest"]),
            ("events, a person", "adminListEvents", ["order": "newest", "userId": person]),
            ("events, long history", "adminListEvents", ["order": "newest", "userId": veteran]),
            ("  only its refusals", "adminListEvents", ["order": "newest", "userId": veteran, "refused": true]),
            ("  only a rare action", "adminListEvents", ["order": "newest", "userId": veteran, "action": "sign_up"]),
            ("events, common action", "adminListEvents", ["order": "newest", "action": "sign_in"]),
            ("events, rare action", "adminListEvents", ["order": "newest", "action": "sign_up"]),
            ("events, refusals", "adminListEvents", ["order": "newest", "refused": true]),
            ("events, an actor", "adminListEvents", ["order": "newest", "actorId": veteran]),
            ("follower, from the start", "adminListEvents", [:]),
        ]
        let changes: [(name: String, operation: String, arguments: JSON)] = [
            ("change groups", "adminUpdateUser", ["userId": person, "groups": ["staff"]]),
            ("sign out", "adminLogout", ["userId": person]), ("link", "adminCreateLink", ["userId": person]),
            ("invite", "adminInvite", [:]),
        ]
        let slowest = try (changes + reads).map(measure).max() ?? 0
        _ = try measure("chart (no bound)", "adminCountEvents", [:])
        return slowest < Self.boundMilliseconds
    }

    /// Returns the median.
    private func measure(_ name: String, _ operation: String, _ arguments: JSON) throws -> Double {
        var answer: JSON = [:]
        let times = try (0..<Self.rounds).map { _ in
            try ContinuousClock().measure { answer = try administrator.succeed(operation, arguments) }
                / .milliseconds(1)
        }.sorted()
        let items = answer.members?.first?.value.array?.count ?? 1
        let (median, megabytes) = (times[times.count / 2], Site.residentMegabytes(of: stack.poolPID ?? 0))
        say(name.padded + String(format: "%8d%8.1f%8.1f%9.1f", items, median, times[times.count - 1], megabytes))
        return median
    }

    /// The cursor after that many full pages of people, or that of the last page.
    private func cursor(afterPages count: Int) throws -> String? {
        var cursor: String?
        for _ in 0..<count {
            let page = try administrator.succeed("adminListUsers", ["limit": 500, "after": cursor])
            guard let next = page["next"]?.string else { break }
            cursor = next
        }
        return cursor
    }

    private static func grant(in outcome: Outcome) throws -> String {
        try outcome.checked().trimmed.components(separatedBy: "#grant=").last ?? ""
    }
}

extension String {
    fileprivate var padded: String { padding(toLength: 26, withPad: " ", startingAt: 0) }
}

import Harness
import LatchkeyWire

/// Counts the rows that the administrators' lists and counts read, with each filter and deep into each list.
struct ListCheck {
    private static let actor: String = "an-administrator"
    private static let recentEvents: Int = 4000

    let meter: RowMeter
    let admin: App
    let backend: App
    /// The ids of an ordinary account, and of one with a long history.
    let ordinary: String?
    let veteran: String?

    func run() throws -> Bool {
        RowMeter.printHeadings("list")
        return [try accounts(), try counts(), try events(), try followers()].allSatisfy(\.self)
    }

    private func accounts() throws -> Bool {
        // This cursor stands before the first account that has no username.
        let nameless = "1.."
        let calls: KeyValuePairs<String, JSON> = [
            "adminListUsers": [:], "adminListUsers by name": ["query": "person"],
            "adminListUsers, no match": ["query": "nobody"], "adminListUsers, empty group": ["group": "nobody"],
            "adminListUsers, half of all": ["group": "members"], "adminListUsers, 1 in 100": ["group": "staff"],
            "adminListUsers, 1 in 1,000": ["group": "board"], "adminListUsers, bunched names": ["group": "nines"],
            "adminListUsers by both": ["query": "person123", "group": "staff"],
            "adminListUsers by both, no match": ["query": "person1", "group": "nines"],
            "adminListUsers, nameless": ["after": nameless],
            "adminListUsers, nameless members": ["group": "nines", "after": nameless],
        ]
        // A search's last pages pass over the display names of accounts that its first pages listed.
        let matches = try meter.count("user WHERE display_name LIKE 'person123%'")
        let whole = try meter.measure("a search, all pages", needing: .passedOver(matches)) {
            var (count, cursor): (Int, String?) = (0, nil)
            repeat {
                let page = try admin.succeed("adminListUsers", ["query": "person123", "after": cursor])
                count += page["users"]?.array?.count ?? 0
                cursor = page["next"]?.string
            } while cursor != nil
            return count
        }
        let pages = try calls.map { name, arguments in
            // The answer names each person's groups too.
            let users = try admin.succeed("adminListUsers", arguments)["users"]?.array ?? []
            let memberships = users.compactMap { $0["groups"]?.array?.count }.reduce(0, +)
            return try meter.measure(name, arguments, as: admin, needing: .counted(memberships))
        }
        return whole && !pages.contains(false)
    }

    private func counts() throws -> Bool {
        func total(_ operation: String, _ list: String, _ members: [String]) throws -> Int {
            let items = try admin.succeed(operation)[list]?.array ?? []
            return items.flatMap { item in members.compactMap { item[$0]?.integer } }.reduce(0, +)
        }
        let counted = [
            ("adminListGroups", try total("adminListGroups", "groups", ["members"])),
            ("adminCountEvents", try total("adminCountEvents", "days", ["signIns", "refusals"])),
        ]
        return try counted.map { try meter.measure($0, [:], as: admin, needing: .counted($1)) }.allSatisfy(\.self)
    }

    private func events() throws -> Bool {
        // The last page of a follower also reads the recent events. `followers` measures that with a known number.
        let settled = "UTC_TIMESTAMP(3) - INTERVAL 6 MINUTE"
        try meter.stack.sql("UPDATE event SET at = \(settled) WHERE at > \(settled)")
        try meter.stack.sql("UPDATE event SET actor_kind = 'key', actor_id = '\(Self.actor)' WHERE id % 97 = 3")
        let filters: KeyValuePairs<String, JSON> = [
            "all": [:], "account": ["userId": ordinary], "veteran": ["userId": veteran],
            "common action": ["action": "sign_in"], "rare action": ["action": "add_passkey"],
            "refused": ["refused": true], "not refused": ["refused": false],
            "refused action": ["action": "confirm", "refused": true],
            "account's refusals": ["userId": ordinary, "refused": true],
            "veteran's refusals": ["userId": veteran, "refused": true],
            "veteran's rare action": ["userId": veteran, "action": "add_passkey"], "actor": ["actorId": Self.actor],
            "actor's rare action": ["actorId": Self.actor, "action": "add_passkey"],
            "actor and veteran": ["actorId": Self.actor, "userId": veteran],
        ]
        let backendFilters: KeyValuePairs<String, JSON> = [
            "backend": [:], "backend's action": ["action": "delete_account"], "backend's refusals": ["refused": true],
            "backend's actor": ["actorId": Self.actor],
        ]
        let middle = String(try meter.count("event") / 2)
        let places: KeyValuePairs<String, JSON> = [
            "newest": ["order": "newest"], "deep": ["order": "newest", "after": middle], "onward": ["after": middle],
        ]
        let results = try [(filters, admin), (backendFilters, backend)].flatMap { filters, caller in
            try filters.flatMap { name, filter in
                try places.map { place, paging in
                    let arguments = JSON.object((filter.members ?? []) + (paging.members ?? []))
                    return try meter.measure("adminListEvents \(name), \(place)", arguments, as: caller)
                }
            }
        }
        return !results.contains(false)
    }

    /// A follower reads each recent event to see which ids are missing, but only once however many pages it takes.
    private func followers() throws -> Bool {
        let start = try meter.stack.value("SELECT MAX(id) FROM event")
        try meter.stack.sql(
            """
            INSERT INTO event (at, action, anonymous, of_managed_account)
            SELECT UTC_TIMESTAMP(3), IF(seq % 20 = 0, 'sign_out', 'sign_in'), FALSE, FALSE
            FROM seq_1_to_\(Self.recentEvents)
            """)
        var cursor = start
        func follow() throws -> Int {
            var (count, hasMore) = (0, true)
            while hasMore {
                let page = try admin.succeed("adminListEvents", ["action": "sign_out", "after": cursor])
                count += page["events"]?.array?.count ?? 0
                cursor = page["next"]?.string
                hasMore = page["more"] == true.json
            }
            return count
        }
        return [
            try meter.measure("adminListEvents recent, one page", ["after": start], as: admin),
            try meter.measure("a filtered follower, all pages", needing: .passedOver(Self.recentEvents), follow),
            try meter.measure("the same follower again", follow),
        ].allSatisfy(\.self)
    }
}

import Foundation
import Harness
import LatchkeyWire

/// Times the administrators' lists, with each filter and deep into each list.
struct ListTimes {
    private static let boundMilliseconds: Int = 1000
    private static let pageSize: Int = 50

    private let stack: Stack
    private let veteran: String
    private let admin: App
    private let backend: App

    init(stack: Stack, veteran: String) throws {
        (self.stack, self.veteran, admin, backend) = (stack, veteran, App(stack, .token), App(stack, .token))
        admin.token = try stack.latchkey("keys", "add", "admin", "--role", "admin").checked().trimmed
        backend.token = try stack.latchkey("keys", "add", "backend", "--role", "backend").checked().trimmed
    }

    /// Returns whether every answer came within the bound.
    func run() throws -> Bool {
        say("slowest ms\tanswers\titems\tlist")
        let others = try ["adminListGroups", "adminListInvitations", "adminCountEvents"].map {
            try measure($0, [:], as: admin)
        }
        let slowest = try (accounts() + events() + access() + others).max() ?? 0
        say("The slowest answer took \(slowest) ms, and the bound is \(Self.boundMilliseconds).")
        return slowest < Self.boundMilliseconds
    }

    private func accounts() throws -> [Int] {
        // These cursors stand before the first account with no username, and the first match by display name.
        let (nameless, byDisplayName) = ("1..", "2..")
        let groups: [JSON] = ["nobody", "board", "staff", "nines", "members"].flatMap { group -> [JSON] in
            [["group": group], ["group": group, "query": "person1"], ["group": group, "after": nameless]]
        }
        let searches: [JSON] = ["person", "person1234", "mail", "nobody"].map { ["query": $0] }
        let deep: [JSON] = [
            ["after": nameless], ["query": "person", "after": byDisplayName], ["query": "nobody", "group": "members"],
        ]
        let states: [JSON] = ["disabled", "one_passkey", "dormant"].flatMap { state -> [JSON] in
            [["state": state], ["state": state, "group": "members"], ["state": state, "query": "nobody"]]
        }
        let words: [JSON] = [["query": "erson"], ["query": "person1 person12"]]
        let filters: [[JSON]] = [[[:]], groups, searches, deep, states, words]
        return try filters.joined().map { try measure("adminListUsers", $0, as: admin) }
    }

    /// Registers an app for each size of group, and lists its people and its events.
    private func access() throws -> [Int] {
        let ordinary = try stack.value("SELECT id FROM user WHERE username = 'ada'")
        let apps = ["everyone": ["*"], "half": ["members", "staff"], "few": ["board"]]
        return try apps.sorted { $0.key < $1.key }.flatMap { name, groups -> [Int] in
            try admin.succeed("adminAddApp", ["name": name, "groups": groups, "gate": "https://\(name).test"])
            return [
                try measure("adminReadApp", ["clientId": name], as: admin),
                try measure("adminListAccess", ["clientId": name], as: admin),
                try measure("adminListAccess", ["clientId": name, "csv": true, "limit": 500], as: admin),
                try measure("adminListAccess", ["userId": ordinary], as: admin),
                try measure("adminListEvents", ["app": name, "order": "newest"], as: admin),
            ]
        }
    }

    private func events() throws -> [Int] {
        let ordinary = try stack.value("SELECT id FROM user WHERE username = 'ada'")
        let kinds: [JSON] = [
            [:], ["action": "sign_in"], ["action": "add_passkey"], ["action": "delete_account"], ["refused": true],
            ["refused": false], ["action": "confirm", "refused": true],
        ]
        let people: [JSON] = [
            ["userId": ordinary], ["userId": veteran], ["userId": LargeDatabase.deleted],
            ["actorId": LargeDatabase.actor],
        ]
        let narrowed = people.flatMap { [$0, $0 + ["refused": true], $0 + ["action": "add_passkey"]] }
        let middle = try stack.value("SELECT MAX(id) DIV 2 FROM event")
        let places: [JSON] = [["order": "newest"], ["after": middle]]
        let days: [JSON] = [3.0, 80].map { age in
            let start = Date() - age * 86_400
            return ["since": start, "until": start + 86_400, "action": "sign_in"]
        }
        return try [(admin, kinds + narrowed + days), (backend, kinds)].flatMap { caller, filters in
            try filters.flatMap { filter in try places.map { try measure("adminListEvents", filter + $0, as: caller) } }
        }
    }

    /// Asks until it has a page's worth or the list ends, since an answer may be short. Returns the slowest answer's time.
    private func measure(_ operation: String, _ arguments: JSON, as caller: App) throws -> Int {
        var (request, answer, items, times): (JSON, JSON, Int, [Int]) = (arguments, [:], 0, [])
        repeat {
            times.append(try milliseconds { answer = try caller.succeed(operation, request) })
            let list = answer.members?.first?.value
            items += list?.array?.count ?? list?.string?.utf8.count { $0 == 10 } ?? 0
            request["after"] = answer["next"]
        } while items < Self.pageSize && answer["next"] != nil && answer["more"] != false.json
        let slowest = times.max() ?? 0
        say(
            "\(slowest)\t\(times.count)\t\(items)\t\(operation) \(arguments.text)\(caller === backend ? " by a backend" : "")"
        )
        return slowest
    }
}

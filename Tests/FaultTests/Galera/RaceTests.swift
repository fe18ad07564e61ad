import Foundation
import Harness
import LatchkeyWire
import SoftwareAuthenticator
import Testing

extension GaleraTests {
    /// Galera takes no locks across nodes, so each race is run many times.
    struct Races {
        private static let rounds: Int = 25

        private let sites: [Stack]
        private var app: App { App(sites[0], .token) }

        init() throws {
            let (first, second) = try #require(Galera.current).sites()
            sites = [first, second]
        }

        private func client(_ site: Int, token: String? = nil) -> App {
            let app = App(sites[site % 2], .token)
            app.token = token
            return app
        }

        /// Sends the bodies at once, to each site in turn, and expects one of the `outcomes`, as sorted statuses.
        private func race(
            _ operation: String, _ bodies: [JSON], token: String? = nil, expecting outcomes: [Int]...,
            sourceLocation: SourceLocation = #_sourceLocation
        ) throws {
            let answers = try simultaneously(bodies.count) { try client($0, token: token).call(operation, bodies[$0]) }
            let errors = sites.flatMap { $0.poolLog.split(separator: "\n") }.filter { $0.contains(#""error""#) }
            #expect(
                outcomes.contains(answers.map(\.status).sorted()), "\(answers.map(\.verdict)) \(errors.suffix(2))",
                sourceLocation: sourceLocation)
        }

        private func count(_ rows: String) throws -> Int? {
            try sites[0].value("SET wsrep_sync_wait = 1; SELECT COUNT(*) FROM \(rows)").flatMap { Int($0) }
        }

        @Test func aCeremonyBegunOnOneFinishesOnTheOtherAndOnlyOnce() throws {
            for round in 0..<Self.rounds {
                let (passkey, registration) = try client(round).draft("createUser", ["username": "u\(round)"])
                try client(round + 1).succeed("createUser", registration.signed().json)
                for name in [nil, "u\(round)"] {
                    let body = try client(round).assertion(by: passkey, username: name)
                    #expect(try client(round + 1).call("login", body).status == 200)
                    #expect(try client(round).call("login", body).status == 401)
                }
            }
        }

        @Test func aFinishRacedAcrossNodesSucceedsOnce() throws {
            for round in 0..<Self.rounds {
                let (passkey, registration) = try app.draft("createUser", ["username": "u\(round)"])
                try race(
                    "createUser", Array(repeating: registration.signed().json, count: 2), expecting: [200, 400],
                    [200, 409])
                for name in [nil, "u\(round)"] {
                    let body = try app.assertion(by: passkey, username: name)
                    try race("login", Array(repeating: body, count: 4), expecting: [200, 401, 401, 401])
                }
            }
            #expect(try count("usersession") == Self.rounds * 3)
        }

        @Test func aSignInRacedWithTheRemovalOfItsPasskeyLeavesNoSession() throws {
            for round in 0..<Self.rounds {
                let owner = client(round)
                try owner.signUp()
                let doomed = try owner.register("addPasskey")
                let thieves = (0..<3).map { _ in client(round + 1) }
                let bodies = try thieves.map { try $0.assertion(by: doomed) }
                let statuses = try simultaneously(4) { index in
                    guard index < 3 else { return try owner.call("deletePasskey", ["id": doomed.base64URLID]).status }
                    return try thieves[index].call("login", bodies[index]).status
                }
                #expect(statuses[3] == 200 && Set(statuses).isSubset(of: [200, 401, 404]))
                for thief in thieves {
                    for site in 0..<2 { #expect(try client(site, token: thief.token).userID() == nil) }
                }
            }
            #expect(try count("usersession") == Self.rounds)
        }

        @Test func twoDeletionsCannotRemoveTheLastPasskey() throws {
            for _ in 0..<Self.rounds {
                let owner = app
                let passkeys = [try owner.signUp(), try owner.register("addPasskey")]
                let bodies: [JSON] = passkeys.map { ["id": $0.base64URLID] }
                try race("deletePasskey", bodies, token: owner.token, expecting: [200, 409])
            }
            #expect(try count("usercredential") == Self.rounds)
        }

        @Test func aGrantIsSpentOnce() throws {
            let owner = app
            try owner.signUp()
            for _ in 0..<Self.rounds {
                let url = try #require(try owner.succeed("createLink")["url"]?.string)
                let grant: JSON = ["grant": String(url.split(separator: "=")[1])]
                let bodies = try (0..<2).map { try client($0).draft("addPasskey", grant).registration.signed().json }
                try race("addPasskey", bodies, expecting: [200, 400])
            }
            // An invitation has no account whose row could settle the race.
            for _ in 0..<10 {
                let url = try sites[0].latchkey("invite").checked().trimmed
                let grant: JSON = ["grant": String(url.split(separator: "=")[1])]
                let bodies = try (0..<2).map { try client($0).draft("createUser", grant).registration.signed().json }
                try race("createUser", bodies, expecting: [200, 400])
            }
            #expect(try count("usercredential") == 1 + Self.rounds + 10)
        }

        @Test func aTicketIsRedeemedOnceAndAnExternalIdMakesOneAccount() throws {
            let backend = try sites[0].backend()
            let passkey = try backend.enroll("first")
            for round in 0..<Self.rounds {
                let bodies = Array(repeating: try client(round).ticket(by: passkey), count: 4)
                try race("redeem", bodies, token: backend.token, expecting: [200, 400, 400, 400])
                let enrollments: [JSON] = Array(
                    repeating: ["externalId": "\(round)", "username": "u\(round)"], count: 2)
                try race("enroll", enrollments, token: backend.token, expecting: [200, 200])
            }
            #expect(try count("event WHERE action = 'redeem_ticket' AND refusal IS NULL") == Self.rounds)
            #expect(try count("user") == 1 + Self.rounds)
        }

        @Test func aNameGoesToOneSignUp() throws {
            for round in 0..<Self.rounds {
                let bodies = try ["Name\(round)", "name\(round)"].map {
                    try app.draft("createUser", ["username": $0]).registration.signed().json
                }
                try race("createUser", bodies, expecting: [200, 409])
            }
            #expect(try count("user") == Self.rounds)
        }

        @Test func revocationHoldsAtOnceOnTheOtherNode() throws {
            for round in 0..<Self.rounds {
                let here = client(round)
                try here.signUp()
                let there = client(round + 1, token: here.token)
                #expect(try there.userID() != nil)
                try here.succeed("logout")
                #expect(try there.userID() == nil)
            }
        }
    }
}

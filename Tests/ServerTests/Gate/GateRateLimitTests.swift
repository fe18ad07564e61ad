import Foundation
import Harness
import LatchkeyWire
import Settings
import SoftwareAuthenticator
import Testing

/// An office behind one address. Its people's accounts are made from another, which is exempt.
struct GateRateLimitTests {
    private static let isLongRun: Bool = ProcessInfo.processInfo.environment["TEST_LONG"] != nil

    private static func office(_ site: Stack) -> HTTPClient {
        HTTPClient(port: site.port, from: "127.0.0.2", keeping: site)
    }

    /// Every request of a first visit to a gated page, and gives the status of each.
    private static func visit(_ site: Stack, with passkey: Passkey) throws -> [Int] {
        let browser = office(site)
        var answers = [try browser.get("/"), try browser.get("/latchkey/latchkey.js")]
        for link in answers[0].text.split(separator: "\"") where link.hasPrefix("latchkey/") {
            answers.append(try browser.get("/" + link))
        }
        func call(_ operation: String, _ body: JSON = [:]) throws -> JSON {
            let answer = try browser.post("/?operation=" + operation, json: body, headers: ["Origin": site.origin])
            answers.append(answer)
            return answer.json
        }
        _ = try call("readUser")
        // Autofill begins one ceremony, and the button another.
        _ = try call("login")
        let options = App.Options(json: try call("login")["publicKey"] ?? .null)
        _ = try call("login", passkey.assertion(challenge: options.challenge).signed().json)
        _ = try call("readUser")
        _ = try call("checkReturn", ["url": "/private/page.html"])
        return try (answers + [browser.get("/private/page.html")]).map(\.status)
    }

    /// Visitors arrive evenly over `seconds`, twenty at most at a time, at the default rate limit.
    private func expectAllGetIn(_ count: Int, over seconds: Double) throws {
        let site = try Stack(
            [.rateLimit: "", .rateLimitExempt: "127.0.0.1"], locations: Gated.location("/private/", group: "*"))
        try site.folder.write("www/private/page.html", "secret")
        let passkeys = try (0..<count).map { _ in try App(site).signUp() }
        let start = Date()
        let visits = try simultaneously(20) { lane in
            try stride(from: lane, to: count, by: 20).map { index in
                Thread.sleep(until: start + seconds * Double(index) / Double(count))
                return try Self.visit(site, with: passkeys[index])
            }
        }.joined()
        #expect(visits.count { $0.last == 200 && !$0.contains(429) } == count)

        let flood = try simultaneously(20) { _ in
            try (0..<500).contains { _ in try Self.office(site).post("/?operation=login", json: [:]).status == 429 }
        }
        #expect(flood.contains(true))
    }

    @Test func letsSixtyPeopleInAtOnceAndStillLimitsAFlood() throws {
        try expectAllGetIn(60, over: 0)
    }

    @Test(.enabled(if: isLongRun, "scripts/test gate runs this")) func letsFiveHundredPeopleInWithinAMinute() throws {
        try expectAllGetIn(500, over: 45)
    }

    @Test func givesTheHigherLimitOnlyToLightRequests() throws {
        let site = try Stack([
            .rateLimit: "1", .trustedProxies: "127.0.0.1", .rateLimitExempt: "10.0.0.0/8, 2001:db8::/32",
        ])
        var addresses = (1...).lazy.map { "192.0.2.\($0)" }.makeIterator()
        func isLimited(_ request: String, times: Int = 60, from address: String? = nil) throws -> Bool {
            let (words, address) = (request.split(separator: " ").map(String.init), address ?? addresses.next() ?? "")
            return try (0..<times).contains { _ in
                try site.client().send(words[0], words[1], headers: ["X-Forwarded-For": address]).status == 429
            }
        }
        let light = [
            "GET /", "GET /account", "POST /latchkey/token", "GET /.well-known/webauthn", "POST /?operation=redeem",
            "POST /index.php?operation=adminListUsers&limit=5",
        ]
        for request in light { #expect(try !isLimited(request, times: 40), "\(request)") }
        let ceremonies = [
            "GET /?%6fperation=login", "POST /latchkey/../?operation=login", "GET /?x=/latchkey/&operation=createUser",
            "POST /register?operation=readUser", "POST /?x&operation=login&operation=readUser",
        ]
        for request in ceremonies { #expect(try isLimited(request), "\(request)") }
        #expect(try site.client().get("/?operation=readUser&operation=login").code == "malformed_query")
        #expect(
            try simultaneously(8) { _ in
                try (0..<500).contains { _ in
                    try site.client().get("/account", headers: ["X-Forwarded-For": "198.51.100.1"]).status == 429
                }
            }.contains(true))

        for exempt in ["10.1.2.3", "2001:db8::7"] {
            #expect(try !isLimited("POST /?operation=login", times: 40, from: exempt))
        }
        #expect(try isLimited("POST /?operation=login", from: "10.1.2.3, 198.51.100.2"))
        let forgeries = try (0..<60).map { _ in
            try Self.office(site).get("/?operation=login", headers: ["X-Forwarded-For": "10.1.2.3"]).status
        }
        #expect(forgeries.contains(429))
    }
}

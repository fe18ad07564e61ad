import Foundation
import Harness
import LatchkeyWire
import Settings
import Testing

/// Runs the stories of `Tests/Support/KotlinStories`, which make their own assertions, against real servers.
@Suite(.slowClientCheck, .serialized)
struct KotlinTests {
    @discardableResult
    private func run(_ story: String..., against stack: Stack) throws -> String {
        let program = Programs.checkout + "/.build/kotlin/stories"
        return try Programs.run([program, stack.origin + stack.settings.basePath, stack.origin] + story).checked()
    }

    @Test func runsAnAccountFromStartToEnd() throws {
        let stack = try Stack([.basePath: "/auth/"])
        try run("account", against: stack)
        #expect(try stack.count("event WHERE action = 'delete_account'") == 1)
    }

    @Test func confirmsAStaleSession() throws {
        try run("stale-session", against: Stack([.freshSeconds: "5"]))
    }

    @Test func aRestoreKeyNeedsVerificationToBeOptional() throws {
        let stack = try Stack()
        try run("refused-restore-key", against: stack)
        try stack.restartPool([.userVerification: "preferred"])
        try run("restore-key", against: stack)
    }

    @Test func enrollsAndGetsATicket() throws {
        let stack = try Stack()
        let backend = try TestSite("shop", on: stack).backend
        let grant = try #require(backend.grant(for: "42")["grant"]?.string)
        let ticket = try run("backend", grant, against: stack).trimmed
        let redeemed = try backend.succeed("redeem", ["ticket": ticket, "context": "pay 5 € + tip"])
        #expect(redeemed["externalId"]?.string == "42")
    }

    @Test func tellsOutagesApart() throws {
        let stack = try Stack(locations: "location /moved/ { return 307 /?$args; }")
        stack.stopPool()
        try run("outage", against: stack)
        try run("silent-server", against: stack)
    }
}

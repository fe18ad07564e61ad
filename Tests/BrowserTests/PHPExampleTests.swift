import Browser
import Foundation
import Harness
import LatchkeyWire
import Posix
import Testing

extension InChromium {
    /// The example, started by its own command: Chromium, nginx, PHP-FPM, the PHP client, the pool and MariaDB.
    struct PHPExampleTests {
        private static let example: String = Programs.checkout + "/docs/examples/php-site"

        @Test func addingPasskeysTakesAtMost25Lines() throws {
            let diff = try Programs.run(["diff", "-rN", Self.example + "/before", Self.example + "/after"])
            let added = diff.output.split(separator: "\n").filter { $0.hasPrefix("> ") }.map { $0.dropFirst(2) }
            #expect((1...25).contains(added.count))
            #expect(added.allSatisfy { $0.count <= 120 })
            let shared = try String(contentsOfFile: Self.example + "/site.php", encoding: .utf8)
            #expect(!shared.lowercased().contains("latchkey"))
        }

        @Test func aPasswordUserEnrollsSignsInAndPays() throws {
            let (folder, port) = (try TemporaryFolder(), try freePort())
            let run = try ChildProcess(
                [Self.example + "/run", "\(port)", folder.path + "/my data"],
                environment: Programs.environment(["PROGRAM": Programs.latchkey]), output: folder.path + "/log")
            defer { run.stop() }
            _ = waitUntil(seconds: 180) { folder.read("log").contains("Without:") || run.status != nil }
            try #require(run.status == nil, "\(folder.read("log"))")

            let address = "http://shop.localhost:\(port)/after/"
            let (alice, bob) = (
                try Customer(at: address, browser: Browser()), try Customer(at: address, browser: Browser())
            )
            try alice.browser.open("http://shop.localhost:\(port)/before/")
            try alice.signIn(withPasswordOf: "alice")
            try alice.open()
            try alice.press("Add a passkey", toSee: "Passkey added.")
            try alice.press("Sign out", toSee: "Sign in with a passkey")
            let anonymous = try alice.sessionID()
            try alice.press("Sign in with a passkey", toSee: "Hello, alice.")
            #expect(try alice.sessionID() != anonymous)
            try alice.browser.type("25", into: "Amount")
            try alice.press("Continue", toSee: "You are about to pay 25 EUR.")
            try alice.press("Pay with a passkey", toSee: "You have paid 25 EUR.")
            #expect(try alice.browser.cookies().map(\.key) == ["PHPSESSID"])
            #expect(try alice.browser.problems() == [])

            try bob.open()
            try bob.browser.run("localStorage.upgrades = true")
            try bob.signIn(withPasswordOf: "bob")
            try bob.browser.wait("the upgrade") { try bob.browser.run("return window.upgraded").bool == true }
            try bob.browser.run("localStorage.clear(); localStorage.autofills = true")
            try bob.browser.press("Sign out")
            try bob.browser.wait("autofill") { try bob.device.passkeys().first?["signCount"]?.integer ?? 0 > 1 }
            try bob.browser.wait(for: "Hello, bob.")
            try bob.browser.run("localStorage.clear()")

            try refusesPaymentsThatWereNotApproved(by: alice, beside: bob)
            try refusesSignInsThatWereNotEarned(by: alice, beside: bob)

            let ban = "(new PDO('sqlite:' . $argv[1]))->exec('UPDATE users SET banned = 1 WHERE id = 1');"
            try Programs.run(["php", "-r", ban, folder.path + "/my data/site/site.sqlite"]).checked()
            try alice.press("Sign in with a passkey", toSee: "You are banned.")
            let settings = folder.path + "/my data/latchkey/latchkey.env"
            try Programs.run([Programs.latchkey, "users", "--config", settings, "disable", "bob", "--app", "shop"])
                .checked()
            try bob.press("Sign in with a passkey", toSee: "This account has been disabled.")
            #expect(!folder.read("my data/site/php.log").contains("PHP "))
        }

        private func refusesPaymentsThatWereNotApproved(by alice: Customer, beside bob: Customer) throws {
            try alice.open("?amount=5")
            let context = try alice.context()
            #expect(try alice.post("passkey-pay", try bob.ticket(for: context)).hasPrefix("403 The passkey is not one"))
            let ticket = try alice.ticket(for: context)
            #expect(try alice.post("passkey-pay", ticket, to: "?amount=500").contains("another action"))
            #expect(try alice.post("passkey-sign-in", ticket).contains("another action"))
            #expect(try alice.post("passkey-pay", ticket).hasPrefix("200"))
            #expect(try alice.post("passkey-pay", ticket).contains("has been used"))
            try alice.open()
            try alice.browser.wait(for: "You have paid 30 EUR.")
        }

        private func refusesSignInsThatWereNotEarned(by alice: Customer, beside bob: Customer) throws {
            for customer in [alice, bob] { try customer.press("Sign out", toSee: "Sign in with a passkey") }
            let ticket = try bob.ticket(for: try bob.context())
            #expect(try alice.post("passkey-sign-in", ticket).contains("another browser"))
            #expect(try alice.post("enroll", "").hasPrefix("403"))
            #expect(try bob.post("passkey-sign-in", ticket).contains("Hello, bob."))
            try bob.open()
            try bob.press("Sign out", toSee: "Sign in with a passkey")
            #expect(try bob.post("passkey-sign-in", ticket).contains("has been used"))
        }
    }
}

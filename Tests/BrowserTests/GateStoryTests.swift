import Browser
import Harness
import LatchkeyWire
import Settings
import Testing

extension InChromium {
    struct GateStoryTests {
        private static let page: String = """
            <!doctype html><link rel="icon" href="data:,">
            <h1>Hello, <?= htmlspecialchars(rawurldecode($_SERVER['HTTP_LATCHKEY_USERNAME'])) ?></h1>
            """

        private let php: PHPServer
        private let site: Stack

        init() throws {
            php = try PHPServer()
            let gates = ["private": "", "vault": "set $latchkey_max_age 300;"].map { [php] folder, rule in
                """
                location ^~ /\(folder)/ {
                    set $latchkey_group *;
                    \(rule)
                    include /etc/nginx/fastcgi.conf;
                    include snippets/latchkey-gate.conf;
                    fastcgi_pass unix:\(php.socket);
                }
                """
            }
            let neverSatisfied = "location = /loop { return 302 {origin}/auth/#return={origin}/loop; }"
                .replacing("{origin}", with: "http://localhost:{port}")
            site = try Stack(
                [.rpName: "Latchkey", .basePath: "/auth/"],
                locations: (gates + [neverSatisfied]).joined(separator: "\n"))
            for folder in ["private", "vault"] { try site.folder.write("www/\(folder)/hello.php", Self.page) }
        }

        @Test func sendsAVisitorToSignInAndBackUntilTheSessionIsRevoked() throws {
            let phone = try Visitor(named: "alice", on: site, synced: true)
            let laptop = try Visitor(to: site, synced: true)
            try laptop.device.add(phone.device.passkeys())
            try laptop.device.setRecognizesUser(false)

            let target = site.origin + "/private/hello.php?a=1&b=%26+c"
            try laptop.browser.open(target)
            try laptop.browser.wait(for: "The page you asked for is private.")
            try laptop.inspect("gate")
            try laptop.device.setRecognizesUser(true)
            try laptop.browser.wait(for: "Hello, alice")
            #expect(try laptop.browser.url() == target)

            try phone.press("Manage account", toSee: "Revoke all others")
            try phone.inspect("two-sessions")
            try phone.browser.run(##"visible("#sessions .revoke")[0].click()"##)
            try phone.browser.wait(for: "That device has been signed out.")
            try laptop.changeDevice()
            try laptop.browser.reload()
            #expect(try laptop.browser.url().hasPrefix(laptop.address("#return=")))

            try phone.browser.open(target)
            #expect(try phone.browser.text() == "Hello, alice")
        }

        @Test func asksForAPasskeyAgainWhereTheGateWantsARecentCheck() throws {
            let visitor = try Visitor(to: site)
            let target = site.origin + "/vault/hello.php"
            try visitor.browser.open(target)
            try visitor.browser.type("alice", into: "Username")
            try visitor.press("Create account", toSee: "Hello, alice")

            try site.ageSessions()
            try visitor.device.setRecognizesUser(false)
            try visitor.browser.open(target)
            try visitor.browser.wait(for: "No passkey was used.")
            try visitor.inspect("gate-confirm")
            try visitor.device.setRecognizesUser(true)
            try visitor.press("Confirm with a passkey", toSee: "Hello, alice")
        }

        @Test func stopsARedirectLoop() throws {
            let visitor = try Visitor(named: "alice", on: site)
            try visitor.browser.open(site.origin + "/loop")
            try visitor.browser.wait(for: "That page keeps sending you back here.")
            try visitor.inspect("gate-loop")
        }
    }
}

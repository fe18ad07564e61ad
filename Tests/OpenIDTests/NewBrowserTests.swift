import Harness
import LatchkeyWire
import Posix
import SoftwareAuthenticator
import Testing

extension OpenID {
    struct NewBrowserTests {
        private let stack: Stack
        private let person: Person

        init() throws {
            stack = try #require(Provider.shared).stack
            person = try Person(on: stack)
        }

        /// Oldest first.
        private func marks() throws -> [Bool] {
            let events = try person.client.succeed("listActivity")["events"]?.array ?? []
            return events.filter { $0["action"]?.string == "sign_in" }.compactMap { $0["newBrowser"]?.bool }.reversed()
        }

        @Test func onlyABrowserThatHeldASessionOfTheAccountIsFamiliar() throws {
            try person.client.succeed("logout")
            let colleague = try Person(on: stack)
            try person.client.signIn(with: colleague.passkey)
            try person.client.signIn(with: person.passkey)
            let laptop = try person.elsewhere()
            try laptop.signIn(with: person.passkey)
            #expect(try marks() == [false, true, false])

            // A thief knows the passkey's id and can copy the user agent, but has only a mark of their own account.
            colleague.browser.cookies["latchkey_recent"] = person.browser.cookies["latchkey_recent"]
            try colleague.client.signIn(with: person.passkey)
            try App(stack, .token).signIn(with: person.passkey)
            #expect(try marks().suffix(2) == [true, true])
        }

        @Test func aRecoveryCodeIsMarkedAndNoFloodOfChangesBuriesAMark() throws {
            let code = try person.client.succeed("createRecoveryCodes")["codes"]?.array?.first
            _ = try person.elsewhere()
            let intruder = App(stack, .browser)
            try intruder.register("addPasskey", ["grant": code])
            for index in 0..<20 { try intruder.succeed("updateUser", ["credo": "\(index)"]) }
            let events = try intruder.succeed("listActivity")["events"]?.array ?? []
            let marked = events.filter { $0["newBrowser"]?.bool == true }.map { $0["action"]?.string }
            #expect(events.count == 22 && marked == ["add_passkey", "sign_in"])
        }

        @Test func aPersonSeesTheirOwnActivityAndNothingOfWhoAdministered() throws {
            _ = try Person(on: stack).elsewhere()
            try App(stack).signIn(with: person.passkey) { $0.client.origin = "https://other.example.test" }
            let admin = App(stack, .token)
            admin.token = try stack.json("keys", "add", person.name, "--role=admin")["key"]?.string
            try admin.succeed("adminUpdateUser", ["userId": person.id, "email": person.email])
            let events = try person.client.succeed("listActivity")["events"]?.array ?? []
            #expect(events.map { $0["action"]?.string } == ["change_email", "sign_up"])
            #expect(events.map { $0["byOwner"]?.bool } == [false, true])
            #expect(events.map { $0["address"]?.string } == [nil, "127.0.0.1"])
        }

        @Test func theManualsReceiverRaisesAnAlarmAndRefusesAForgery() throws {
            let (port, folder) = (try freePort(), try TemporaryFolder())
            let added = try stack.json("webhooks", "add", "http://127.0.0.1:\(port)/", "--action", "sign_in")
            let id = added["id"]?.string ?? ""
            defer { _ = try? stack.json("webhooks", "remove", id) }
            let receiver = try ChildProcess(
                ["/usr/bin/python3", Programs.checkout + "/docs/examples/webhook/receiver.py"],
                environment: ["PORT": "\(port)", "WEBHOOK_SECRET": added["secret"]?.string ?? ""],
                output: folder.path + "/log")
            defer { receiver.kill() }
            try #require(try waitUntil(seconds: 60) { try stack.latchkey("webhooks", "test", id).status == 0 })

            try person.client.signIn(with: person.passkey)
            _ = try person.elsewhere()
            let forged: JSON = ["data": ["newBrowser": true, "username": "forged", "address": ""] as JSON]
            let headers = ["webhook-id": "a", "webhook-timestamp": "1", "webhook-signature": "v1,é"]
            #expect(try HTTPClient(port: port).post("/", json: forged, headers: headers).status == 401)
            try stack.awaitDeliveries(to: id)
            let alarms = folder.read("log").split(separator: "\n").filter { $0.hasPrefix("ALARM") }
            #expect(alarms == ["ALARM: '\(person.name)' signed in with a new browser, from 127.0.0.1"])
        }
    }
}

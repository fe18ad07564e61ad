import Deliveries
import Harness
import LatchkeyCrypto
import LatchkeyWire
import Testing

extension OpenID {
    struct WebhookTests {
        private let stack: Stack
        private let inbox: Inbox

        init() throws {
            stack = try #require(Provider.shared).stack
            inbox = try Inbox()
        }

        /// Runs `body` with a webhook, and waits for what it is sent.
        private func withWebhook(for actions: String, _ body: () throws -> Void) throws -> String {
            let added = try stack.json("webhooks", "add", inbox.url, "--action", actions)
            let id = added["id"]?.string ?? ""
            defer { _ = try? stack.json("webhooks", "remove", id) }
            try body()
            try stack.awaitDeliveries(to: id)
            return added["secret"]?.string ?? ""
        }

        @Test func theChosenEventsArriveSignedAsStandardWebhooks() throws {
            let person = try Person(on: stack)
            let secret = try withWebhook(for: "disable_account") {
                _ = try person.elsewhere()
                try stack.json("users", "disable", person.name)
                #expect(try stack.count("webhook WHERE LENGTH(encrypted_key) = 60") == 1)
            }
            let post = try #require(inbox.posts.first)
            let events = try stack.latchkey("events", "--json", person.name, "--action=disable_account")
                .checked()
            #expect(inbox.posts.count == 1 && post.headers["content-type"] == "application/json")
            #expect(
                post.json["type"]?.string == "disable_account" && post.json["timestamp"] == post.json["data"]?["at"])
            #expect(events.contains(try #require(post.json["data"]).text))

            let key = try #require(Base64.decode(String(secret.trimmingPrefix("whsec_"))))
            let signed = Array("\(post.headers["webhook-id"] ?? "").\(post.headers["webhook-timestamp"] ?? "").".utf8)
            #expect(post.headers["webhook-signature"] == "v1," + Base64.standard(HMACKey(key).tag(signed + post.body)))
            #expect(!stack.poolLog.contains(secret.suffix(20)))
        }

        @Test func eachOfManySimultaneousEventsArrivesOnce() throws {
            let people = try (0..<8).map { _ in try Person(on: stack) }
            _ = try withWebhook(for: "sign_in,sign_up") {
                _ = try simultaneously(people.count) { index in try (0..<3).map { _ in try people[index].elsewhere() } }
                _ = try simultaneously(6) { [stack] _ in try Person(on: stack) }
            }
            let ids = inbox.posts.compactMap { $0.json["data"]?["id"]?.integer }
            #expect(ids.count == 30 && Set(ids).count == ids.count)
        }

        @Test func aDeletionNamesTheAccountByItsIDAlone() throws {
            let person = try Person(on: stack)
            _ = try withWebhook(for: "delete_account") { try person.client.succeed("deleteUser") }
            let event = try #require(inbox.posts.first?.json["data"])
            #expect(event["userId"]?.string == person.id && !event.text.contains(person.name))
        }

        @Test func theCommandTestsAReceiverAndSaysWhatIsWrong() throws {
            let id = try stack.json("webhooks", "add", inbox.url, "--action=enroll")["id"]?.string ?? ""
            #expect(try stack.json("webhooks", "test", id)["accepted"]?.bool == true)
            #expect(inbox.posts.map { $0.json["type"]?.string } == ["test"])
            inbox.answer(.status(404))
            let refused = try stack.latchkey("webhooks", "test", id)
            #expect(refused.status == 1 && refused.errors.contains("It answered 404."))
            #expect(try !stack.latchkey("webhooks", "list").checked().contains("whsec_"))
            try stack.json("webhooks", "remove", id)

            let mistakes = [
                ["add", inbox.url, "--action=signin"]: "Did you mean sign_in?", ["add", "example.test/x"]: "https://",
                ["add", "http://hooks.example.test/"]: "--allow-plain-http", ["test", id]: "No webhook",
                ["add", "https://user:pass@example.test/"]: "no user name", ["remove"]: "Write webhooks",
            ]
            for (words, advice) in mistakes {
                let outcome = try Programs.run(
                    [Programs.latchkey, "webhooks", "--config", stack.configuration] + words)
                #expect(outcome.status != 0 && outcome.errors.contains(advice), "\(words): \(outcome.errors)")
            }
            #expect(try stack.count("webhook") == 0)
        }

        @Test func plainHTTPIsForPrivateNetworks() {
            let sixteen = { (first: UInt8, last: UInt8) in [first] + [UInt8](repeating: 0, count: 14) + [last] }
            let inside: [[UInt8]] = [
                [10, 1, 2, 3], [172, 31, 0, 1], [192, 168, 0, 1], [100, 64, 0, 1], [127, 0, 0, 2], sixteen(0, 1),
                sixteen(0xfd, 7),
            ]
            let outside: [[UInt8]] = [
                [172, 32, 0, 1], [192, 0, 2, 1], [100, 128, 0, 1], [169, 254, 0, 1], sixteen(0x20, 1), sixteen(0xfe, 1),
            ]
            #expect(inside.allSatisfy(PrivateNetwork.contains) && !outside.contains(where: PrivateNetwork.contains))
        }
    }
}

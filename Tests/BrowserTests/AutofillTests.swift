import Browser
import Foundation
import Harness
import LatchkeyWire
import Settings
import Testing

extension InChromium {
    struct AutofillTests {
        /// Records each autofill request in `offers`.
        private static let recorder: String = """
            window.offers = [];
            const get = navigator.credentials.get.bind(navigator.credentials);
            navigator.credentials.get = (request) => {
              if (request.mediation === "conditional") offers.push(request);
              return get(request);
            };
            """

        private let visitor: Visitor

        init() throws {
            visitor = try Visitor(named: "alice", on: Stack())
            try visitor.signOut()
            try visitor.browser.inject(Self.recorder)
        }

        @Test func signsInButNeverUndoesASignOut() throws {
            try visitor.browser.reload()
            try visitor.browser.wait(for: "Signed in as alice")
            try visitor.signOut()
            Thread.sleep(forTimeInterval: 1.5)
            #expect(try visitor.browser.run("return offers.length").integer == 1)

            try visitor.browser.type("", into: "Username")
            try visitor.browser.wait(for: "Signed in as alice")

            try visitor.signOut()
            try visitor.createAccount("bob")
            #expect(try visitor.device.passkeys().count == 2)
        }

        @Test func givesWayToTheButtons() throws {
            try leaveAnOfferPending()
            try visitor.press("Sign in", toSee: "Signed in as alice")
            #expect(try visitor.browser.run("return offers[0].signal.aborted").bool == true)

            try visitor.signOut()
            try leaveAnOfferPending()
            try visitor.createAccount("bob")
        }

        @Test func renewsItsChallengeBeforeItExpires() throws {
            try visitor.site.restartPool([.challengeSeconds: "5"])
            try leaveAnOfferPending()
            try visitor.browser.wait(for: "Signed in as alice")
            let challenges =
                "return new Set(offers.map((offer) => `${new Uint8Array(offer.publicKey.challenge)}`)).size"
            #expect(try visitor.browser.run(challenges).integer ?? 0 >= 2)
        }

        @Test func triesAgainAfterARefusalWithoutSpinning() throws {
            try visitor.site.sql("UPDATE user SET disabled = TRUE")
            try visitor.browser.reload()
            try visitor.browser.wait(for: "This account has been disabled.")
            try visitor.inspect("disabled")
            try visitor.site.sql("UPDATE user SET disabled = FALSE")
            try visitor.browser.wait(for: "Signed in as alice")
            #expect((2...6).contains(try visitor.browser.run("return offers.length").integer ?? 0))
        }

        /// Opens the page with a request that waits, as it would for a person. Later ones are answered.
        private func leaveAnOfferPending() throws {
            try visitor.device.setAnswering(false)
            try visitor.browser.reload()
            try visitor.browser.wait("an offer") { try visitor.browser.run("return offers.length").integer == 1 }
            // The request takes a moment to travel from the page to the authenticator.
            Thread.sleep(forTimeInterval: 1)
            try visitor.device.setAnswering(true)
        }
    }
}

import Foundation
import Harness
import LatchkeyClient
import LatchkeyTesting
import LatchkeyWire
import Testing

/// An app whose own backend has the users.
@MainActor
struct BackendTests {
    private let phone: Device
    private let backend: App
    private let user: String = UUID().uuidString

    init() throws {
        phone = try Device(Stack.shared())
        backend = try phone.stack.backend(named: "k" + user.prefix(8).lowercased())
    }

    private func grant(conditional: Bool = false) throws -> String {
        try #require(backend.grant(for: user, conditional: conditional)["grant"]?.string)
    }

    private func redeem(_ ticket: String, context: String) throws -> HTTPResponse {
        try backend.call("redeem", ["ticket": ticket, "context": context])
    }

    @Test func enrollsAndGetsATicketWithNoSession() async throws {
        let passkey = try await phone.latchkey.enroll(grant: grant())
        #expect(phone.passkeyIDs == [passkey.id])
        #expect(await failure { try await phone.latchkey.enroll(grant: grant()) } == .alreadyRegistered)

        let ticket = try await phone.latchkey.ticket(context: "pay 5 € + tip & 10%")
        #expect(try redeem(ticket, context: "pay 5 €").status == 400)
        #expect(try redeem(ticket, context: "pay 5 € + tip & 10%").json["externalId"]?.string == user)
        #expect(phone.latchkey.state == .signedOut && phone.tokens.load() == nil)
    }

    @Test func upgradesWithNoPromptAndReplacesNothing() async throws {
        let latchkey = phone.latchkey
        let refused = await failure { try await Device(phone.stack).latchkey.upgradeAutomatically(grant: grant()) }
        #expect(refused?.code == "user_not_present", "Only a conditional grant allows a passkey with no prompt.")

        let passkey = try #require(try await latchkey.upgradeAutomatically(grant: grant(conditional: true)))
        #expect(phone.prompts == 0)
        for canExclude in [true, false] {
            phone.passkeys.canExclude = canExclude
            #expect(try await latchkey.upgradeAutomatically(grant: grant(conditional: true)) == nil)
        }
        #expect(phone.passkeyIDs == [passkey.id])
        #expect(try redeem(await latchkey.ticket(context: "nonce"), context: "nonce").status == 200)
    }
}

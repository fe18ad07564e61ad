import Foundation
import Harness
import LatchkeyClient
import LatchkeyTesting
import LatchkeyWire
import Testing

#if canImport(FoundationNetworking)
    import FoundationNetworking
#endif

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

    @Test func servesASite() async throws {
        let site = try TestSite("shop" + user.prefix(8).lowercased(), on: phone.stack)
        let (device, url) = (
            SoftwarePasskeys(origin: site.origin), try #require(URL(string: phone.stack.origin + "/auth"))
        )
        let latchkey = Latchkey(url: url, passkeys: device, tokens: MemoryTokenStore())
        latchkey.app = site.name
        device.onPrompt = { throw NSError(domain: "WKErrorDomain", code: 8) }
        let early = await failure {
            try await latchkey.ticket(context: "nonce", preferImmediatelyAvailableCredentials: true)
        }
        #expect(early == .cancelled, "With no passkey, there is no prompt.")
        let grant = try #require(site.backend.grant(for: "17")["grant"]?.string)
        #expect(await failure { try await latchkey.enroll(grant: grant) } == .alreadyRegistered)

        device.onPrompt = {}
        try await latchkey.enroll(grant: grant)
        let tickets = [
            try await latchkey.ticket(context: "nonce", preferImmediatelyAvailableCredentials: true),
            try await latchkey.ticketWithAutofill(context: "nonce"),
        ]
        for ticket in tickets {
            #expect(try redeem(ticket, context: "nonce").code == "invalid_ticket")
            #expect(
                try site.backend.succeed("redeem", ["ticket": ticket, "context": "nonce"])["externalId"]?.string == "17"
            )
        }
    }

    @Test func authorizesARequestToTheAppsOwnAPI() async throws {
        let latchkey = phone.latchkey
        let request = URLRequest(url: try #require(URL(string: phone.stack.origin + "/auth/?operation=verify")))
        #expect(await failure { try latchkey.authorized(request) } == .signedOut)
        try await latchkey.enroll(grant: grant())
        #expect(try await latchkey.signIn().externalId == user)
        let token = try #require(try latchkey.token)
        #expect(try latchkey.authorized(request).value(forHTTPHeaderField: "Authorization") == "Bearer " + token)
        let plain = URLRequest(url: try #require(URL(string: "http://example.test/")))
        #expect(await failure { try latchkey.authorized(plain) } != nil)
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

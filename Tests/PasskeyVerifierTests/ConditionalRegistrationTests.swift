import LatchkeyWire
import PasskeyVerifier
import SoftwareAuthenticator
import Testing

struct ConditionalRegistrationTests {
    @Test func excusesPresenceAndVerificationAndNothingElse() throws {
        var site = Site()
        site.passkey.flags.subtract([.userPresent, .userVerified])
        func upgrade(spoil: (inout RegistrationDraft) -> Void = { _ in }) throws -> VerifiedRegistration {
            let response = try RegistrationResponse(json: site.registration.signed(after: spoil).json.bytes)
            return try site.party.verifyConditionalRegistration(
                response, challenge: site.challenge, policy: site.policy, at: Site.time)
        }
        func refusal(_ body: () throws -> VerifiedRegistration) -> Check? {
            #expect(throws: VerificationError.self, performing: body)?.check
        }

        #expect(try !upgrade().userVerified)
        #expect(refusal { try upgrade { $0.client.origin = "https://example.test" } } == .originMismatch)
        #expect(refusal { try upgrade { $0.client.challenge = [1] } } == .challengeMismatch)
        #expect(refusal { try upgrade { $0.data.rpID = "example.test" } } == .rpIDMismatch)
        for policy in UserVerification.allCases {
            site.userVerification = policy
            #expect(refusal { try site.register() } == .userNotPresent)
        }
    }
}

import Foundation
import LatchkeyWire
import PasskeyVerifier
import SoftwareAuthenticator
import Testing

/// The conveniences that the library's users have and the server does not need.
struct LibraryTests {
    private let site = Site()

    private func encoded(_ value: some Encodable) throws -> String {
        let encoder = JSONEncoder()
        encoder.outputFormatting = .sortedKeys
        return String(decoding: try encoder.encode(value), as: UTF8.self)
    }

    @Test func registrationOptionsAreTheStandardJSON() throws {
        let options = site.party.registrationOptions(
            for: .init(handle: Data([0xfb, 0xff]), name: "zoë"),
            excluding: [KnownCredential(try CredentialID([1]), transports: ["usb"])], challenge: Challenge([2]),
            policy: AuthenticatorPolicy(algorithms: [.edDSA]))
        let expected = """
            {"attestation":"none","authenticatorSelection":{"requireResidentKey":true,"residentKey":"required",\
            "userVerification":"required"},"challenge":"Ag",\
            "excludeCredentials":[{"id":"AQ","transports":["usb"],"type":"public-key"}],\
            "pubKeyCredParams":[{"alg":-8,"type":"public-key"}],"rp":{"id":"example.org","name":"example.org"},\
            "timeout":300000,"user":{"displayName":"","id":"-_8","name":"zoë"}}
            """
        #expect(try encoded(options) == expected)
    }

    @Test(arguments: [
        AuthenticatorPolicy(requiresTrustedAttestation: true), AuthenticatorPolicy(allowedAAGUIDs: [Site.model]),
        AuthenticatorPolicy(deniedAAGUIDs: [Site.model]),
    ])
    func aPolicyThatJudgesModelsAsksForAttestation(_ policy: AuthenticatorPolicy) throws {
        let options = site.party.registrationOptions(for: .init(handle: [1], name: "a"), excluding: [], policy: policy)
        #expect(try encoded(options).contains(#""attestation":"direct""#))
    }

    @Test func authenticationOptionsAreTheStandardJSON() throws {
        let options = site.party.authenticationOptions(
            allowing: [KnownCredential(try CredentialID([1]))], challenge: Challenge([2]), userVerification: .preferred,
            timeout: .seconds(Int64.max))
        let expected = """
            {"allowCredentials":[{"id":"AQ","transports":[],"type":"public-key"}],"challenge":"Ag",\
            "rpId":"example.org","timeout":2147483647,"userVerification":"preferred"}
            """
        #expect(try encoded(options) == expected)
        #expect(
            site.party.authenticationOptions().challenge.bytes != site.party.authenticationOptions().challenge.bytes)
    }

    @Test func aRecordStoredAsJSONSignsIn() throws {
        let registration = try site.register(RegistrationResponse(json: Data(site.registration.signed().json.bytes)))
        let stored = try JSONEncoder().encode(CredentialRecord(registration, userHandle: Data([7, 7])))
        var record = try JSONDecoder().decode(CredentialRecord.self, from: stored)
        #expect(record.userHandles == [[7, 7]] && record.backupEligible == registration.backupEligible)

        let body = Data(site.assertion.signed { $0.data.signCount = 9 }.json.bytes)
        let response = try AuthenticationResponse(json: body)
        let challenge = try #require(Challenge(base64URL: site.challenge.base64URL))
        record.update(after: try site.party.verifyAuthentication(response, challenge: challenge, credential: record))
        #expect(record.signCount == 9)
    }

    @Test(arguments: ["id", "publicKey", "userHandles"])
    func aDamagedRecordIsRefused(_ member: String) throws {
        var json = try JSON(parsing: Array(JSONEncoder().encode(site.passkey.record())))
        json[member] = member == "userHandles" ? .array([.string("!")]) : .string("!")
        #expect(throws: (any Error).self) { try JSONDecoder().decode(CredentialRecord.self, from: Data(json.bytes)) }
    }

    @Test func valuesAreReadFromDataAndFromEitherBase64() throws {
        let key = try site.passkey.record().publicKey
        #expect(try CredentialPublicKey(base64URL: key.base64URL) == CredentialPublicKey(cose: Data(key.cose)))
        #expect(try CredentialID(base64URL: "+/8=") == CredentialID(Data([0xfb, 0xff])))
        #expect(Challenge(Data([0, 1, 2]).dropFirst()).bytes == [1, 2])
        #expect(Challenge(.init("a".utf8)).bytes == [0x61])
        #expect(Challenge(base64URL: "") == nil && Challenge(base64URL: "not base64") == nil)
    }

    @Test func errorsHaveReadableLocalizedDescriptions() {
        let refusal = expectRefusal(.originMismatch) { try site.signIn { $0.client.origin = "https://example.test" } }
        #expect(
            (refusal as (any Error)?)?.localizedDescription == "The response comes from an origin that is not allowed.")
        let unusable: (any Error)? = #expect(throws: TrustSourceError.self) { try TrustRoots(pem: "") }
        #expect(unusable?.localizedDescription == "The roots must be one or more undamaged PEM certificates.")
    }
}

import LatchkeyWire
import PasskeyVerifier
import SoftwareAuthenticator
import Testing

struct AndroidKeyTests {
    private func android(_ lists: @escaping Attester.Spoil<AndroidKeyDraft> = { _ in }) -> Attester {
        .androidKey(Site.authority, lists: lists)
    }

    private func android(description: DER?) -> Attester {
        .androidKey(Site.authority, certificate: { $0.extensions[OID.androidKeyDescription] = description })
    }

    @Test func readsBothAuthorizationLists() throws {
        try Site().register(android { ($0.softwareEnforced, $0.hardwareEnforced) = ($0.hardwareEnforced, []) })
    }

    @Test func checksTheSignatureKeyAndChallenge() {
        expectRefusal(.badAttestationSignature, of: android().attesting { $0.data.signCount = 1 })
        expectRefusal(.attestedKeyMismatch, of: android().attesting { $0.key = PrivateKey() })
        expectRefusal(
            .attestationNonceMismatch, of: android(description: AndroidKeyDraft().description(challenge: [1])))
        expectRefusal(.malformedStatement, of: android(description: nil))
        expectRefusal(.malformedStatement, of: android(description: .sequence([.small(3)])))
    }

    @Test func checksTheAuthorizations() {
        let (signing, generated) = (AndroidKeyDraft.forSigning, AndroidKeyDraft.generated)
        let (allApplications, imported) = (DER.explicit(600, .null), DER.explicit(702, .small(2)))
        expectRefusal(.androidKeyNotScoped, of: android { $0.softwareEnforced = [allApplications] })
        expectRefusal(.androidKeyNotScoped, of: android { $0.hardwareEnforced.append(allApplications) })
        expectRefusal(.androidKeyNotGenerated, of: android { $0.hardwareEnforced = [signing] })
        expectRefusal(.androidKeyNotGenerated, of: android { $0.hardwareEnforced = [signing, imported] })
        expectRefusal(.androidKeyNotGenerated, of: android { $0.softwareEnforced = [imported] })
        expectRefusal(.androidKeyNotForSigning, of: android { $0.hardwareEnforced = [generated] })
        expectRefusal(
            .androidKeyNotForSigning, of: android { $0.hardwareEnforced[0] = .explicit(1, .set([.small(3)])) })
    }
}

struct SafetyNetTests {
    private func safetyNet(age: Int = 0, _ payload: @escaping Attester.Spoil<JSON> = { _ in }) -> Attester {
        .safetyNet(Site.authority, atUnixTime: Site.unixTime - age, payload: payload)
    }

    private func safetyNet(message: @escaping Attester.Spoil<JWSDraft>) -> Attester {
        .safetyNet(Site.authority, atUnixTime: Site.unixTime, message: message)
    }

    @Test func checksTheMessage() throws {
        try Site().register(safetyNet(message: { $0.certificate.key = Site.rsaKey }))
        expectRefusal(.badAttestationSignature, of: safetyNet(message: { $0.forger = PrivateKey() }))
        expectRefusal(.malformedStatement, of: safetyNet().setting("ver", to: .text("")))
        expectRefusal(.malformedStatement, of: safetyNet().setting("response", to: .bytes(Array("a.b".utf8))))
        for header: [String: JSON] in [
            ["alg": .string("none")], ["alg": .string("RS1")], ["crit": .array([])], ["x5c": .null],
        ] {
            expectRefusal(.malformedStatement, of: safetyNet(message: { $0.header = header }))
        }
    }

    @Test(arguments: ["attest.android.com.test", "*.android.com", "android.com"])
    func refusesAnotherSigner(_ host: String) {
        expectRefusal(.certificateSubject, of: safetyNet(message: { $0.certificate.subject[OID.commonName] = host }))
    }

    @Test func checksThePayload() {
        expectRefusal(.attestationNonceMismatch, of: safetyNet().attesting { $0.data.signCount = 1 })
        expectRefusal(.attestationNonceMismatch, of: safetyNet(age: 0) { $0["nonce"] = nil })
        expectRefusal(
            .safetyNetIntegrity,
            of: safetyNet(age: 0) { ($0["ctsProfileMatch"], $0["basicIntegrity"]) = (nil, .bool(false)) })
    }

    @Test func mustBeFromTheLastMinute() throws {
        for age in [60, -60] { try Site().register(safetyNet(age: age)) }
        for age in [61, -61] { expectRefusal(.safetyNetStale, of: safetyNet(age: age)) }
        for stamp in [nil, Int.max.json, Int.min.json] {
            expectRefusal(.safetyNetStale, of: safetyNet(age: 0) { $0["timestampMs"] = stamp })
        }
    }

    @Test func anUncertifiedDeviceIsValidButNotTrusted() throws {
        let site = Site(policy: .init(roots: try TrustRoots(pem: Site.authority.pem)))
        #expect(try !site.register(safetyNet(age: 0) { $0["ctsProfileMatch"] = .bool(false) }).trusted)
    }
}

import PasskeyVerifier
import SoftwareAuthenticator
import Testing

/// What holds for every format, and the formats that are too short for a file of their own.
struct FormatTests {
    private static let certified: [Attester] = [
        .packed(Site.authority), .tpm(Site.authority), .androidKey(Site.authority), .apple(Site.authority),
        .safetyNet(Site.authority, atUnixTime: Site.unixTime), .u2f(Site.authority),
    ]

    private let authority: TestAuthority = Site.authority

    @Test(arguments: certified)
    func isValidAloneAndTrustedWithItsRoot(_ attester: Attester) throws {
        let alone = try Site().register(attester)
        #expect(alone.format == attester.format && !alone.trusted)
        #expect(try Site(policy: .init(roots: TrustRoots(pem: authority.pem))).register(attester).trusted)
    }

    @Test(arguments: certified + [.packedSelf])
    func needsEachMemberWithItsType(_ attester: Attester) throws {
        for name in try #require(attester.statement(Site().registration).entries).compactMap(\.key.text) {
            expectRefusal(.malformedStatement, of: attester.setting(name, to: .opaque([0xf6])))
            // Without x5c, a packed statement is self attestation by the wrong key.
            let isSelfAttestation = attester.format == "packed" && name == "x5c"
            expectRefusal(
                isSelfAttestation ? .badAttestationSignature : .malformedStatement, of: attester.setting(name, to: nil))
        }
        expectRefusal(.malformedStatement, of: Attester(format: attester.format) { _ in .array([]) })
        try Site().register(attester.setting("unknown", to: .integer(1)))
    }

    @Test(arguments: ["None", "packed2", ""])
    func refusesTheUnknownFormat(_ name: String) {
        expectRefusal(.unsupportedFormat, of: Attester(format: name) { _ in .map([]) })
    }

    @Test func noneMustBeEmpty() {
        expectRefusal(.malformedStatement, of: Attester.none.setting("sig", to: .bytes([])))
    }

    @Test func apple() {
        expectRefusal(.attestationNonceMismatch, of: .apple(authority).attesting { $0.data.signCount = 1 })
        expectRefusal(.attestationNonceMismatch, of: .apple(authority) { $0.extensions[OID.appleNonce] = nil })
        expectRefusal(.attestedKeyMismatch, of: .apple(authority) { $0.key = PrivateKey() })
    }

    @Test func u2f() {
        expectRefusal(.malformedStatement, of: .u2f(TestAuthority(name: "Intermediate", parent: authority)))
        expectRefusal(.attestationAlgorithmMismatch, of: .u2f(authority) { $0.key = PrivateKey(.es384) })
        expectRefusal(.attestationAlgorithmMismatch) { try Site(key: PrivateKey(.edDSA)).register(.u2f(authority)) }
        let changes: [Attester.Spoil<RegistrationDraft>] = [
            { $0.data.rpID = "other.test" }, { $0.client.challenge = [1] }, { $0.data.credential?.id = [1] },
            { $0.key = PrivateKey() },
        ]
        for change in changes { expectRefusal(.badAttestationSignature, of: .u2f(authority).attesting(change)) }
    }

    @Test func trustsAnEarlyYubiKeysCertificateDespiteItsUnusedBits() throws {
        let attester = Attester(format: "fido-u2f") { [authority] draft in
            var statement = Attester.u2f(authority).statement(draft)
            var certificate = statement["x5c"]?.array?.first?.bytes ?? []
            let signatureLength = DER(decoding: certificate)?.children(of: .sequence)?.last?.content.count ?? 1
            certificate[certificate.count - signatureLength] = 2
            statement.set(.text("x5c"), to: .array([.bytes(certificate)]))
            return statement
        }
        #expect(try Site(policy: .init(roots: TrustRoots(pem: authority.pem))).register(attester).trusted)
    }

    @Test func aCompoundNeedsEveryPartValidAndOneTrusted() throws {
        let site = Site(policy: .init(roots: try TrustRoots(pem: authority.pem)))
        let result = try site.register(.compound([.packed(TestAuthority()), .apple(authority), .none]))
        #expect(result.format == "compound" && result.trusted && result.attestationType == .anonymizationCA)
        let forged = Attester.packedSelf.attesting { $0.key = PrivateKey() }
        expectRefusal(.badAttestationSignature, of: .compound([.apple(authority), forged]))
    }

    @Test func aCompoundIsAFlatListOfTwoToFour() {
        expectRefusal(.malformedStatement, of: .compound([.packedSelf]))
        expectRefusal(.malformedStatement, of: .compound([.none, .none, .none, .none, .none]))
        expectRefusal(.malformedStatement, of: .compound([.none, .compound([.none, .none])]))
        expectRefusal(.malformedStatement, of: Attester(format: "compound") { _ in .array([.map([]), .map([])]) })
    }
}

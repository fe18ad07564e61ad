import PasskeyVerifier
import SoftwareAuthenticator
import Testing

struct PackedTests {
    private let authority: TestAuthority = Site.authority

    @Test func selfAttestationMustBeByTheCredential() throws {
        #expect(try Site().register(.packedSelf).attestationType == .selfSigned)
        expectRefusal(.badAttestationSignature, of: .packedSelf.attesting { $0.key = PrivateKey() })
        expectRefusal(.badAttestationSignature, of: .packedSelf.attesting { $0.data.signCount = 1 })
        expectRefusal(.attestationAlgorithmMismatch, of: .packedSelf.setting("alg", to: .integer(-257)))
        expectRefusal(.unsupportedFormat, of: .packedSelf.setting("ecdaaKeyId", to: .bytes([1])))
    }

    @Test(arguments: [COSEAlgorithm.es256, .es384, .esp512, .edDSA, .ed448, .rs256, .ps384])
    func acceptsACertificateFor(_ algorithm: COSEAlgorithm) throws {
        #expect(try Site().register(.packed(authority) { $0.key = PrivateKey(algorithm) }).attestationType == .basic)
    }

    @Test func checksTheSignature() {
        expectRefusal(.badAttestationSignature, of: .packed(authority).attesting { $0.data.signCount = 1 })
        expectRefusal(.badAttestationSignature, of: .packed(authority).attesting { $0.client.challenge = [1] })
        expectRefusal(.attestationAlgorithmMismatch, of: .packed(authority).setting("alg", to: .integer(-257)))
        expectRefusal(.attestationAlgorithmMismatch, of: .packed(authority).setting("alg", to: .integer(-51)))
        expectRefusal(
            .attestationAlgorithmMismatch, of: .packed(authority) { $0.key = PrivateKey(.rs256, rsaBits: 1024) })
        expectRefusal(.unsupportedAlgorithm, of: .packed(authority) { $0.key = PrivateKey(.rs1) })
    }

    @Test func checksTheCertificate() {
        expectRefusal(.certificateVersion, of: .packed(authority) { $0.version = 2 })
        expectRefusal(.certificateIsAuthority, of: .packed(authority) { $0.makeAuthority() })
        expectRefusal(.certificateSubject, of: .packed(authority) { $0.subject[OID.organizationalUnit] = "Sales" })
        expectRefusal(.certificateSubject, of: .packed(authority) { $0.subject[OID.country] = "Sweden" })
    }

    @Test(arguments: [OID.country, OID.organization, OID.organizationalUnit, OID.commonName])
    func theSubjectNeeds(_ oid: String) {
        expectRefusal(.certificateSubject, of: .packed(authority) { $0.subject[oid] = nil })
    }

    @Test(arguments: [DER.octets(Site.otherModel.bytes), .octets([1]), .null])
    func anAAGUIDExtensionMustMatch(_ value: DER) {
        expectRefusal(.certificateAAGUIDMismatch, of: .packed(authority) { $0.extensions[OID.fidoAAGUID] = value })
    }

    @Test(arguments: [OID.fidoAAGUID, OID.fidoFirmwareVersion, OID.fidoSerialNumber])
    func aFIDOExtensionMustNotBeCritical(_ oid: String) {
        let attester = Attester.packed(authority) {
            $0.extensions[oid] = $0.extensions[oid] ?? .small(1)
            $0.criticalExtensions.insert(oid)
        }
        expectRefusal(.certificateExtensionCritical, of: attester)
    }

    @Test func needsNeitherAnAAGUIDNorBasicConstraints() throws {
        try Site().register(.packed(authority) { $0.extensions = [OID.fidoFirmwareVersion: .small(1)] })
    }

    @Test func aBrokenChainIsNeverTakenForSelfAttestation() {
        let certificate = CBOR.bytes(authority.certificate)
        let chains: [CBOR] = [
            .array([]), .array([.bytes([1])]), .array([certificate, .integer(1)]), certificate,
            .array([.bytes(authority.certificate + [0])]), .array([CBOR](repeating: certificate, count: 9)),
        ]
        for chain in chains { expectRefusal(.malformedStatement, of: .packedSelf.setting("x5c", to: chain)) }
    }
}

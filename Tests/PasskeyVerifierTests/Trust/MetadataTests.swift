import FoundationEssentials
import LatchkeyCrypto
import LatchkeyWire
import PasskeyVerifier
import SoftwareAuthenticator
import Testing

struct MetadataTests {
    private let publisher: TestAuthority = TestAuthority(name: "Metadata Root")
    private let vendor: TestAuthority = TestAuthority(name: "Vendor")

    private func load(_ blob: [UInt8]) throws -> Metadata {
        try Metadata(blob: blob, root: TrustRoots(pem: publisher.pem), at: Site.time)
    }

    private func site(_ entries: [JSON]) throws -> Site {
        let metadata = try load(JWSDraft.metadata(entries).signed(under: publisher))
        return Site(policy: .init(requiresTrustedAttestation: true, metadata: metadata))
    }

    private func entry(_ reports: JSON...) -> JSON {
        JWSDraft.metadataEntry(Site.model, name: "Model", roots: [vendor], statusReports: reports)
    }

    private func otherEntry(leaking certificate: [UInt8]) -> JSON {
        let report: JSON = ["status": "ATTESTATION_KEY_COMPROMISE", "certificate": Base64.standard(certificate)]
        return JWSDraft.metadataEntry(Site.otherModel, name: "Other", roots: [vendor], statusReports: [report])
    }

    private func u2fEntry(for key: PrivateKey, reports: [JSON] = []) -> JSON {
        var entry = JWSDraft.metadataEntry(nil, name: "U2F Model", roots: [vendor], statusReports: reports)
        entry["attestationCertificateKeyIdentifiers"] =
            [Hex.encode(Digest.sha1.hash(key.publicKeyInfo.suffix(65)))].json
        return entry
    }

    @Test func loadsNamesEvenWhenOverdue() throws {
        let blob = JWSDraft.metadata([entry(), .null], nextUpdate: "2024-03-01").signed(under: publisher)
        let metadata = try load(blob + "\r\n".utf8)
        #expect(metadata.name(of: Site.model) == "Model" && metadata.name(of: Site.otherModel) == nil)
        #expect(metadata.nextUpdate == Date(timeIntervalSince1970: 1_709_251_200) && metadata.number == 7)
    }

    @Test func refusesABlobThatIsNotThePublishers() {
        func blob(_ spoil: (inout JWSDraft) -> Void) -> [UInt8] {
            var draft = JWSDraft.metadata([entry()])
            spoil(&draft)
            return draft.signed(under: publisher)
        }
        let cases: [([UInt8], String)] = [
            (Array("<html>".utf8), "not a JWT"), (blob { $0.forger = PrivateKey() }, "signature is not valid"),
            (JWSDraft.metadata([]).signed(under: vendor), "does not chain"),
            (blob { $0.certificate.notAfter = "20250101000000Z" }, "expired"),
            (blob { $0.certificate.subject[OID.commonName] = "customer.test" }, "is not mds.fidoalliance.org"),
            (blob { $0.payload["entries"] = nil }, "lacks"),
            (blob { $0.payload["nextUpdate"] = .string("soon") }, "lacks"),
        ]
        for (blob, words) in cases {
            #expect(
                #expect(throws: TrustSourceError.self) { try load(blob) }?.reason.contains(words) == true, "\(words)")
        }
    }

    @Test func aBlobWithNoNextUpdateIsDueWhenItsSignerExpires() throws {
        var draft = JWSDraft.metadata([entry()])
        (draft.payload["nextUpdate"], draft.certificate.notAfter) = (nil, "20300101000000Z")
        #expect(try load(draft.signed(under: publisher)).nextUpdate == Date(timeIntervalSince1970: 1_893_456_000))
    }

    @Test func aBlobWhoseSignerHasExpiredOnlyTakesTrustAway() throws {
        func site(_ entry: JSON, signedUnder authority: TestAuthority) throws -> Site {
            var draft = JWSDraft.metadata([entry])
            draft.certificate.notAfter = "20250101000000Z"
            let metadata = try Metadata(
                possiblyExpired: draft.signed(under: authority), root: TrustRoots(pem: publisher.pem), at: Site.time)
            return Site(policy: .init(requiresTrustedAttestation: true, metadata: metadata))
        }
        #expect(throws: TrustSourceError.self) { try site(entry(), signedUnder: vendor) }

        var listed = try site(entry(), signedUnder: publisher)
        let error = expectRefusal(.untrustedAttestation) { try listed.register(.packed(vendor)) }
        #expect(error?.received == "the metadata's signer is out of date")
        listed.policy.roots = try TrustRoots(pem: vendor.pem)
        #expect(try listed.register(.packed(vendor)).trusted)

        var revoked = try site(entry(["status": "REVOKED"]), signedUnder: publisher)
        revoked.policy.roots = listed.policy.roots
        expectRefusal(.untrustedAttestation) { try revoked.register(.packed(vendor)) }
    }

    @Test func acceptsAnOperatorsOwnSigner() throws {
        var draft = JWSDraft.metadata([entry()])
        draft.certificate = CertificateDraft(subject: [OID.commonName: "Our Metadata"])
        #expect(try load(draft.signed(under: publisher)).name(of: Site.model) == "Model")
    }

    @Test func aRootVouchesOnlyForItsOwnModel() throws {
        let rival = TestAuthority(name: "Rival")
        let site = try site([entry(), JWSDraft.metadataEntry(Site.otherModel, name: "Other", roots: [rival])])
        let result = try site.register(.packed(vendor))
        #expect(result.trusted && result.authenticatorName == "Model")
        expectRefusal(.untrustedAttestation) { try site.register(.packed(rival)) }
        expectRefusal(.untrustedAttestation) { try site.register(.u2f(vendor)) }
    }

    @Test func findsAU2FKeyByItsCertificate() throws {
        let key = PrivateKey()
        let site = try site([u2fEntry(for: key)])
        #expect(try site.register(.u2f(vendor) { $0.key = key }).authenticatorName == "U2F Model")
        expectRefusal(.untrustedAttestation) { try site.register(.u2f(vendor)) }
        expectRefusal(.untrustedAttestation) { try site.register(.packed(vendor) { $0.key = key }) }
    }

    @Test(arguments: [
        "REVOKED", "ATTESTATION_KEY_COMPROMISE", "USER_VERIFICATION_BYPASS", "USER_KEY_REMOTE_COMPROMISE",
        "USER_KEY_PHYSICAL_COMPROMISE",
    ])
    func aCompromiseEndsTrustWhateverTheRoots(_ status: String) throws {
        var site = try site([entry(["status": status], ["status": "UPDATE_AVAILABLE"])])
        site.policy.roots = try TrustRoots(pem: vendor.pem)
        let error = expectRefusal(.untrustedAttestation) { try site.register(.packed(vendor)) }
        #expect(error?.received == "the metadata reports \(status)")
        site.policy.requiresTrustedAttestation = false
        #expect(try !site.register(.packed(vendor)).trusted)
    }

    @Test func aLeakedBatchSparesTheOthers() throws {
        let leaked = TestAuthority(name: "Batch", parent: vendor)
        let report: JSON = ["status": "ATTESTATION_KEY_COMPROMISE", "certificate": Base64.standard(leaked.certificate)]
        let site = try site([entry(["status": "FIDO_CERTIFIED"], report)])
        try site.register(.packed(vendor))
        expectRefusal(.untrustedAttestation) { try site.register(.packed(leaked)) }
    }

    @Test func aLeakedKeyCannotClaimAnotherModel() throws {
        let key = PrivateKey()
        let certificate = vendor.chain(for: CertificateDraft(key: key, subject: [:]))[0]
        var site = try site([entry(), otherEntry(leaking: certificate)])
        site.policy.roots = try TrustRoots(pem: vendor.pem)
        try site.register(.compound([.packed(vendor), .u2f(vendor)]))
        for attester in [Attester.packed(vendor) { $0.key = key }, .u2f(vendor) { $0.key = key }] {
            let error = expectRefusal(.untrustedAttestation) { try site.register(attester) }
            #expect(error?.received == "the metadata reports ATTESTATION_KEY_COMPROMISE")
        }
    }

    @Test func aLeakedRootVouchesForNoModel() throws {
        let site = try site([entry(), otherEntry(leaking: vendor.certificate)])
        expectRefusal(.untrustedAttestation) { try site.register(.packed(vendor)) }
    }

    @Test func aRevokedCertificateCannotHideBehindAnotherModel() throws {
        let key = PrivateKey()
        let site = try site([entry(), u2fEntry(for: key, reports: [["status": "REVOKED"]])])
        expectRefusal(.untrustedAttestation) { try site.register(.packed(vendor) { $0.key = key }) }
    }
}

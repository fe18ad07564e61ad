import PasskeyVerifier
import SoftwareAuthenticator
import Testing

struct PolicyTests {
    private let root: TestAuthority = Site.authority

    private func site(allowing models: Set<AAGUID>? = nil, trusting root: TestAuthority = Site.authority) throws -> Site
    {
        Site(
            policy: .init(
                requiresTrustedAttestation: models == nil, allowedAAGUIDs: models, roots: try TrustRoots(pem: root.pem))
        )
    }

    @Test func followsIntermediatesAndMayEndAtOne() throws {
        let intermediate = TestAuthority(name: "Intermediate", parent: root)
        #expect(try site().register(.packed(intermediate)).trusted)
        #expect(try site(trusting: intermediate).register(.packed(intermediate)).trusted)
    }

    @Test func aBrokenChainMattersOnlyIfTrustIsRequired() throws {
        let notAnAuthority = TestAuthority(name: "Leaf", parent: root) {
            $0.extensions[CertificateDraft.basicConstraints] = .sequence([])
        }
        let cases: [(Attester, String)] = [
            (.none, "no certificate chain"), (.packedSelf, "no certificate chain"),
            (.packed(TestAuthority(name: "Other")), "unable to get local issuer certificate"),
            (.packed(TestAuthority()), "certificate signature failure"),
            (.packed(root) { $0.notAfter = "20250101000000Z" }, "certificate has expired"),
            (.packed(root) { $0.notBefore = "20260101000000Z" }, "certificate is not yet valid"),
            (.packed(notAnAuthority), "invalid CA certificate"),
        ]
        var lenient = try site()
        lenient.policy.requiresTrustedAttestation = false
        for (attester, doubt) in cases {
            #expect(expectRefusal(.untrustedAttestation) { try site().register(attester) }?.received == doubt)
            #expect(try !lenient.register(attester).trusted)
        }
    }

    @Test(arguments: [
        (OID.androidKeyDescription, AndroidKeyDraft().description(challenge: [1])),
        (CertificateDraft.extendedKeyUsage, .sequence([.oid(OID.serverAuthentication)])),
        (CertificateDraft.extendedKeyUsage, .sequence([.oid(OID.codeSigning)])),
        (CertificateDraft.extendedKeyUsage, .sequence([.oid(OID.emailProtection)])),
        (CertificateDraft.extendedKeyUsage, .sequence([.oid(OID.tpmAttestationKey)])),
    ])
    func aCertificateForAnotherPurposeIsNoBatchCertificate(oid: String, value: DER) throws {
        let spoil: Attester.Spoil<CertificateDraft> = { $0.extensions[oid] = value }
        for attester in [Attester.packed(root, spoil: spoil), .u2f(root, spoil: spoil)] {
            try Site().register(attester)
            let error = expectRefusal(.untrustedAttestation) { try site().register(attester) }
            #expect(error?.received == "the certificate was issued for another purpose")
        }
    }

    @Test func anAndroidAppsKeyCannotCertifyAnother() throws {
        let appKey = TestAuthority(name: "App", parent: root) {
            $0.extensions[OID.androidKeyDescription] = AndroidKeyDraft().description(challenge: [1])
        }
        let error = expectRefusal(.untrustedAttestation) { try site().register(.androidKey(appKey)) }
        #expect(error?.received == "an Android app's key is in the chain")
    }

    @Test func withoutRootsNothingIsTrusted() {
        expectRefusal(.untrustedAttestation) {
            try Site(policy: .init(requiresTrustedAttestation: true)).register(.packed(root))
        }
    }

    @Test func anAllowListNeedsTrust() throws {
        let site = try site(allowing: [Site.model])
        try site.register(.packed(root))
        expectRefusal(.authenticatorNotAllowed) {
            try site.register(.packed(root)) { $0.data.credential?.aaguid = Site.otherModel }
        }
        expectRefusal(.untrustedAttestation) { try site.register(.packedSelf) }

        let stranger = TestAuthority(name: "Stranger")
        let withOwnRoot = Attester(format: "packed") { draft in
            var statement = Attester.packed(stranger).statement(draft)
            statement.set(.text("x5c"), to: .array((statement["x5c"]?.array ?? []) + [.bytes(stranger.certificate)]))
            return statement
        }
        expectRefusal(.untrustedAttestation) { try site.register(withOwnRoot) }
    }

    @Test func aU2FKeyCannotClaimAModel() throws {
        let site = try site(allowing: [Site.model])
        expectRefusal(.authenticatorNotAllowed) { try site.register(.u2f(root)) }
        expectRefusal(.authenticatorNotAllowed) { try site.register(.compound([.u2f(root), .packedSelf])) }
        try site.register(.u2f(root) { $0.extensions[OID.fidoAAGUID] = .octets(Site.model.bytes) })
        try self.site(allowing: [.zero]).register(.u2f(root))
    }

    @Test func aDenyListSeesTheClaimAndTheCertificate() throws {
        expectRefusal(.authenticatorNotAllowed) { try Site(policy: .init(deniedAAGUIDs: [Site.model])).register() }
        let site = Site(policy: .init(deniedAAGUIDs: [Site.otherModel]))
        try site.register()
        expectRefusal(.authenticatorNotAllowed) {
            try site.register(.u2f(root) { $0.extensions[OID.fidoAAGUID] = .octets(Site.otherModel.bytes) })
        }
    }

    @Test func rootsAreEveryBlockOfTheText() throws {
        let roots = try TrustRoots(pem: "# Vendors\n\(TestAuthority(name: "Other").pem)\nsecond:\n\(root.pem)")
        #expect(try Site(policy: .init(roots: roots)).register(.packed(root)).trusted)
        for pem in ["", "text", root.pem + root.pem.dropLast(40), PrivateKey().publicPEM] {
            #expect(throws: TrustSourceError.self) { try TrustRoots(pem: pem) }
        }
    }
}

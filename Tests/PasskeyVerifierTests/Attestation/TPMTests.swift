import LatchkeyCrypto
import PasskeyVerifier
import SoftwareAuthenticator
import Testing

struct TPMTests {
    private func tpm(_ spoil: @escaping Attester.Spoil<TPMDraft> = { _ in }) -> Attester {
        .tpm(Site.authority, spoil: spoil)
    }

    @Test(arguments: [COSEAlgorithm.rs1, .rs256, .ps256, .es256, .es384])
    func acceptsAnAttestationKeyFor(_ algorithm: COSEAlgorithm) throws {
        let attester = tpm { $0.certificate.key = PrivateKey(algorithm) }
        #expect(try Site(key: Site.rsaKey).register(attester).attestationType == .attestationCA)
    }

    @Test func acceptsWhatTPMsVaryIn() throws {
        try Site().register(tpm { $0.nameAlgorithm = (0x04, .sha1) })
        try Site().register(tpm { $0.scheme = [0x18, 0x0b] })
        try Site().register(tpm { $0.wrapsSignature = true })
        try Site().register(tpm { ($0.wrapsSignature, $0.certificate.key) = (true, Site.rsaKey) })
        try Site(key: PrivateKey(.es384), policy: .init(algorithms: [.es384])).register(tpm())
    }

    @Test func checksTheStatement() {
        expectRefusal(.tpmVersion, of: tpm().setting("ver", to: .text("1.2")))
        expectRefusal(.badAttestationSignature, of: tpm().setting("sig", to: .bytes(PrivateKey().sign([1]))))
        expectRefusal(.attestationAlgorithmMismatch, of: tpm().setting("alg", to: .integer(-65535)))
        expectRefusal(.unsupportedAlgorithm, of: tpm { $0.certificate.key = PrivateKey(.edDSA) })
    }

    @Test func checksThePublicArea() {
        expectRefusal(.attestedKeyMismatch, of: tpm { $0.key = PrivateKey().material })
        expectRefusal(.attestedKeyMismatch, of: tpm { $0.key = Site.rsaKey.material })
        expectRefusal(.malformedStatement, of: tpm { $0.key = PrivateKey(.edDSA).material })
        expectRefusal(.malformedStatement, of: tpm { $0.nameAlgorithm.number = 0x10 })
        expectRefusal(.attestedKeyMismatch) {
            try Site(key: Site.rsaKey).register(tpm()) {
                $0.data.credential?.publicKey.set(.integer(-2), to: .bytes([3]))
            }
        }
    }

    @Test func checksCertInfo() {
        expectRefusal(.tpmNotGenerated, of: tpm { $0.magic = 0 })
        expectRefusal(.tpmNotCertification, of: tpm { $0.type = 0x8018 })
        expectRefusal(.attestationNonceMismatch, of: tpm().attesting { $0.data.signCount = 1 })
        expectRefusal(.attestationNonceMismatch, of: tpm().attesting { $0.client.challenge = [1] })
        expectRefusal(.tpmNameMismatch, of: tpm { $0.name = [0, 0x0b] + SHA256.hash([]) })
    }

    @Test func checksTheCertificate() {
        let (usage, other) = (CertificateDraft.extendedKeyUsage, DER.octets(Site.otherModel.bytes))
        expectRefusal(.certificateVersion, of: tpm { $0.certificate.version = 2 })
        expectRefusal(.certificateSubject, of: tpm { $0.certificate.subject = [OID.commonName: "TPM"] })
        expectRefusal(.certificateIsAuthority, of: tpm { $0.certificate.makeAuthority() })
        expectRefusal(.certificateKeyUsage, of: tpm { $0.certificate.extensions[usage] = nil })
        expectRefusal(
            .certificateKeyUsage, of: tpm { $0.certificate.extensions[usage] = .sequence([.oid("2.23.133.8.1")]) })
        expectRefusal(.certificateAAGUIDMismatch, of: tpm { $0.certificate.extensions[OID.fidoAAGUID] = other })
    }

    @Test(arguments: [OID.tpmManufacturer, OID.tpmModel, OID.tpmVersion])
    func theAlternativeNameNeeds(_ oid: String) {
        let name = [OID.tpmManufacturer: "id:1", OID.tpmModel: "Test", OID.tpmVersion: "id:1"].filter { $0.key != oid }
        let attester = tpm {
            $0.certificate.extensions[CertificateDraft.alternativeName] = .sequence([.explicit(4, .name(name))])
        }
        expectRefusal(.certificateAlternativeName, of: attester)
    }
}

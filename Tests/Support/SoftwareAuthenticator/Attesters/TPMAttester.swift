import LatchkeyCrypto
import PasskeyVerifier

/// A TPM statement before it is signed. Numbers are those of TPM 2.0 Part 2.
package struct TPMDraft: Sendable {
    package var certificate: CertificateDraft = Self.attestationKeyCertificate()
    package var key: KeyMaterial
    package var nameAlgorithm: (number: UInt16, digest: Digest) = (0x0b, .sha256)
    /// `TPM_ALG_NULL`, or a selector and its digest.
    package var scheme: [UInt16] = [0x10]
    package var magic: UInt32 = 0xff54_4347
    package var type: UInt16 = 0x8017
    /// Certified in place of the public area's true name.
    package var name: [UInt8]? = nil
    /// Whether `sig` is a `TPMT_SIGNATURE`, as the specification asks, or bare, as Windows sends it.
    package var wrapsSignature: Bool = false

    private static func attestationKeyCertificate() -> CertificateDraft {
        var draft = CertificateDraft(subject: [:])
        let tpm = DER.name([OID.tpmManufacturer: "id:FFFFF1D0", OID.tpmModel: "Test", OID.tpmVersion: "id:0001"])
        draft.extensions[CertificateDraft.alternativeName] = .sequence([.explicit(4, tpm)])
        draft.extensions[CertificateDraft.extendedKeyUsage] = .sequence([.oid(OID.tpmAttestationKey)])
        draft.criticalExtensions.insert(CertificateDraft.alternativeName)
        return draft
    }

    fileprivate var publicArea: [UInt8] {
        func head(type: UInt16) -> [UInt8] { words([type, nameAlgorithm.number, 0x0004, 0x0072, 0, 0x10] + scheme) }
        switch key {
        case .rsa(let modulus, _):
            return head(type: 0x01) + words([UInt16(modulus.count * 8), 0, 0]) + modulus.sized
        case .ellipticCurve(let curve, let x, let y):
            return head(type: 0x23) + words([curve == .p256 ? 3 : curve == .p384 ? 4 : 5, 0x10]) + x.sized + y.sized
        case .edwards:
            return head(type: 0)
        }
    }

    fileprivate func certInfo(over signedBytes: [UInt8]) -> [UInt8] {
        let digest = certificate.key.algorithm.scheme.digest ?? .sha256
        let trueName = nameAlgorithm.number.bigEndianBytes + nameAlgorithm.digest.hash(publicArea)
        let clockAndFirmware = [UInt8](repeating: 0, count: 25)
        let fields: [[UInt8]] = [
            magic.bigEndianBytes, words([type, 0]), digest.hash(signedBytes).sized, clockAndFirmware,
            (name ?? trueName).sized, words([0]),
        ]
        return Array(fields.joined())
    }

    /// Wrapping knows ES256 and RS256.
    fileprivate func signature(of certInfo: [UInt8]) -> [UInt8] {
        let bare = certificate.key.sign(certInfo)
        guard wrapsSignature else { return bare }
        guard certificate.key.algorithm == .es256 else { return words([0x14, 0x0b]) + bare.sized }
        return words([0x18, 0x0b]) + (DER(decoding: bare)?.children(of: .sequence) ?? []).flatMap(\.content.sized)
    }

    private func words(_ values: [UInt16]) -> [UInt8] { values.flatMap(\.bigEndianBytes) }
}

extension Attester {
    package static func tpm(_ authority: TestAuthority, spoil: @escaping Spoil<TPMDraft> = { _ in }) -> Attester {
        Attester(format: "tpm") { draft in
            var tpm = TPMDraft(key: draft.key.material)
            spoil(&tpm)
            let certInfo = tpm.certInfo(over: draft.signedBytes)
            return .object([
                "ver": .text("2.0"), "alg": .integer(tpm.certificate.key.algorithm.rawValue),
                "x5c": authority.x5c(for: tpm.certificate), "sig": .bytes(tpm.signature(of: certInfo)),
                "certInfo": .bytes(certInfo), "pubArea": .bytes(tpm.publicArea),
            ])
        }
    }
}

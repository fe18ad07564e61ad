import LatchkeyCrypto

extension StatementVerifier {
    /// §8.4, with the union of the two authorization lists. The root tells a hardware key from a software one.
    func verifyAndroidKey(_ statement: Statement) throws(VerificationError) -> Attestation {
        let chain = try verifyCertifiedSignature(of: statement)
        try requireCredentialKey(chain.leaf.publicKey?.material)
        guard let key = chain.leaf.decodedExtension(OID.androidKeyDescription).flatMap(AndroidKeyDescription.init)
        else {
            throw Part.statement.malformed("its certificate has no readable Android key description")
        }
        try requireNonce(key.challenge, toBe: clientDataHash)
        try checks.require(
            !key.isForAllApplications, else: .androidKeyNotScoped, "The Android key may be used by any application.")
        try checks.require(
            key.wasGenerated, else: .androidKeyNotGenerated, "The Android key was not generated in the keystore.")
        try checks.require(key.isForSigning, else: .androidKeyNotForSigning, "The Android key is not a signing key.")
        return Attestation(type: .basic, chain: chain, aaguid: credential.aaguid)
    }
}

/// The `KeyDescription` that Android's keystore writes into a key's certificate.
package struct AndroidKeyDescription {
    private enum Authorization: Int {
        case purpose = 1
        case allApplications = 600
        case origin = 702
    }

    private static let originGenerated: Int = 0
    private static let purposeSign: Int = 2

    let challenge: [UInt8]
    /// Those enforced by software, then those enforced by hardware.
    private let authorizations: [DER]

    package init?(_ der: DER) {
        guard let fields = der.children(of: .sequence), fields.count >= 8, let challenge = fields[4].octets,
            let software = fields[6].children(of: .sequence), let hardware = fields[7].children(of: .sequence)
        else { return nil }
        self.challenge = challenge
        authorizations = software + hardware
    }

    package var isForAllApplications: Bool { !values(of: .allApplications).isEmpty }

    package var wasGenerated: Bool {
        let origins = values(of: .origin)
        return !origins.isEmpty && origins.allSatisfy { $0?.smallInteger == Self.originGenerated }
    }

    /// The purpose is a set, and real keys list "verify" beside "sign".
    package var isForSigning: Bool {
        values(of: .purpose).flatMap { $0?.children(of: .set) ?? [] }.contains { $0.smallInteger == Self.purposeSign }
    }

    /// One for each time that the authorization appears; nil where its value cannot be read.
    private func values(of authorization: Authorization) -> [DER?] {
        authorizations.filter { $0.tag.number == authorization.rawValue }.map { DER(decoding: $0.content) }
    }
}

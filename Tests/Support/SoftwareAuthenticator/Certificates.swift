import LatchkeyCrypto
import PasskeyVerifier

/// A certificate before it is signed. It is written field by field, so that a test can get any of them wrong.
package struct CertificateDraft: Sendable {
    package static let basicConstraints: String = "2.5.29.19"
    package static let alternativeName: String = "2.5.29.17"
    package static let extendedKeyUsage: String = "2.5.29.37"

    package var key: PrivateKey
    /// Values by object identifier.
    package var subject: [String: String]
    package var version: UInt8 = 3
    package var notBefore: String = "20200101000000Z"
    package var notAfter: String = "21000101000000Z"
    /// Values by object identifier.
    package var extensions: [String: DER] = [basicConstraints: .sequence([])]
    package var criticalExtensions: Set<String> = [basicConstraints]

    package init(key: PrivateKey = PrivateKey(), subject: [String: String]) {
        self.key = key
        self.subject = subject
    }

    package mutating func makeAuthority() {
        extensions[Self.basicConstraints] = .sequence([.yes])
    }

    /// The issuer's key must be for ES256.
    func signed(by issuer: CertificateDraft) -> [UInt8] {
        let ecdsaWithSHA256 = DER.sequence([.oid("1.2.840.10045.4.3.2")])
        let validity = [notBefore, notAfter].map { DER.primitive(24, Array($0.utf8)) }
        let list = extensions.sorted { $0.key < $1.key }.map { oid, value in
            DER.sequence([.oid(oid)] + (criticalExtensions.contains(oid) ? [.yes] : []) + [.octets(value.encoded)])
        }
        let body = DER.sequence([
            .explicit(0, .small(version - 1)), DER(.integer, [1] + SecureRandom.bytes(8)), ecdsaWithSHA256,
            .name(issuer.subject), .sequence(validity), .name(subject), DER(decoding: key.publicKeyInfo) ?? .null,
            .explicit(3, .sequence(list)),
        ])
        return DER.sequence([body, ecdsaWithSHA256, .primitive(3, [0] + issuer.key.sign(body.encoded))]).encoded
    }
}

/// A certificate authority that exists only in memory.
package struct TestAuthority: Sendable {
    package let certificate: [UInt8]
    private let draft: CertificateDraft
    /// What follows a leaf in `x5c`: every certificate up to the root, without it.
    private let intermediates: [[UInt8]]

    /// A root, or with a `parent`, an intermediate.
    package init(
        name: String = "Test Root", parent: TestAuthority? = nil, spoil: (inout CertificateDraft) -> Void = { _ in }
    ) {
        var draft = CertificateDraft(subject: [OID.commonName: name])
        draft.makeAuthority()
        spoil(&draft)
        self.draft = draft
        certificate = draft.signed(by: parent?.draft ?? draft)
        intermediates = [certificate].filter { _ in parent != nil } + (parent?.intermediates ?? [])
    }

    package var pem: String { pemBlock("CERTIFICATE", certificate) }

    /// The new certificate, then the intermediates.
    package func chain(for leaf: CertificateDraft) -> [[UInt8]] {
        [leaf.signed(by: draft)] + intermediates
    }

    func x5c(for leaf: CertificateDraft) -> CBOR {
        .array(chain(for: leaf).map(CBOR.bytes))
    }
}

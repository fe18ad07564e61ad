import LatchkeyCrypto
import LatchkeyWire
import PasskeyVerifier

/// The authorization lists of an Android key description.
package struct AndroidKeyDraft: Sendable {
    package static let forSigning: DER = .explicit(1, .set([.small(2), .small(3)]))
    package static let generated: DER = .explicit(702, .small(0))

    package var softwareEnforced: [DER] = []
    package var hardwareEnforced: [DER] = [forSigning, generated]

    package init() {}

    package func description(challenge: [UInt8]) -> DER {
        let trustedEnvironment = DER.primitive(10, [1])
        return .sequence([
            .small(3), trustedEnvironment, .small(4), trustedEnvironment, .octets(challenge), .octets([]),
            .sequence(softwareEnforced), .sequence(hardwareEnforced),
        ])
    }
}

extension Attester {
    package static func androidKey(
        _ authority: TestAuthority, lists spoilLists: @escaping Spoil<AndroidKeyDraft> = { _ in },
        certificate spoil: @escaping Spoil<CertificateDraft> = { _ in }
    ) -> Attester {
        Attester(format: "android-key") { draft in
            var lists = AndroidKeyDraft()
            spoilLists(&lists)
            var leaf = CertificateDraft(key: draft.key, subject: [OID.commonName: "Android Keystore Key"])
            leaf.extensions[OID.androidKeyDescription] = lists.description(challenge: draft.clientDataHash)
            spoil(&leaf)
            return signature(of: draft, by: leaf.key, x5c: authority.x5c(for: leaf))
        }
    }

    package static func safetyNet(
        _ authority: TestAuthority, atUnixTime time: Int, payload spoilPayload: @escaping Spoil<JSON> = { _ in },
        message spoil: @escaping Spoil<JWSDraft> = { _ in }
    ) -> Attester {
        Attester(format: "android-safetynet") { draft in
            var payload: JSON = [
                "nonce": Base64.standard(Digest.sha256.hash(draft.signedBytes)), "timestampMs": time * 1000,
                "ctsProfileMatch": true, "basicIntegrity": true,
            ]
            spoilPayload(&payload)
            var message = JWSDraft(payload: payload, host: "attest.android.com")
            spoil(&message)
            return .object(["ver": .text("212621037"), "response": .bytes(message.signed(under: authority))])
        }
    }

    package static func apple(_ authority: TestAuthority, spoil: @escaping Spoil<CertificateDraft> = { _ in })
        -> Attester
    {
        Attester(format: "apple") { draft in
            var leaf = CertificateDraft(key: draft.key, subject: [OID.commonName: "Apple Credential"])
            leaf.extensions[OID.appleNonce] = .sequence([.explicit(1, .octets(Digest.sha256.hash(draft.signedBytes)))])
            spoil(&leaf)
            return .object(["x5c": authority.x5c(for: leaf)])
        }
    }

    package static func u2f(_ authority: TestAuthority, spoil: @escaping Spoil<CertificateDraft> = { _ in }) -> Attester
    {
        Attester(format: "fido-u2f") { draft in
            var leaf = CertificateDraft(subject: [OID.commonName: "U2F Key"])
            spoil(&leaf)
            let message: [[UInt8]] = [
                [0], Array(draft.data.bytes.prefix(32)), draft.clientDataHash, draft.data.credential?.id ?? [],
                draft.key.publicKeyInfo.suffix(65),
            ]
            return .object(["sig": .bytes(leaf.key.sign(Array(message.joined()))), "x5c": authority.x5c(for: leaf)])
        }
    }
}

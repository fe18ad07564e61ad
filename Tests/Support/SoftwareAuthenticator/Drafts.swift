import LatchkeyCrypto
import LatchkeyWire
import PasskeyVerifier

package struct ClientDataDraft: Sendable {
    package var type: String
    package var challenge: [UInt8]
    package var origin: String
    package var crossOrigin: Bool = false
    package var topOrigin: String? = nil
    /// Sent in place of all the above, for spellings that a JSON writer would not choose.
    package var text: String? = nil

    package var json: JSON {
        var json: JSON = [
            "type": type, "challenge": Base64.url(challenge), "origin": origin, "crossOrigin": crossOrigin,
        ]
        json["topOrigin"] = topOrigin?.json
        return json
    }

    package var bytes: [UInt8] { text.map { Array($0.utf8) } ?? json.bytes }
}

package struct AuthenticatorDataDraft: Sendable {
    package struct Credential: Sendable {
        package var aaguid: AAGUID
        package var id: [UInt8]
        package var publicKey: CBOR
    }

    package var rpID: String
    package var flags: AuthenticatorData.Flags
    package var signCount: UInt32
    /// Bytes after the end, which no parser should accept.
    package var trailing: [UInt8] = []

    /// Setting it sets the AT flag to match. Change the flag afterwards to make them disagree.
    package var credential: Credential? = nil {
        didSet { set(.attestedCredentialData, to: credential != nil) }
    }

    /// Setting it sets the ED flag to match. Change the flag afterwards to make them disagree.
    package var extensions: CBOR? = nil {
        didSet { set(.extensionData, to: extensions != nil) }
    }

    package var bytes: [UInt8] {
        var parts: [[UInt8]] = [Digest.sha256.hash(Array(rpID.utf8)), [flags.rawValue], signCount.bigEndianBytes]
        if let credential { parts += [credential.aaguid.bytes, credential.id.sized, credential.publicKey.encoded] }
        return Array((parts + [extensions?.encoded ?? [], trailing]).joined())
    }

    private mutating func set(_ flag: AuthenticatorData.Flags, to isOn: Bool) {
        flags = isOn ? flags.union(flag) : flags.subtracting(flag)
    }
}

package struct RegistrationDraft: Sendable {
    /// The id in the JSON. The one that is signed is `data.credential.id`.
    package var id: [UInt8]
    package var client: ClientDataDraft
    package var data: AuthenticatorDataDraft
    package var key: PrivateKey
    package var attestation: Attester = .none
    package var transports: [String] = ["internal", "hybrid"]
    /// Whether the attestation object's keys come in the opposite of the canonical order.
    package var reversesKeys: Bool = false

    package var clientDataHash: [UInt8] { Digest.sha256.hash(client.bytes) }
    package var signedBytes: [UInt8] { data.bytes + clientDataHash }

    package func signed(after spoil: (inout Self) -> Void = { _ in }) -> SignedRegistration {
        var draft = self
        spoil(&draft)
        let object = CBOR.object([
            "fmt": .text(draft.attestation.format), "attStmt": draft.attestation.statement(draft),
            "authData": .bytes(draft.data.bytes),
        ])
        return SignedRegistration(
            id: draft.id, clientDataJSON: draft.client.bytes,
            attestationObject: (draft.reversesKeys ? object.reversed : object).encoded, transports: draft.transports)
    }
}

package struct AssertionDraft: Sendable {
    package var id: [UInt8]
    package var client: ClientDataDraft
    package var data: AuthenticatorDataDraft
    package var userHandle: [UInt8]?
    package var key: PrivateKey

    package func signed(after spoil: (inout Self) -> Void = { _ in }) -> SignedAssertion {
        var draft = self
        spoil(&draft)
        let (client, data) = (draft.client.bytes, draft.data.bytes)
        return SignedAssertion(
            id: draft.id, clientDataJSON: client, authenticatorData: data,
            signature: draft.key.sign(data + Digest.sha256.hash(client)), userHandle: draft.userHandle)
    }
}

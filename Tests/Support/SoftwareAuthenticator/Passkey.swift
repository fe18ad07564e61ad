import LatchkeyCrypto
import LatchkeyWire
import PasskeyVerifier

/// A passkey held in memory. It drafts valid responses; a test spoils one field of a draft, then has it signed.
///
///     let passkey = Passkey(rpID: "localhost", origin: "http://localhost:8080")
///     let body = passkey.registration(challenge: bytes).signed().json
///     let unverified = passkey.assertion(challenge: bytes).signed { $0.data.flags.remove(.userVerified) }
package struct Passkey: Sendable {
    package var rpID: String
    package var origin: String
    package var userHandle: [UInt8]?
    package var id: [UInt8] = SecureRandom.bytes(16)
    package var aaguid: AAGUID = .zero
    /// Present, verified and synced, like most passkeys. Remove the backup flags for a device-bound key.
    package var flags: AuthenticatorData.Flags = [.userPresent, .userVerified, .backupEligible, .backedUp]
    /// It never rises by itself.
    package var signCount: UInt32 = 0
    package var key: PrivateKey

    package init(rpID: String, origin: String, userHandle: [UInt8]? = nil, algorithm: COSEAlgorithm = .es256) {
        self.init(rpID: rpID, origin: origin, userHandle: userHandle, key: PrivateKey(algorithm))
    }

    /// Sharing a key is much faster than making one, above all for RSA.
    package init(rpID: String, origin: String, userHandle: [UInt8]? = nil, key: PrivateKey) {
        self.rpID = rpID
        self.origin = origin
        self.userHandle = userHandle
        self.key = key
    }

    package var base64URLID: String { Base64.url(id) }
    package var cose: [UInt8] { key.cose.encoded }
    package var pem: String { key.publicPEM }

    package func registration(challenge: [UInt8]) -> RegistrationDraft {
        var data = AuthenticatorDataDraft(rpID: rpID, flags: flags, signCount: signCount)
        data.credential = AuthenticatorDataDraft.Credential(aaguid: aaguid, id: id, publicKey: key.cose)
        return RegistrationDraft(
            id: id, client: ClientDataDraft(type: "webauthn.create", challenge: challenge, origin: origin), data: data,
            key: key)
    }

    package func assertion(challenge: [UInt8]) -> AssertionDraft {
        AssertionDraft(
            id: id, client: ClientDataDraft(type: "webauthn.get", challenge: challenge, origin: origin),
            data: AuthenticatorDataDraft(rpID: rpID, flags: flags, signCount: signCount), userHandle: userHandle,
            key: key)
    }

    /// What a relying party would have stored.
    package func record() throws(VerificationError) -> CredentialRecord {
        CredentialRecord(
            id: try CredentialID(id), publicKey: try CredentialPublicKey(cose: cose), signCount: signCount,
            backupEligible: flags.contains(.backupEligible), userHandles: userHandle.map { [$0] } ?? [])
    }
}

import LatchkeyProtocol
import LatchkeyWire
import PasskeyVerifier

/// A passkey, as options name it to an authenticator.
package struct CredentialDescriptor: Sendable {
    package let id: CredentialID
    let transports: [String]

    fileprivate var wire: PasskeyDescriptor { PasskeyDescriptor(id: id.base64URL, transports: transports) }
}

/// A registration that has begun.
package struct BegunRegistration {
    package let account: Account
    package let publicKey: PasskeyCreationOptions

    init(
        _ ceremony: Ceremony, for account: Account, handle: UserHandle, excluding excluded: [CredentialDescriptor],
        policy: Policy
    ) {
        self.account = account
        publicKey = PasskeyCreationOptions(
            challenge: ceremony.challenge,
            rp: .init(id: policy.relyingParty(of: ceremony.site).id, name: ceremony.site?.name ?? policy.name),
            user: .init(id: handle.base64URL, name: account.name, displayName: account.displayName),
            pubKeyCredParams: policy.authenticators.algorithms.map { .init(alg: $0.rawValue) },
            timeout: Int(policy.lifetimes.challenge * 1000), excludeCredentials: excluded.map { $0.wire },
            authenticatorSelection: .init(userVerification: ceremony.userVerification.rawValue),
            attestation: policy.asksForAttestation ? "direct" : "none")
    }
}

/// A sign-in or confirmation that has begun.
package struct BegunAuthentication {
    package let allowed: [CredentialDescriptor]
    package let isForSite: Bool
    package let publicKey: PasskeyRequestOptions

    init(_ ceremony: Ceremony, allowing allowed: [CredentialDescriptor], policy: Policy) {
        self.allowed = allowed
        isForSite = ceremony.site != nil
        publicKey = PasskeyRequestOptions(
            challenge: ceremony.challenge, rpId: policy.relyingParty(of: ceremony.site).id,
            timeout: Int(policy.lifetimes.challenge * 1000), allowCredentials: allowed.map { $0.wire },
            userVerification: ceremony.userVerification.rawValue)
    }
}

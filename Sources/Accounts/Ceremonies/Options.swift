import PasskeyVerifier
import WireFormats

/// A passkey, as options name it to an authenticator.
package struct CredentialDescriptor: Sendable, JSONConvertible {
    package let id: CredentialID
    let transports: [String]

    package var json: JSON { ["type": "public-key", "id": id.base64URL, "transports": transports] }
}

/// `PublicKeyCredentialCreationOptionsJSON` of WebAuthn Level 3.
package struct CreationOptions: JSONConvertible {
    package let account: Account
    let excluded: [CredentialDescriptor]
    let ceremony: Ceremony
    let policy: Policy

    package var challenge: String { ceremony.challenge }

    package var json: JSON {
        let algorithms = policy.authenticators.algorithms.map { ["type": "public-key", "alg": $0.rawValue] as JSON }
        let selection: JSON = [
            "residentKey": "required", "requireResidentKey": true,
            "userVerification": ceremony.userVerification.rawValue,
        ]
        return [
            "challenge": challenge,
            "rp": ["id": policy.relyingParty.id, "name": policy.name] as JSON,
            "user": ["id": Base64.url(account.id.handle), "name": account.name, "displayName": account.displayName]
                as JSON,
            "pubKeyCredParams": algorithms,
            "timeout": Int(policy.lifetimes.challenge * 1000),
            "excludeCredentials": excluded,
            "authenticatorSelection": selection,
            "attestation": policy.asksForAttestation ? "direct" : "none",
        ]
    }
}

/// `PublicKeyCredentialRequestOptionsJSON` of WebAuthn Level 3.
package struct RequestOptions: JSONConvertible {
    package let allowed: [CredentialDescriptor]
    let ceremony: Ceremony
    let policy: Policy

    package var challenge: String { ceremony.challenge }

    package var json: JSON {
        [
            "challenge": challenge,
            "rpId": policy.relyingParty.id,
            "timeout": Int(policy.lifetimes.challenge * 1000),
            "allowCredentials": allowed,
            "userVerification": ceremony.userVerification.rawValue,
        ]
    }
}

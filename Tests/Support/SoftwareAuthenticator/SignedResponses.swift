import LatchkeyWire

/// The raw parts of a registration. Changing one now breaks whatever signature covers it.
package struct SignedRegistration: Sendable {
    package var id: [UInt8]
    package var clientDataJSON: [UInt8]
    package var attestationObject: [UInt8]
    package var transports: [String]

    /// The standard `RegistrationResponseJSON`.
    package var json: JSON {
        credentialJSON(
            id: id,
            response: [
                "clientDataJSON": Base64.url(clientDataJSON), "attestationObject": Base64.url(attestationObject),
                "transports": transports,
            ])
    }

    /// The fields at top level in padded standard base64, as native apps tend to send them.
    package var flatJSON: JSON {
        ["clientDataJSON": Base64.standard(clientDataJSON), "attestationObject": Base64.standard(attestationObject)]
    }
}

/// The raw parts of a sign-in. Changing one now breaks whatever signature covers it.
package struct SignedAssertion: Sendable {
    package var id: [UInt8]
    package var clientDataJSON: [UInt8]
    package var authenticatorData: [UInt8]
    package var signature: [UInt8]
    package var userHandle: [UInt8]?

    /// The standard `AuthenticationResponseJSON`.
    package var json: JSON { credentialJSON(id: id, response: fields(encodedBy: Base64.url)) }

    /// The fields at top level in padded standard base64, as native apps tend to send them.
    package var flatJSON: JSON {
        var json = fields(encodedBy: Base64.standard)
        json["credentialId"] = .string(Base64.standard(id))
        return json
    }

    private func fields(encodedBy encode: ([UInt8]) -> String) -> JSON {
        var json: JSON = [
            "clientDataJSON": encode(clientDataJSON), "authenticatorData": encode(authenticatorData),
            "signature": encode(signature),
        ]
        json["userHandle"] = userHandle.map { .string(encode($0)) }
        return json
    }
}

private func credentialJSON(id: [UInt8], response: JSON) -> JSON {
    [
        "id": Base64.url(id), "rawId": Base64.url(id), "type": "public-key", "response": response,
        "clientExtensionResults": JSON.object([]),
    ]
}

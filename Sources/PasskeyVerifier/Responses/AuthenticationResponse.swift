import LatchkeyWire

/// What a client sends after `navigator.credentials.get()`. Nothing in it is verified yet.
public struct AuthenticationResponse: Sendable {
    /// Use it to look up the ``CredentialRecord``.
    public let credentialID: CredentialID
    /// The client data as received.
    public let clientDataJSON: [UInt8]
    /// The client data, decoded.
    public let clientData: ClientData
    /// The authenticator data as received.
    public let authenticatorData: [UInt8]
    /// The signature as received.
    public let signature: [UInt8]
    /// Nil if it was missing or empty. It is not signed, so never let it choose the account.
    public let userHandle: [UInt8]?

    /// Makes a response from its decoded fields.
    public init(
        credentialID: CredentialID, clientDataJSON: [UInt8], authenticatorData: [UInt8], signature: [UInt8],
        userHandle: [UInt8]?
    ) throws(VerificationError) {
        try Part.authenticatorData.checkSize(of: authenticatorData)
        try Part.response.checkSize(of: signature)
        self.credentialID = credentialID
        self.clientDataJSON = clientDataJSON
        clientData = try ClientData(parsing: clientDataJSON)
        self.authenticatorData = authenticatorData
        self.signature = signature
        self.userHandle = userHandle?.isEmpty == false ? userHandle : nil
    }

    /// Reads an `AuthenticationResponseJSON`, which is what the credential's `toJSON()` gives.
    public init(json: [UInt8]) throws(VerificationError) {
        try self.init(json: JSON(parsing: json, of: .response))
    }

    package init(json: JSON) throws(VerificationError) {
        let credential = try CredentialJSON(json)
        guard let id = try credential.credentialID() else {
            throw Part.response.malformed("the credential id (id, rawId or credentialId) is missing")
        }
        try self.init(
            credentialID: id, clientDataJSON: credential.bytes("clientDataJSON"),
            authenticatorData: credential.bytes("authenticatorData"), signature: credential.bytes("signature"),
            userHandle: credential.userHandle())
    }
}

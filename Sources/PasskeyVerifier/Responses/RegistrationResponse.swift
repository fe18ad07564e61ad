import LatchkeyWire

/// What a client sends after `navigator.credentials.create()`. Nothing in it is verified yet.
public struct RegistrationResponse: Sendable {
    private static let maximumTransports: Int = 16
    private static let maximumTransportLength: Int = 32

    /// The id that the client reports, if any. It must match the one inside the attestation object.
    public let credentialID: CredentialID?
    /// The client data as received.
    public let clientDataJSON: [UInt8]
    /// The client data, decoded.
    public let clientData: ClientData
    /// The attestation object as received.
    public let attestationObject: [UInt8]
    /// How the client can reach the authenticator. Unknown names are kept: the first 16, cut to 32 characters.
    public let transports: [String]

    /// For apps that rewrite the flags: with format `none`, AT and ED are inferred from the bytes present.
    package var infersDataFlags: Bool = false

    /// Makes a response from its decoded fields.
    public init(
        credentialID: CredentialID?, clientDataJSON: [UInt8], attestationObject: [UInt8], transports: [String] = []
    ) throws(VerificationError) {
        try Part.attestationObject.checkSize(of: attestationObject)
        self.credentialID = credentialID
        self.clientDataJSON = clientDataJSON
        clientData = try ClientData(parsing: clientDataJSON)
        self.attestationObject = attestationObject
        self.transports = transports.prefix(Self.maximumTransports).map { $0.clipped(to: Self.maximumTransportLength) }
    }

    /// Reads a `RegistrationResponseJSON`, which is what the credential's `toJSON()` gives.
    public init(json: [UInt8]) throws(VerificationError) {
        try self.init(json: JSON(parsing: json, of: .response))
    }

    package init(json: JSON) throws(VerificationError) {
        let credential = try CredentialJSON(json)
        try self.init(
            credentialID: credential.credentialID(), clientDataJSON: credential.bytes("clientDataJSON"),
            attestationObject: credential.bytes("attestationObject"), transports: credential.transports)
    }
}

import LatchkeyWire

extension CredentialRecord {
    /// The record to store for a new credential, whose options named `userHandle`.
    public init(_ registration: VerifiedRegistration, userHandle: some Sequence<UInt8>) {
        self.init(
            id: registration.credentialID, publicKey: registration.publicKey, signCount: registration.signCount,
            backupEligible: registration.backupEligible, userHandles: [Array(userHandle)])
    }

    /// Takes over what a sign-in with this credential has changed. Store the record again afterwards.
    public mutating func update(after authentication: VerifiedAuthentication) {
        signCount = max(signCount, authentication.signCount)
        backupEligible = authentication.backupEligible
    }
}

extension CredentialRecord: Codable {
    private enum CodingKeys: CodingKey {
        case id, publicKey, signCount, backupEligible, userHandles
    }

    /// Reads a stored record. A damaged id or key throws a ``VerificationError``.
    public init(from decoder: any Decoder) throws {
        let members = try decoder.container(keyedBy: CodingKeys.self)
        let handles = try members.decode([String].self, forKey: .userHandles).map { text in
            guard let bytes = Base64.decode(text) else {
                throw DecodingError.dataCorruptedError(
                    forKey: .userHandles, in: members, debugDescription: "A user handle is not base64.")
            }
            return bytes
        }
        self.init(
            id: try CredentialID(base64URL: members.decode(String.self, forKey: .id)),
            publicKey: try CredentialPublicKey(base64URL: members.decode(String.self, forKey: .publicKey)),
            signCount: try members.decode(UInt32.self, forKey: .signCount),
            backupEligible: try members.decodeIfPresent(Bool.self, forKey: .backupEligible), userHandles: handles)
    }

    /// Writes each property under its own name, with bytes as unpadded base64url.
    public func encode(to encoder: any Encoder) throws {
        var members = encoder.container(keyedBy: CodingKeys.self)
        try members.encode(id.base64URL, forKey: .id)
        try members.encode(publicKey.base64URL, forKey: .publicKey)
        try members.encode(signCount, forKey: .signCount)
        try members.encodeIfPresent(backupEligible, forKey: .backupEligible)
        try members.encode(userHandles.map(Base64.url), forKey: .userHandles)
    }
}

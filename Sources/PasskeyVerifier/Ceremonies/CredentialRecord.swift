/// What a relying party stored about a credential, as far as a sign-in needs it (§4, "Credential Record").
public struct CredentialRecord: Sendable {
    /// From the registration.
    public var id: CredentialID
    /// From the registration.
    public var publicKey: CredentialPublicKey
    /// The highest counter seen so far.
    public var signCount: UInt32
    /// Whether the key may be synced. If it is not known, as after an import, the assertion's own flag is used.
    public var backupEligible: Bool?
    /// The handles of the account that owns the credential. A handle in a response must be one of these.
    public var userHandles: [[UInt8]]

    /// Makes a record from stored values.
    public init(
        id: CredentialID, publicKey: CredentialPublicKey, signCount: UInt32, backupEligible: Bool?,
        userHandles: [[UInt8]]
    ) {
        self.id = id
        self.publicKey = publicKey
        self.signCount = signCount
        self.backupEligible = backupEligible
        self.userHandles = userHandles
    }
}

/// Which authenticators a relying party accepts. The default takes any whose statement is valid, trusted or not.
public struct AuthenticatorPolicy: Sendable {
    /// The algorithms that the creation options offered.
    public var algorithms: [COSEAlgorithm]
    /// Whether a new credential needs a chain that ends at ``roots``, or at its model's roots in ``metadata``.
    public var requiresTrustedAttestation: Bool
    /// The only models that may register. An AAGUID is a mere label until it is trusted, so this requires trust too.
    public var allowedAAGUIDs: Set<AAGUID>?
    /// Models that may not register. Unless trust is required, an authenticator can avoid this by claiming another.
    public var deniedAAGUIDs: Set<AAGUID>
    /// Whether synced passkeys are refused, at registration and at every sign-in.
    public var requiresDeviceBoundKey: Bool
    /// Roots that may vouch for any model.
    public var roots: TrustRoots?
    /// Names, status reports, and roots that each vouch only for their own model.
    public var metadata: Metadata?

    /// Every argument is described at its property.
    public init(
        algorithms: [COSEAlgorithm] = COSEAlgorithm.recommended, requiresTrustedAttestation: Bool = false,
        allowedAAGUIDs: Set<AAGUID>? = nil, deniedAAGUIDs: Set<AAGUID> = [], requiresDeviceBoundKey: Bool = false,
        roots: TrustRoots? = nil, metadata: Metadata? = nil
    ) {
        self.algorithms = algorithms
        self.requiresTrustedAttestation = requiresTrustedAttestation
        self.allowedAAGUIDs = allowedAAGUIDs
        self.deniedAAGUIDs = deniedAAGUIDs
        self.requiresDeviceBoundKey = requiresDeviceBoundKey
        self.roots = roots
        self.metadata = metadata
    }

    func checkDeviceBinding(backupEligible: Bool, checks: Checklist) throws(VerificationError) {
        guard requiresDeviceBoundKey else { return }
        try checks.require(
            !backupEligible, else: .keyNotDeviceBound, "Only passkeys that cannot leave their device are allowed.",
            expected: "BE=0", received: "BE=1")
    }
}

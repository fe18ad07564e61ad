import LatchkeyCrypto

/// A signature algorithm, by its number in the IANA COSE registry.
public enum COSEAlgorithm: Int, Sendable, CaseIterable {
    case es256 = -7
    /// Ed25519, under the number that authenticators use.
    case edDSA = -8
    case rs256 = -257
    case es384 = -35
    case es512 = -36
    case rs384 = -258
    case rs512 = -259
    case ps256 = -37
    case ps384 = -38
    case ps512 = -39
    case esp256 = -9
    case esp384 = -51
    case esp512 = -52
    case ed25519 = -19
    case ed448 = -53
    /// RSA with SHA-1. Windows Hello's TPM statements need it, and nothing else may use it.
    case rs1 = -65535

    /// What to offer by default, best first. Every known authenticator has one of these.
    public static let recommended: [COSEAlgorithm] = [.es256, .edDSA, .rs256]

    /// Every algorithm that a credential may use.
    public static let credentialAlgorithms: [COSEAlgorithm] = allCases.filter { $0 != .rs1 }

    /// Reads a registry name such as `ES256`, in any case.
    public init?(name: String) {
        guard let match = Self.allCases.first(where: { $0.name.lowercased() == name.lowercased() }) else { return nil }
        self = match
    }

    /// The name in the registry.
    public var name: String {
        switch self {
        case .es256: "ES256"
        case .edDSA: "EdDSA"
        case .rs256: "RS256"
        case .es384: "ES384"
        case .es512: "ES512"
        case .rs384: "RS384"
        case .rs512: "RS512"
        case .ps256: "PS256"
        case .ps384: "PS384"
        case .ps512: "PS512"
        case .esp256: "ESP256"
        case .esp384: "ESP384"
        case .esp512: "ESP512"
        case .ed25519: "Ed25519"
        case .ed448: "Ed448"
        case .rs1: "RS1"
        }
    }

    package var scheme: SignatureScheme {
        switch self {
        case .es256, .esp256: .ecdsa(.sha256)
        case .es384, .esp384: .ecdsa(.sha384)
        case .es512, .esp512: .ecdsa(.sha512)
        case .edDSA, .ed25519, .ed448: .eddsa
        case .rs1: .rsaPKCS1(.sha1)
        case .rs256: .rsaPKCS1(.sha256)
        case .rs384: .rsaPKCS1(.sha384)
        case .rs512: .rsaPKCS1(.sha512)
        case .ps256: .rsaPSS(.sha256)
        case .ps384: .rsaPSS(.sha384)
        case .ps512: .rsaPSS(.sha512)
        }
    }

    /// Whether a credential may pair this algorithm with the key. §5.8.5 ties each algorithm to one curve.
    func suitsCredential(_ key: KeyMaterial) -> Bool {
        switch key {
        case .ellipticCurve(.p256, _, _): self == .es256 || self == .esp256
        case .ellipticCurve(.p384, _, _): self == .es384 || self == .esp384
        case .ellipticCurve(.p521, _, _): self == .es512 || self == .esp512
        case .edwards(.ed25519, _): self == .edDSA || self == .ed25519
        case .edwards(.ed448, _): self == .ed448
        case .rsa: [.rs256, .rs384, .rs512, .ps256, .ps384, .ps512].contains(self)
        }
    }

    /// The same for a certificate's key, where only the fully specified algorithms name a curve.
    func suitsCertificate(_ key: KeyMaterial) -> Bool {
        switch (self, key) {
        case (.es256, .ellipticCurve), (.es384, .ellipticCurve), (.es512, .ellipticCurve): true
        case (.edDSA, .edwards), (.rs1, .rsa): true
        default: suitsCredential(key)
        }
    }

    func verifies(_ signature: [UInt8], of message: [UInt8], by key: PublicKey) -> Bool {
        guard case .ecdsa = scheme else { return key.verifies(signature, of: message, scheme: scheme) }
        return ECDSASignature.strict(signature).map { key.verifies($0, of: message, scheme: scheme) } ?? false
    }
}

import FoundationEssentials
import LatchkeyWire
import OAuth
import PasskeyVerifier
import SoftwareAuthenticator

/// One ceremony, attested in every format. Mutation starts from these, so that it reaches deep into each parser.
enum Samples {
    static let passkey: Passkey = Passkey(rpID: "example.org", origin: "https://example.org", userHandle: [1, 2, 3])
    static let draft: RegistrationDraft = passkey.registration(challenge: challenge)
    static let assertion: SignedAssertion = passkey.assertion(challenge: challenge).signed()
    static let rsaKey: PrivateKey = PrivateKey(.rs256)
    static let authority: TestAuthority = TestAuthority()

    static let attesters: [Attester] = [
        .none, .packedSelf, .packed(authority), .tpm(authority), .androidKey(authority), .apple(authority),
        .safetyNet(authority, atUnixTime: time), .u2f(authority), .compound([.packedSelf, .apple(authority)]),
    ]

    private static let challenge: [UInt8] = Array(1...32)
    private static let time: Int = 1_750_000_000
    private static let policy: AuthenticatorPolicy = AuthenticatorPolicy(
        algorithms: COSEAlgorithm.credentialAlgorithms, roots: try? TrustRoots(pem: authority.pem))

    static func register(_ attestationObject: [UInt8]) throws -> VerifiedRegistration {
        try RelyingParty(id: passkey.rpID, origins: [passkey.origin]).verifyRegistration(
            RegistrationResponse(
                credentialID: nil, clientDataJSON: draft.client.bytes, attestationObject: attestationObject),
            challenge: Challenge(challenge), policy: policy, at: Date(timeIntervalSince1970: Double(time)))
    }
}

extension Parser {
    /// Valid inputs.
    package var samples: [[UInt8]] {
        let extensions = CBOR.object([
            "credProtect": .integer(2), "list": .array([.opaque([0xf5]), .integer(-70_000)]),
        ])
        switch self {
        case .cbor:
            return [extensions.encoded, Samples.passkey.cose, Samples.draft.signed().attestationObject]
        case .authenticatorData:
            var extended = Samples.draft.data
            extended.extensions = extensions
            return [Samples.assertion.authenticatorData, Samples.draft.data.bytes, extended.bytes]
        case .coseKey:
            return ([.es256, .es512, .edDSA, .ed448].map { PrivateKey($0) } + [Samples.rsaKey]).map(\.cose.encoded)
        case .tpm:
            return [Samples.passkey.key, Samples.rsaKey].flatMap { key in
                let attester = Attester.tpm(Samples.authority) {
                    ($0.key, $0.certificate.key, $0.wrapsSignature) = (key.material, key, true)
                }
                let statement = attester.statement(Samples.draft)
                return ["pubArea", "certInfo", "sig"].compactMap { statement[$0]?.bytes }
            }
        case .der:
            return [Samples.authority.certificate, AndroidKeyDraft().description(challenge: [1, 2]).encoded]
        case .ecdsaSignature:
            return [Samples.assertion.signature]
        case .registration:
            return Samples.attesters.map { attester in
                Samples.draft.signed { $0.attestation = attester }.attestationObject
            }
        case .credentialJSON:
            return [Samples.assertion.json, Samples.assertion.flatJSON, Samples.draft.signed().json].map(\.bytes)
        case .json:
            return [
                Samples.draft.client.bytes, Array(#" [-1.5e+3, null, {"é\n": "\ud83d\udd11\ud800"}, [true]] "#.utf8),
            ]
        case .base64:
            return ["", "QQ==", "QUI", "-_-_", "+/+/QUJD"].map { Array($0.utf8) }
        case .query:
            return [Array("operation=login&username=Ren%C3%A9+B&empty=&bare&100%".utf8)]
        case .redirectURI:
            return (OAuthProperties.registered + ["http://127.0.0.1:5000/cb", "http://[::1]:1/?a"]).map {
                Array($0.utf8)
            }
        case .authorizationRequest:
            return [Array(OAuthProperties.request.utf8)]
        case .clientCredentials:
            return ["app:lks_secret", "a%3Ab+c:d:%C3%A9", "public:"].map { Array($0.utf8) }
        case .opaqueToken:
            return OpaqueToken.Kind.allCases.map { Array(OpaqueToken($0).text.utf8) }
        case .signedToken:
            return [Array(OAuthProperties.signedToken.utf8)]
        case .cookie:
            return [Array("__Host-session=abc; theme = \"dark\";bare;\tx=a=b".utf8)]
        }
    }
}

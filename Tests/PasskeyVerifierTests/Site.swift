import FoundationEssentials
import LatchkeyWire
import PasskeyVerifier
import SoftwareAuthenticator
import Testing

typealias Check = VerificationError.Check

/// A relying party and a passkey that suits it. A test changes one thing, then registers or signs in.
struct Site {
    static let unixTime: Int = 1_750_000_000
    static let time: Date = Date(timeIntervalSince1970: Double(unixTime))
    static let authority: TestAuthority = TestAuthority()
    static let rsaKey: PrivateKey = PrivateKey(.rs256)
    static let model: AAGUID = AAGUID("11111111-2222-3333-4444-555555555555") ?? .zero
    static let otherModel: AAGUID = AAGUID("aaaaaaaa-bbbb-cccc-dddd-eeeeeeeeeeee") ?? .zero

    var party: RelyingParty = RelyingParty(id: "example.org", origins: ["https://example.org"])
    var passkey: Passkey
    var challenge: Challenge = .random()
    var userVerification: UserVerification = .required
    var policy: AuthenticatorPolicy

    init(key: PrivateKey = PrivateKey(), policy: AuthenticatorPolicy = .init()) {
        passkey = Passkey(rpID: "example.org", origin: "https://example.org", userHandle: [7, 7], key: key)
        passkey.aaguid = Self.model
        self.policy = policy
    }

    var registration: RegistrationDraft { passkey.registration(challenge: challenge.bytes) }
    var assertion: AssertionDraft { passkey.assertion(challenge: challenge.bytes) }

    @discardableResult
    func register(_ attester: Attester = .none, spoil: (inout RegistrationDraft) -> Void = { _ in }) throws
        -> VerifiedRegistration
    {
        var draft = registration
        draft.attestation = attester
        return try register(RegistrationResponse(json: draft.signed(after: spoil).json.bytes))
    }

    @discardableResult
    func register(_ response: RegistrationResponse) throws -> VerifiedRegistration {
        try party.verifyRegistration(
            response, challenge: challenge, userVerification: userVerification, policy: policy, at: Self.time)
    }

    @discardableResult
    func signIn(spoil: (inout AssertionDraft) -> Void = { _ in }) throws -> VerifiedAuthentication {
        try signIn(assertion.signed(after: spoil).json)
    }

    @discardableResult
    func signIn(_ json: JSON, record: CredentialRecord? = nil) throws -> VerifiedAuthentication {
        try party.verifyAuthentication(
            AuthenticationResponse(json: json.bytes), challenge: challenge, credential: record ?? passkey.record(),
            userVerification: userVerification, policy: policy)
    }
}

/// Expects that exactly this check fails.
@discardableResult
func expectRefusal<Result>(
    _ check: Check, sourceLocation: SourceLocation = #_sourceLocation, _ body: () throws -> Result
) -> VerificationError? {
    let error = #expect(throws: VerificationError.self, sourceLocation: sourceLocation) { try body() }
    #expect(error?.check == check, "\(error?.reason ?? "accepted")", sourceLocation: sourceLocation)
    return error
}

/// Expects that a registration with this statement fails exactly this check.
func expectRefusal(_ check: Check, of attester: Attester, sourceLocation: SourceLocation = #_sourceLocation) {
    expectRefusal(check, sourceLocation: sourceLocation) { try Site().register(attester) }
}

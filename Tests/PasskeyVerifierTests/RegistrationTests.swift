import LatchkeyCrypto
import LatchkeyWire
import PasskeyVerifier
import SoftwareAuthenticator
import Testing

struct RegistrationTests {
    private func register(key: CBOR) throws -> VerifiedRegistration {
        try Site(policy: .init(algorithms: COSEAlgorithm.allCases)).register { $0.data.credential?.publicKey = key }
    }

    private func key(_ original: PrivateKey = PrivateKey(), setting label: Int, to value: CBOR?) -> CBOR {
        var key = original.cose
        key.set(.integer(label), to: value)
        return key
    }

    @Test(arguments: COSEAlgorithm.credentialAlgorithms)
    func registersAndSignsInWith(_ algorithm: COSEAlgorithm) throws {
        let site = Site(key: PrivateKey(algorithm), policy: .init(algorithms: [algorithm]))
        let result = try site.register(.packedSelf)
        #expect(result.publicKey.algorithm == algorithm && result.publicKey.cose == site.passkey.cose)
        #expect(try site.signIn().credentialID == result.credentialID)
        #expect(COSEAlgorithm(name: algorithm.name.uppercased()) == algorithm)
        #expect(try CredentialPublicKey(pem: site.passkey.pem, algorithm: algorithm) == result.publicKey)
    }

    @Test func reportsWhatMustBeStored() throws {
        let site = Site()
        let result = try site.register {
            ($0.data.signCount, $0.data.flags) = (9, $0.data.flags.subtracting(.backedUp))
        }
        #expect(result.credentialID.bytes == site.passkey.id && result.signCount == 9)
        #expect(result.userVerified && result.backupEligible && !result.backedUp && !result.trusted)
        #expect(result.aaguid.description == "11111111-2222-3333-4444-555555555555")
        #expect(
            result.format == "none" && result.attestationType == .none && result.transports == ["internal", "hybrid"])
    }

    @Test func refusesAnAlgorithmThatWasNotOffered() {
        expectRefusal(.algorithmNotAllowed) { try Site(key: PrivateKey(.es384)).register() }
        expectRefusal(.unsupportedAlgorithm) { try register(key: key(setting: 3, to: .integer(-47))) }
        expectRefusal(.unsupportedAlgorithm) { try register(key: key(Site.rsaKey, setting: 3, to: .integer(-65535))) }
    }

    @Test func refusesAKeyThatCouldNeverSignInSafely() {
        let keys: [CBOR] = [
            key(setting: 3, to: .integer(-35)), key(setting: 3, to: .integer(-257)), key(setting: 1, to: .integer(4)),
            key(setting: -1, to: .integer(2)), key(setting: -3, to: .bytes([1])),
            key(setting: -2, to: .bytes(Array(1...33))), key(PrivateKey(.ed448), setting: 3, to: .integer(-8)),
            key(PrivateKey(.edDSA), setting: -2, to: .bytes(Array(1...31))),
            key(PrivateKey(.edDSA), setting: -2, to: .bytes([UInt8](repeating: 0, count: 32))),
            PrivateKey(.rs256, rsaBits: 1024).cose, key(Site.rsaKey, setting: -2, to: .bytes([1])),
            key(Site.rsaKey, setting: -2, to: .bytes(Array(1...9))),
            key(Site.rsaKey, setting: -1, to: .bytes([UInt8](repeating: 0xfe, count: 256))),
        ]
        for key in keys { expectRefusal(.invalidPublicKey) { try register(key: key) } }
        for key in [key(setting: 3, to: nil), key(setting: -3, to: .opaque([0xf5])), .integer(1)] {
            expectRefusal(.malformedPublicKey) { try register(key: key) }
        }
    }

    @Test func restoresACoordinatesLeadingZero() throws {
        // Half of all P-521 coordinates begin with a zero byte.
        let keys = sequence(first: PrivateKey(.es512)) { _ in PrivateKey(.es512) }
        let owner = try #require(keys.first { $0.cose[-2]?.bytes?.first == 0 })
        let x = try #require(owner.cose[-2]?.bytes)
        let site = Site(key: owner)
        var record = try site.passkey.record()
        record.publicKey = try register(key: key(owner, setting: -2, to: .bytes(Array(x.dropFirst())))).publicKey
        try site.signIn(site.assertion.signed().json, record: record)
    }

    @Test(arguments: [-2, -3])
    func dropsOnlyAZeroBeforeACoordinate(_ label: Int) throws {
        let site = Site()
        let coordinate = try #require(site.passkey.key.cose[label]?.bytes)
        func prefixed(_ byte: UInt8) -> CBOR { key(site.passkey.key, setting: label, to: .bytes([byte] + coordinate)) }
        var record = try site.passkey.record()
        record.publicKey = try register(key: prefixed(0)).publicKey
        try site.signIn(site.assertion.signed().json, record: record)
        expectRefusal(.invalidPublicKey) { try register(key: prefixed(1)) }
    }

    @Test func keepsTheKeyAsSentWhateverSurroundsIt() throws {
        let site = Site()
        let result = try site.register(.packedSelf) {
            $0.reversesKeys = true
            $0.data.credential?.publicKey = site.passkey.key.cose.reversed
            $0.data.extensions = .object(["credProtect": .integer(2)])
        }
        #expect(result.publicKey.cose == site.passkey.key.cose.reversed.encoded)
    }

    @Test func repairsFirefoxsEd25519Key() throws {
        let owner = PrivateKey(.edDSA)
        let broken =
            try #require(Hex.decode("a301634f4b500327206745643235353139215820")) + owner.cose.encoded.suffix(32)
        #expect(try register(key: .opaque(broken)).publicKey.cose == owner.cose.encoded)
    }

    @Test func readsFirefoxsPointAsAnArrayOfBytes() throws {
        let owner = PrivateKey(.edDSA)
        let prefix = try #require(Hex.decode("a301634f4b50032720674564323535313921"))
        let point = owner.cose.encoded.suffix(32).map { CBOR.integer(Int($0)) }
        #expect(try register(key: .opaque(prefix + CBOR.array(point).encoded)).publicKey.cose == owner.cose.encoded)
        for wrong in [Array(point.dropLast()), point.dropLast() + [.integer(256)], point + [.integer(0)]] {
            #expect(throws: VerificationError.self) { try register(key: .opaque(prefix + CBOR.array(wrong).encoded)) }
        }
    }

    @Test(arguments: [(0, false), (1, true), (1023, true), (1024, false)])
    func boundsTheCredentialID(length: Int, isAllowed: Bool) throws {
        var site = Site()
        site.passkey.id = SecureRandom.bytes(length)
        let response = try RegistrationResponse(json: site.registration.signed().flatJSON)
        #expect((try? site.register(response))?.credentialID.bytes == (isAllowed ? site.passkey.id : nil))
    }

    @Test func refusesAnIDThatIsNotTheAttestedOne() {
        expectRefusal(.credentialIDMismatch) { try Site().register { $0.id = [1] } }
    }

    @Test func needsACredential() {
        expectRefusal(.malformedAuthenticatorData) { try Site().register { $0.data.credential = nil } }
    }

    @Test(arguments: [AuthenticatorData.Flags.attestedCredentialData, .extensionData], [true, false])
    func infersDataFlagsOnlyWhenAskedAndUnsigned(wrong: AuthenticatorData.Flags, hasExtensions: Bool) throws {
        let site = Site()
        func register(_ attester: Attester, inferring: Bool) throws -> VerifiedRegistration {
            let signed = site.registration.signed {
                ($0.attestation, $0.data.extensions) = (attester, hasExtensions ? .map([]) : nil)
                $0.data.flags.formSymmetricDifference(wrong)
            }
            var response = try RegistrationResponse(json: signed.json)
            response.infersDataFlags = inferring
            return try site.register(response)
        }
        #expect(try register(.none, inferring: true).publicKey.cose == site.passkey.cose)
        expectRefusal(.malformedAuthenticatorData) { try register(.none, inferring: false) }
        expectRefusal(.malformedAuthenticatorData) { try register(.packedSelf, inferring: true) }
    }

    @Test func readsKeysAsOtherServersStoreThem() throws {
        let cose = Site.rsaKey.cose.encoded
        #expect(try CredentialPublicKey(coseWithTrailingBytes: cose + [0xa0]).cose == cose)
        #expect(try CredentialPublicKey(pem: Site.rsaKey.publicPEM).algorithm == .rs256)
        expectRefusal(.malformedPublicKey) { try CredentialPublicKey(cose: cose + [0xa0]) }
        expectRefusal(.malformedPublicKey) { try CredentialPublicKey(pem: "") }
        expectRefusal(.invalidPublicKey) { try CredentialPublicKey(pem: Site.rsaKey.publicPEM, algorithm: .es256) }
    }
}

import LatchkeyWire
import PasskeyVerifier
import SoftwareAuthenticator
import Testing

struct AuthenticationTests {
    @Test func refusesAnotherKeyOrCredential() {
        expectRefusal(.badSignature) { try Site().signIn { $0.key = PrivateKey() } }
        expectRefusal(.credentialIDMismatch) { try Site().signIn { $0.id = [1] } }
    }

    @Test(arguments: [(0, 0), (0, 1), (5, 6), (0x7fff_ffff, 0xffff_ffff)] as [(UInt32, UInt32)])
    func acceptsACounterThatRisesOrStaysZero(stored: UInt32, received: UInt32) throws {
        var site = Site()
        (site.passkey.flags, site.passkey.signCount) = ([.userPresent, .userVerified], stored)
        let result = try site.signIn { $0.data.signCount = received }
        #expect(result.signCount == received && !result.counterRegressed)
    }

    @Test(arguments: [0, 4, 5] as [UInt32])
    func aCounterThatDoesNotRiseIsFatalOnlyForADeviceBoundKey(_ received: UInt32) throws {
        var site = Site()
        site.passkey.signCount = 5
        #expect(try site.signIn { $0.data.signCount = received }.counterRegressed)

        site.passkey.flags = [.userPresent, .userVerified]
        expectRefusal(.counterRegressed) { try site.signIn { $0.data.signCount = received } }
        // What was stored decides, or a clone would only have to set the flag.
        expectRefusal(.counterRegressed) {
            try site.signIn { ($0.data.signCount, $0.data.flags) = (received, $0.data.flags.union(.backupEligible)) }
        }
    }

    @Test func anImportedCredentialIsJudgedByItsOwnFlag() throws {
        let site = Site()
        var record = try site.passkey.record()
        (record.backupEligible, record.signCount) = (nil, 5)
        #expect(try site.signIn(site.assertion.signed().json, record: record).counterRegressed)
        let deviceBound = site.assertion.signed { $0.data.flags = [.userPresent, .userVerified] }
        expectRefusal(.counterRegressed) { try site.signIn(deviceBound.json, record: record) }
    }

    @Test func aForgeryNeverReportsAClone() {
        var site = Site()
        (site.passkey.flags, site.passkey.signCount) = ([.userPresent, .userVerified], 5)
        expectRefusal(.badSignature) { try site.signIn { $0.key = PrivateKey() } }
    }

    @Test(arguments: [true, false])
    func backupEligibilityMayChange(to isEligible: Bool) throws {
        var site = Site()
        let plain: AuthenticatorData.Flags = [.userPresent, .userVerified]
        site.passkey.flags = isEligible ? plain : plain.union(.backupEligible)
        let result = try site.signIn { $0.data.flags.formSymmetricDifference(.backupEligible) }
        #expect(result.backupEligible == isEligible)
    }

    @Test func aKeyThatWasOnceSyncedIsNotDeviceBound() {
        let site = Site(policy: .init(requiresDeviceBoundKey: true))
        expectRefusal(.keyNotDeviceBound) { try site.signIn { $0.data.flags = [.userPresent, .userVerified] } }
    }

    @Test func aUserHandleMustBeTheOwnersIfGiven() throws {
        let site = Site()
        expectRefusal(.userHandleMismatch) { try site.signIn { $0.userHandle = [7] } }
        var record = try site.passkey.record()
        record.userHandles = []
        expectRefusal(.userHandleMismatch) { try site.signIn(site.assertion.signed().json, record: record) }
        for absent in [JSON.string(""), .null, nil] {
            var json = site.assertion.signed().json
            json["response"]?["userHandle"] = absent
            try site.signIn(json, record: record)
        }
    }

    @Test func ignoresAttestedCredentialData() throws {
        let site = Site()
        var credential = site.registration.data.credential
        credential?.id = []
        credential?.publicKey = .map([])
        let result = try site.signIn { ($0.data.credential, $0.data.extensions) = (credential, .map([])) }
        #expect(result.credentialID.bytes == site.passkey.id)
    }

    @Test func acceptsSpareZerosInASignatureButNoOtherFlaw() throws {
        let site = Site()
        var signed = site.assertion.signed()
        let good = signed.signature
        let numbers = try #require(DER(decoding: good)?.children(of: .sequence))
        signed.signature = DER.sequence(numbers.map { DER(.integer, [0, 0] + $0.content) }).encoded
        try site.signIn(signed.json)

        let flawed: [[UInt8]] = [
            good + [0], good.dropLast(), [0x30, good[1] + 1] + good.dropFirst(2), [0x30, 0x81] + good.dropFirst(),
            DER.sequence(numbers + [.small(1)]).encoded, DER.sequence([.small(0), .small(0)]).encoded,
            DER.sequence(numbers.map { .octets($0.content) }).encoded, [],
        ]
        for signature in flawed {
            signed.signature = signature
            expectRefusal(.badSignature) { try site.signIn(signed.json) }
        }
    }
}

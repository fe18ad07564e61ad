import Foundation
import LatchkeyWire
import PasskeyVerifier
import Testing

@testable import Accounts

struct ChallengeSealTests {
    /// Computed outside this code from the documented layout, with the secret 00 01 … 1f and a binding of 32 sevens.
    private static let known = "AgAAAQGjGFxQe2RlZmdoaWprbG1ub3BxcnPkpxcTDbxlDIhI7OlRnh2C"

    private let seal = ChallengeSeal(secret: Array(0..<32))
    private let binding = [UInt8](repeating: 7, count: 32)

    private func open(_ challenge: String, over dialect: Dialect = .operations) -> Ceremony? {
        seal.open(challenge, over: dialect) { _, _ in binding }?.ceremony
    }

    @Test func readsTheReleasedLayout() throws {
        let ceremony = try #require(open(Self.known))
        #expect(ceremony.purpose == .signInNamed)
        #expect(ceremony.options.mode == .cookie)
        #expect(ceremony.userVerification == .preferred)
        #expect((ceremony.expiresAt.timeIntervalSince1970 * 1000).rounded() == 1_800_000_000_123)
        #expect(ceremony.id == Hex.encode(Array(100..<116)))
    }

    @Test func writesTheReleasedLayout() throws {
        let options = CeremonyOptions(dialect: Dialect(number: 3), mode: .token, binding: binding)
        let issued = seal.issue(
            .addPasskeyByGrant, options, userVerification: .discouraged, expiresAt: Date(timeIntervalSince1970: 65.5))
        let bytes = try #require(Base64.decode(issued.challenge))
        #expect(bytes.count == 42)
        #expect(Array(bytes.prefix(10)) == [5, 3, 1, 2, 0, 0, 0, 0, 0xff, 0xdc])
        #expect(open(issued.challenge, over: Dialect(number: 3))?.id == issued.id)
    }

    @Test func refusesEveryChangedBit() throws {
        let bytes = try #require(Base64.decode(Self.known))
        for bit in 0..<bytes.count * 8 {
            var changed = bytes
            changed[bit / 8] ^= 1 << (bit % 8)
            #expect(open(Base64.url(changed)) == nil, "bit \(bit)")
        }
        #expect(open(Base64.url(bytes + [0])) == nil)
        #expect(open(Base64.url(bytes.dropLast())) == nil)
    }

    @Test func refusesAnotherKeyClientOrDialect() {
        #expect(ChallengeSeal(secret: Array(1..<33)).open(Self.known, over: .operations) { _, _ in binding } == nil)
        for other in [nil, [], [UInt8](repeating: 8, count: 32)] {
            #expect(seal.open(Self.known, over: .operations) { _, _ in other } == nil)
        }
        #expect(open(Self.known, over: Dialect(number: 1)) == nil)
    }

    @Test func takesTheChallengesTextOnlyWhereTheDialectSignsIt() {
        let text = Base64.url(Array(Self.known.utf8))
        #expect(open(text) == nil)
        #expect(open(text, over: Dialect(number: 0, signsChallengeText: true))?.challenge == Self.known)
    }
}

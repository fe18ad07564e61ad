import LatchkeyCrypto
import LatchkeyWire
import Testing

struct PrimitiveTests {
    /// The start of each digest of "abc", from FIPS 180.
    @Test(arguments: [
        (Digest.sha1, 20, "a9993e364706816a"), (.sha256, 32, "ba7816bf8f01cfea"), (.sha384, 48, "cb00753f45a35e8b"),
        (.sha512, 64, "ddaf35a193617aba"),
    ])
    func digestsMatchTheStandard(digest: Digest, length: Int, start: String) {
        let hash = digest.hash(Array("abc".utf8))
        #expect(hash.count == length && Hex.encode(hash).hasPrefix(start))
    }

    @Test func hashesNothing() {
        #expect(Hex.encode(SHA256.hash([])) == "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855")
    }

    /// RFC 4231, test case 2.
    @Test func oneHMACKeyServesManyThreads() async {
        let key = HMACKey(Array("Jefe".utf8))
        let tags = await withTaskGroup(of: [UInt8].self) { group in
            for _ in 0..<200 { group.addTask { key.tag(Array("what do ya want for nothing?".utf8)) } }
            return await group.reduce(into: Set<String>()) { $0.insert(Hex.encode($1)) }
        }
        #expect(tags == ["5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843"])
    }

    @Test func anEmptyHMACKeyIsAKey() {
        #expect(Hex.encode(HMACKey([]).tag([])) == "b613679a0814d9ec772f95d778c35fc5ff1697c493715653c6c712144292c5ad")
    }

    @Test func randomBytesDiffer() {
        #expect(Set((0..<100).map { _ in SecureRandom.bytes(16) }).count == 100)
        #expect([0, 1, 1000].map { SecureRandom.bytes($0).count } == [0, 1, 1000])
    }

    @Test func constantTimeComparisonSeesEveryByteAndTheLength() {
        #expect(ConstantTime.equal([1, 2], [1, 2]) && ConstantTime.equal([], []))
        #expect([[0, 2], [1, 3], [1], [1, 2, 0]].allSatisfy { !ConstantTime.equal([1, 2], $0) })
    }
}

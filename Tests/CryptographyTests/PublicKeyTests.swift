import LatchkeyCrypto
import LatchkeyOpenSSL
import LatchkeyWire
import PasskeyVerifier
import SoftwareAuthenticator
import Testing

struct PublicKeyTests {
    @Test(arguments: [COSEAlgorithm.es256, .es384, .es512, .edDSA, .ed448, .rs256, .ps256])
    func verifiesOnlyWhatItsOwnerSigned(_ algorithm: COSEAlgorithm) throws {
        let owner = PrivateKey(algorithm)
        let key = try #require(PublicKey(pem: owner.publicPEM))
        let signature = owner.sign([1, 2, 3])
        #expect(key.material == owner.material && key.isSound)
        #expect(key.verifies(signature, of: [1, 2, 3], scheme: algorithm.scheme))
        #expect(!key.verifies(signature, of: [1, 2], scheme: algorithm.scheme))
        #expect(!key.verifies([], of: [1, 2, 3], scheme: algorithm.scheme))
        for other in COSEAlgorithm.allCases where other.scheme != algorithm.scheme {
            #expect(!key.verifies(signature, of: [1, 2, 3], scheme: other.scheme))
        }
        #expect(ERR_peek_error() == 0)
    }

    @Test func aRecycledKeyKeepsNothingOfItsLastOwner() throws {
        var last = PrivateKey()
        for _ in 0..<50 {
            let owner = PrivateKey()
            #expect(PublicKey(try #require(KeyMaterial(curve: .p256, x: [1], y: [1]))) == nil)
            #expect(PublicKey(last.material) != nil)
            let key = try #require(PublicKey(owner.material))
            #expect(!key.verifies(last.sign([1]), of: [1], scheme: .ecdsa(.sha256)))
            #expect(key.verifies(owner.sign([1]), of: [1], scheme: .ecdsa(.sha256)))
            last = owner
        }
    }

    @Test func failuresLeaveTheErrorQueueEmpty() throws {
        #expect(PublicKey(try #require(KeyMaterial(curve: .p256, x: [1], y: [1]))) == nil && ERR_peek_error() == 0)
        #expect(PublicKey(pem: "nothing") == nil && ERR_peek_error() == 0)
        #expect(Certificate(der: [0x30, 0]) == nil && ERR_peek_error() == 0)
    }

    @Test(arguments: [(255, false), (256, true), (512, true), (513, false)])
    func boundsRSAModuli(length: Int, isAllowed: Bool) {
        let modulus = [0] + [UInt8](repeating: 0xff, count: length)
        #expect((KeyMaterial(modulus: modulus, exponent: [1, 0, 1]) != nil) == isAllowed)
    }

    @Test(arguments: [KeyMaterial.EdwardsCurve.ed25519, .ed448])
    func everyGeneratedEdwardsKeyIsSound(_ curve: KeyMaterial.EdwardsCurve) {
        let keys = (0..<40).map { _ in PublicKey(PrivateKey(curve == .ed448 ? .ed448 : .edDSA).material) }
        #expect(keys.allSatisfy { $0?.isSound == true })
    }

    /// Little-endian y: orders 4, 1, 2 and 8, then a y that is on no point, then one that is not reduced.
    @Test(arguments: [
        "00", "01", "ec" + String(repeating: "ff", count: 30) + "7f",
        "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05", "02",
        "f0" + String(repeating: "ff", count: 30) + "7f",
    ])
    func weakEd25519PointsAreUnsound(_ hex: String) throws {
        let point = Array((try #require(Hex.decode(hex)) + [UInt8](repeating: 0, count: 32)).prefix(32))
        #expect(PublicKey(.edwards(.ed25519, point: point))?.isSound == false)
    }

    @Test(arguments: [0, 1, 2] as [UInt8])
    func weakEd448PointsAreUnsound(_ y: UInt8) {
        #expect(PublicKey(.edwards(.ed448, point: [y] + [UInt8](repeating: 0, count: 56)))?.isSound == false)
    }

    @Test func aCertificateIsExactlyItsBytes() {
        let der = TestAuthority().certificate
        #expect(Certificate(der: der)?.validity == "2020-01-01T00:00:00Z to 2100-01-01T00:00:00Z")
        #expect([der + [0], der.dropLast(), []].allSatisfy { Certificate(der: $0) == nil })
    }
}

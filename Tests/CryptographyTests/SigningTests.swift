import LatchkeyCrypto
import LatchkeyWire
import Testing

struct SigningTests {
    @Test func aStoredKeySignsWhatItsPublicHalfVerifies() throws {
        let made = try RSASigningKey.generate()
        let read = try #require(RSASigningKey(der: made.der()))
        let verifier = try #require(PublicKey(.rsa(modulus: made.modulus, exponent: made.exponent)))
        let signature = try read.sign([1, 2, 3])
        #expect(verifier.verifies(signature, of: [1, 2, 3], scheme: .rsaPKCS1(.sha256)))
        #expect(!verifier.verifies(signature, of: [1, 2, 4], scheme: .rsaPKCS1(.sha256)))
        #expect(RSASigningKey(der: Array(try made.der().dropLast())) == nil)
        #expect(RSASigningKey(der: []) == nil)
    }

    /// Test case 14 of the GCM specification: a key, a nonce and one block, all of zeros.
    @Test func decryptsThePublishedVector() throws {
        let key = try #require(EncryptionKey([UInt8](repeating: 0, count: 32)))
        let rest = try #require(Hex.decode("cea7403d4d606b6e074ec5d3baf39d18d0d1c8a799996bf0265b98b5d48ab919"))
        #expect(key.decrypt([UInt8](repeating: 0, count: 12) + rest, label: []) == [UInt8](repeating: 0, count: 16))
    }

    @Test func decryptsOnlyWhatWasEncryptedWithThatKeyAndLabel() throws {
        let key = try #require(EncryptionKey(SecureRandom.bytes(32)))
        let encrypted = key.encrypt([1, 2, 3], label: [9])
        #expect(key.decrypt(encrypted, label: [9]) == [1, 2, 3])
        #expect(key.encrypt([1, 2, 3], label: [9]) != encrypted)
        #expect(key.decrypt(encrypted, label: [8]) == nil)
        #expect(EncryptionKey(SecureRandom.bytes(32))?.decrypt(encrypted, label: [9]) == nil)
        for index in encrypted.indices {
            var changed = encrypted
            changed[index] ^= 1
            #expect(key.decrypt(changed, label: [9]) == nil)
            #expect(key.decrypt(Array(encrypted[..<index]), label: [9]) == nil)
        }
        #expect(EncryptionKey(SecureRandom.bytes(31)) == nil)
    }
}

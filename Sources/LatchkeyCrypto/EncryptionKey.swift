internal import LatchkeyOpenSSL

/// A key for AES-256-GCM. Nonces are random, so use one key for few messages, such as stored private keys.
package struct EncryptionKey: Sendable {
    package static let size: Int = 32

    private static let cipher: Shared = Shared(handle: EVP_CIPHER_fetch(nil, "AES-256-GCM", nil))
    private static let nonceSize: Int = 12
    private static let tagSize: Int = 16

    private let key: [UInt8]

    /// Nil unless there are exactly `size` bytes.
    package init?(_ key: [UInt8]) {
        guard key.count == Self.size else { return nil }
        self.key = key
    }

    /// The nonce, the ciphertext and the tag. `label` is not stored, and decryption needs the same one.
    package func encrypt(_ plaintext: [UInt8], label: [UInt8]) -> [UInt8] {
        let nonce = SecureRandom.bytes(Self.nonceSize)
        var tag = [UInt8](repeating: 0, count: Self.tagSize)
        let ciphertext = transform(plaintext, nonce: nonce, label: label, tag: &tag, encrypting: true)
        insist(ciphertext != nil, "AES-GCM")
        return nonce + (ciphertext ?? []) + tag
    }

    /// Nil if the key or the label differs, or if any byte was changed.
    package func decrypt(_ encrypted: [UInt8], label: [UInt8]) -> [UInt8]? {
        guard encrypted.count >= Self.nonceSize + Self.tagSize else { return nil }
        let nonce = Array(encrypted.prefix(Self.nonceSize))
        let ciphertext = Array(encrypted.dropFirst(Self.nonceSize).dropLast(Self.tagSize))
        var tag = Array(encrypted.suffix(Self.tagSize))
        return transform(ciphertext, nonce: nonce, label: label, tag: &tag, encrypting: false)
    }

    /// Encrypting writes `tag`, and decrypting checks it.
    private func transform(
        _ input: [UInt8], nonce: [UInt8], label: [UInt8], tag: inout [UInt8], encrypting: Bool
    ) -> [UInt8]? {
        clearingErrors {
            guard let inputSize = Int32(exactly: input.count), let labelSize = Int32(exactly: label.count),
                let context = EVP_CIPHER_CTX_new()
            else { return nil }
            defer { EVP_CIPHER_CTX_free(context) }
            // The spare byte keeps the pointer from being null, which OpenSSL would take to mean more of the label.
            var output = [UInt8](repeating: 0, count: input.count + 1)
            var unused = [UInt8](repeating: 0, count: Self.tagSize)
            var written: Int32 = 0
            let tagSize = Int32(Self.tagSize)
            guard EVP_CipherInit_ex2(context, Self.cipher.handle, key, nonce, encrypting ? 1 : 0, nil) == 1,
                EVP_CipherUpdate(context, nil, &written, label, labelSize) == 1,
                EVP_CipherUpdate(context, &output, &written, input, inputSize) == 1,
                encrypting || EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_SET_TAG, tagSize, &tag) == 1,
                EVP_CipherFinal_ex(context, &unused, &written) == 1,
                !encrypting || EVP_CIPHER_CTX_ctrl(context, EVP_CTRL_AEAD_GET_TAG, tagSize, &tag) == 1
            else { return nil }
            return Array(output.prefix(input.count))
        }
    }
}

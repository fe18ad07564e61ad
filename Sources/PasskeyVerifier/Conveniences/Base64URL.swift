import LatchkeyWire

extension Challenge {
    /// Reads ``base64URL``, or the challenge in a response's client data. Nil if the text is empty or not base64.
    public init?(base64URL text: String) {
        guard let bytes = Base64.decode(text), !bytes.isEmpty else { return nil }
        self.init(bytes)
    }
}

extension CredentialID {
    /// Reads ``base64URL``. Padding and the standard alphabet are accepted too.
    public init(base64URL text: String) throws(VerificationError) {
        guard let bytes = Base64.decode(text) else { throw Part.response.malformed("a credential id is not base64") }
        try self.init(bytes)
    }
}

extension CredentialPublicKey {
    /// Reads ``base64URL``. Padding and the standard alphabet are accepted too.
    public init(base64URL text: String) throws(VerificationError) {
        guard let bytes = Base64.decode(text) else { throw Part.publicKey.malformed("it is not base64") }
        try self.init(cose: bytes)
    }

    /// ``cose`` as unpadded base64url.
    public var base64URL: String { Base64.url(cose) }
}

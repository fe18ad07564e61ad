import LatchkeyWire

/// The name that an authenticator gave a credential.
public struct CredentialID: Hashable, Sendable {
    /// From 1 to 1,023 bytes.
    public let bytes: [UInt8]

    /// Throws if the length is out of bounds.
    public init(_ bytes: [UInt8]) throws(VerificationError) {
        guard (1...1023).contains(bytes.count) else {
            throw Part.response.malformed("a credential id must have 1 to 1,023 bytes")
        }
        self.bytes = bytes
    }

    /// Unpadded, as in credential JSON.
    public var base64URL: String { Base64.url(bytes) }
}

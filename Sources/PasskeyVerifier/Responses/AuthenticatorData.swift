/// What the authenticator says about a ceremony (§6.1).
package struct AuthenticatorData: Sendable {
    package struct Flags: OptionSet, Sendable {
        package let rawValue: UInt8

        package init(rawValue: UInt8) {
            self.rawValue = rawValue
        }

        package static let userPresent: Flags = Flags(rawValue: 0x01)
        package static let userVerified: Flags = Flags(rawValue: 0x04)
        package static let backupEligible: Flags = Flags(rawValue: 0x08)
        package static let backedUp: Flags = Flags(rawValue: 0x10)
        package static let attestedCredentialData: Flags = Flags(rawValue: 0x40)
        package static let extensionData: Flags = Flags(rawValue: 0x80)
    }

    /// §6.5.1. The id and key are left as bytes, because an assertion that carries them must not fail over them.
    package struct AttestedCredential: Sendable {
        package let aaguid: AAGUID
        package let id: [UInt8]
        package let publicKey: [UInt8]
    }

    /// As received: signatures cover these, never a re-encoding.
    package let bytes: [UInt8]
    package let rpIDHash: [UInt8]
    package let flags: Flags
    package let signCount: UInt32
    package let credential: AttestedCredential?
    package let extensions: CBOR?

    /// With `inferringDataFlags`, what is present decides what is read, whatever the AT and ED flags say.
    package init(parsing bytes: [UInt8], inferringDataFlags: Bool = false) throws(VerificationError) {
        var reader = ByteReader(bytes, of: .authenticatorData)
        self.bytes = bytes
        rpIDHash = try reader.bytes(32)
        flags = Flags(rawValue: try reader.byte())
        signCount = try reader.integer(UInt32.self)
        if inferringDataFlags ? !reader.isAtEnd : flags.contains(.attestedCredentialData) {
            credential = AttestedCredential(
                aaguid: AAGUID(sixteenBytes: try reader.bytes(16)), id: try reader.sizedBytes(),
                publicKey: try reader.coseKey())
        } else {
            credential = nil
        }
        if inferringDataFlags ? !reader.isAtEnd : flags.contains(.extensionData) {
            extensions = try reader.cbor()
            guard extensions?.entries != nil else { throw reader.part.malformed("its extensions are not a map") }
        } else {
            extensions = nil
        }
        try reader.finish()
    }
}

import LatchkeyWire
import PasskeyVerifier

/// How a file spells its credential ids. The raw values are those of `--credential-ids`.
///
/// Hexadecimal and UUIDs are also valid base64, so reading them as base64 would succeed and give the wrong bytes.
package enum IDSpelling: String, CaseIterable, Sendable {
    case base64, hex

    /// The bytes of hexadecimal or a UUID, with or without the prefix that a database prints.
    private static func hexBytes(_ text: String) -> [UInt8]? {
        let digits = text.hasPrefix("0x") || text.hasPrefix("\\x") ? String(text.dropFirst(2)) : text
        let isUUID = digits.utf8.split(separator: UInt8(ascii: "-")).map(\.count) == [8, 4, 4, 4, 12]
        return Hex.decode(isUUID ? digits.filter { $0 != "-" } : digits)
    }

    /// Real base64 of 15 random bytes or more passes for hexadecimal less than once in a billion times.
    static func looksLikeHex(_ text: String) -> Bool {
        text.utf8.count >= 20 && hexBytes(text.trimmed) != nil
    }

    /// Without a spelling the text is base64, unless it looks like hexadecimal. The error follows the member's name.
    static func credentialID(_ text: String, spelled spelling: IDSpelling?) throws(InvalidValue) -> CredentialID {
        guard spelling != nil || !looksLikeHex(text) else {
            throw InvalidValue(
                "looks like hexadecimal or a UUID. If it is, give --credential-ids hex. "
                    + "If it is really base64, give --credential-ids base64.")
        }
        let bytes = spelling == .hex ? hexBytes(text.trimmed) : Base64.decodeWrapped(text)
        guard let id = bytes.flatMap({ try? CredentialID($0) }) else {
            throw InvalidValue("must be \(spelling == .hex ? "hexadecimal" : "base64") of 1 to 1,023 bytes.")
        }
        return id
    }
}

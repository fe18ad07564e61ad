import LatchkeyWire

/// Names a model of authenticator. It is only a claim unless the attestation is trusted.
public struct AAGUID: Hashable, Sendable, LosslessStringConvertible {
    /// What an authenticator sends when it does not name its model.
    public static let zero: AAGUID = AAGUID(sixteenBytes: [UInt8](repeating: 0, count: 16))

    /// Sixteen bytes.
    public let bytes: [UInt8]

    init(sixteenBytes: [UInt8]) {
        bytes = sixteenBytes
    }

    /// Reads a UUID in either case, with or without hyphens.
    public init?(_ text: String) {
        guard let bytes = Hex.decode(text.filter { $0 != "-" }), bytes.count == 16 else { return nil }
        self.bytes = bytes
    }

    /// The lower-case UUID.
    public var description: String {
        [0..<4, 4..<6, 6..<8, 8..<10, 10..<16].map { Hex.encode(Array(bytes[$0])) }.joined(separator: "-")
    }
}

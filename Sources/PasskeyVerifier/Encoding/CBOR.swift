/// An RFC 8949 value, as far as WebAuthn gives it meaning. Maps keep their order.
package enum CBOR: Sendable, Equatable {
    case integer(Int)
    case bytes([UInt8])
    case text(String)
    case array([CBOR])
    case map([Entry])
    /// A Boolean, null, float, tagged value or huge integer, as it was encoded. Only extensions hold these.
    case opaque([UInt8])

    package struct Entry: Sendable, Equatable {
        package let key: CBOR
        package let value: CBOR

        package init(_ key: CBOR, _ value: CBOR) {
            self.key = key
            self.value = value
        }
    }

    enum MajorType: UInt8 {
        case unsigned, negative, bytes, text, array, map, tag, simple
    }

    package subscript(label: Int) -> CBOR? { entries?.first { $0.key.integer == label }?.value }
    package subscript(name: String) -> CBOR? { entries?.first { $0.key.text == name }?.value }

    package var integer: Int? { if case .integer(let value) = self { value } else { nil } }
    package var bytes: [UInt8]? { if case .bytes(let value) = self { value } else { nil } }
    package var text: String? { if case .text(let value) = self { value } else { nil } }
    package var array: [CBOR]? { if case .array(let value) = self { value } else { nil } }
    package var entries: [Entry]? { if case .map(let value) = self { value } else { nil } }

    /// The shortest encoding, with map entries in their given order.
    package var encoded: [UInt8] {
        switch self {
        case .integer(let value): value < 0 ? Self.head(.negative, ~value) : Self.head(.unsigned, value)
        case .bytes(let bytes): Self.head(.bytes, bytes.count) + bytes
        case .text(let text): Self.head(.text, text.utf8.count) + text.utf8
        case .array(let items): Self.head(.array, items.count) + items.flatMap(\.encoded)
        case .map(let entries): Self.head(.map, entries.count) + entries.flatMap { $0.key.encoded + $0.value.encoded }
        case .opaque(let bytes): bytes
        }
    }

    private static func head(_ type: MajorType, _ argument: Int) -> [UInt8] {
        let initial = type.rawValue << 5
        if argument < 24 { return [initial | UInt8(argument)] }
        if let argument = UInt8(exactly: argument) { return [initial | 24, argument] }
        if let argument = UInt16(exactly: argument) { return [initial | 25] + argument.bigEndianBytes }
        if let argument = UInt32(exactly: argument) { return [initial | 26] + argument.bigEndianBytes }
        return [initial | 27] + argument.bigEndianBytes
    }
}

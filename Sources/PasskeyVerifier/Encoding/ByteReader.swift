/// The one place where binary input is indexed. Every read is checked against what is left.
package struct ByteReader {
    private(set) var rest: ArraySlice<UInt8>
    let part: Part

    package init(_ bytes: [UInt8], of part: Part) {
        rest = bytes[...]
        self.part = part
    }

    var isAtEnd: Bool { rest.isEmpty }

    mutating func byte() throws(VerificationError) -> UInt8 {
        guard let byte = rest.popFirst() else { throw part.malformed("it ends too early") }
        return byte
    }

    mutating func bytes(_ count: some BinaryInteger) throws(VerificationError) -> [UInt8] {
        guard count <= rest.count else { throw part.malformed("a length reaches beyond the input") }
        defer { rest = rest.dropFirst(Int(count)) }
        return Array(rest.prefix(Int(count)))
    }

    /// Big-endian.
    mutating func integer<Value: FixedWidthInteger & UnsignedInteger>(_: Value.Type) throws(VerificationError) -> Value
    {
        var value: Value = 0
        for _ in 0..<Value.bitWidth / 8 { value = value << 8 | Value(try byte()) }
        return value
    }

    /// Bytes that follow their 16-bit length.
    mutating func sizedBytes() throws(VerificationError) -> [UInt8] {
        try bytes(integer(UInt16.self))
    }

    func finish() throws(VerificationError) {
        guard isAtEnd else { throw part.malformed("there are bytes after its end") }
    }
}

extension FixedWidthInteger {
    package var bigEndianBytes: [UInt8] { withUnsafeBytes(of: bigEndian, Array.init) }
}

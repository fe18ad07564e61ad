/// One X.690 element. Certificates are OpenSSL's to read; this is for ECDSA signatures and vendors' extensions.
/// It descends only when asked, so input cannot choose the depth.
package struct DER: Sendable, Equatable {
    package struct Tag: Sendable, Equatable {
        /// The class and the constructed bit: the top three bits of the first byte.
        package let kind: UInt8
        package let number: Int

        package init(kind: UInt8, number: Int) {
            self.kind = kind
            self.number = number
        }

        package static let integer: Tag = Tag(kind: 0, number: 2)
        package static let octetString: Tag = Tag(kind: 0, number: 4)
        package static let sequence: Tag = Tag(kind: 0x20, number: 16)
        package static let set: Tag = Tag(kind: 0x20, number: 17)

        package static func explicit(_ number: Int) -> Tag { Tag(kind: 0xa0, number: number) }
    }

    package let tag: Tag
    package let content: [UInt8]

    package init(_ tag: Tag, _ content: [UInt8]) {
        self.tag = tag
        self.content = content
    }

    /// Nil unless the bytes are exactly one element.
    package init?(decoding bytes: [UInt8]) {
        guard let elements = Self.elements(in: bytes), elements.count == 1 else { return nil }
        self = elements[0]
    }

    /// The elements inside, if this has the given tag and they are well formed.
    package func children(of tag: Tag) -> [DER]? {
        self.tag == tag ? Self.elements(in: content) : nil
    }

    package var octets: [UInt8]? { tag == .octetString ? content : nil }

    /// The value of an INTEGER from 0 to 127.
    var smallInteger: Int? { tag == .integer && content.count == 1 && content[0] < 0x80 ? Int(content[0]) : nil }

    package var encoded: [UInt8] {
        var output: [UInt8] = [tag.kind | UInt8(min(tag.number, 31))]
        output.reserveCapacity(content.count + 8)
        if tag.number >= 31 { output += Self.base128(tag.number) }
        if content.count < 0x80 {
            output.append(UInt8(content.count))
        } else {
            let length = content.count.bigEndianBytes.drop { $0 == 0 }
            output += [0x80 | UInt8(length.count)] + length
        }
        output += content
        return output
    }

    /// Seven bits to a byte, with the top bit set on all but the last.
    package static func base128(_ value: Int) -> [UInt8] {
        (value < 0x80 ? [] : base128(value >> 7).map { $0 | 0x80 }) + [UInt8(value & 0x7f)]
    }

    private static func elements(in bytes: [UInt8]) -> [DER]? {
        var reader = ByteReader(bytes, of: .statement)
        var elements: [DER] = []
        while !reader.isAtEnd {
            guard let tag = tag(from: &reader), let length = length(from: &reader),
                let content = try? reader.bytes(length)
            else { return nil }
            elements.append(DER(tag, content))
        }
        return elements
    }

    private static func tag(from reader: inout ByteReader) -> Tag? {
        guard let first = try? reader.byte() else { return nil }
        guard first & 0x1f == 0x1f else { return Tag(kind: first & 0xe0, number: Int(first & 0x1f)) }
        var number = 0
        for _ in 0..<4 {
            guard let byte = try? reader.byte(), number > 0 || byte != 0x80 else { return nil }
            number = number << 7 | Int(byte & 0x7f)
            if byte < 0x80 { return number >= 31 ? Tag(kind: first & 0xe0, number: number) : nil }
        }
        return nil
    }

    /// Only the shortest spelling of a length is DER.
    private static func length(from reader: inout ByteReader) -> Int? {
        guard let first = try? reader.byte() else { return nil }
        guard first >= 0x80 else { return Int(first) }
        guard first <= 0x83, let bytes = try? reader.bytes(first & 0x7f), bytes.first != 0 else { return nil }
        let length = bytes.reduce(0) { $0 << 8 | Int($1) }
        return length >= 0x80 ? length : nil
    }
}

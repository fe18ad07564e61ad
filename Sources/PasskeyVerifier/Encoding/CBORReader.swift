import WireFormats

extension CBOR {
    package static let maximumDepth: Int = 16
    /// Of one array or map. It keeps the search for a repeated key short.
    package static let maximumCount: Int = 256

    /// Reads exactly one item.
    package init(decoding bytes: [UInt8], of part: Part) throws(VerificationError) {
        var reader = ByteReader(bytes, of: part)
        self = try reader.cbor()
        try reader.finish()
    }
}

extension ByteReader {
    /// Reads the next item. Keys may come in any order and lengths in any width, as real authenticators send them.
    mutating func cbor(depth: Int = 0) throws(VerificationError) -> CBOR {
        guard depth < CBOR.maximumDepth else { throw part.malformed("CBOR is nested too deeply") }
        let start = rest
        let initial = try byte()
        let argument = try cborArgument(initial & 0x1f)
        switch CBOR.MajorType(rawValue: initial >> 5) {
        case .unsigned where argument <= Int.max: return .integer(Int(argument))
        case .negative where argument <= Int.max: return .integer(~Int(argument))
        case .bytes: return .bytes(try bytes(argument))
        case .text:
            guard let text = String(validatingUTF8Bytes: try bytes(argument)[...]) else {
                throw part.malformed("a CBOR text is not UTF-8")
            }
            return .text(text)
        case .array:
            var items: [CBOR] = []
            for _ in 0..<(try cborCount(argument)) { items.append(try cbor(depth: depth + 1)) }
            return .array(items)
        case .map: return try cborMap(count: cborCount(argument), depth: depth + 1)
        case .tag: _ = try cbor(depth: depth + 1)
        default: break
        }
        return .opaque(bytesRead(since: start))
    }

    /// What has been read since ``rest`` was `start`.
    func bytesRead(since start: ArraySlice<UInt8>) -> [UInt8] {
        Array(start.dropLast(rest.count))
    }

    private mutating func cborArgument(_ information: UInt8) throws(VerificationError) -> UInt64 {
        switch information {
        case ..<24: UInt64(information)
        case 24: UInt64(try byte())
        case 25: UInt64(try integer(UInt16.self))
        case 26: UInt64(try integer(UInt32.self))
        case 27: try integer(UInt64.self)
        default: throw part.malformed("a CBOR length is indefinite or reserved")
        }
    }

    private func cborCount(_ argument: UInt64) throws(VerificationError) -> Int {
        guard argument <= CBOR.maximumCount else { throw part.malformed("a CBOR array or map is too long") }
        return Int(argument)
    }

    private mutating func cborMap(count: Int, depth: Int) throws(VerificationError) -> CBOR {
        var entries: [CBOR.Entry] = []
        entries.reserveCapacity(min(count, 8))
        for _ in 0..<count {
            let key = try cbor(depth: depth)
            guard !entries.contains(where: { $0.key == key }) else { throw part.malformed("a CBOR key is repeated") }
            entries.append(CBOR.Entry(key, try cbor(depth: depth)))
        }
        return .map(entries)
    }
}

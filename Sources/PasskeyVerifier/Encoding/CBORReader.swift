import LatchkeyWire

extension CBOR {
    package static let maximumDepth: Int = 16
    /// Of one array or map.
    package static let maximumCount: Int = 255

    /// Reads exactly one item.
    package init(decoding bytes: [UInt8], of part: Part) throws(VerificationError) {
        var reader = ByteReader(bytes, of: part)
        self = try reader.cbor()
        try reader.finish()
    }
}

extension ByteReader {
    /// An array or map may come without a count and end at a stop code, as streaming encoders write it.
    private static let openArray: UInt8 = 0x9f
    private static let openMap: UInt8 = 0xbf
    private static let stopCode: UInt8 = 0xff

    /// Reads the next item. Keys may come in any order and lengths in any width, as real authenticators send them.
    mutating func cbor(depth: Int = 0) throws(VerificationError) -> CBOR {
        guard depth < CBOR.maximumDepth else { throw part.malformed("CBOR is nested too deeply") }
        let start = rest
        let initial = try byte()
        if initial == Self.openArray { return try cborArray(count: nil, depth: depth + 1) }
        if initial == Self.openMap { return try cborMap(count: nil, depth: depth + 1) }
        let argument = try cborArgument(initial & 0x1f)
        switch CBOR.MajorType(rawValue: initial >> 5) {
        case .unsigned where argument <= Int.max: return .integer(Int(argument))
        case .negative where argument <= Int.max: return .integer(~Int(argument))
        case .bytes: return .bytes(try bytes(argument))
        case .text:
            guard let text = String(validatingUTF8Bytes: try bytes(argument)[...]) else {
                throw part.malformed("a CBOR text is not UTF-8")
            }
            guard !text.hasTooManyMarks else { throw part.malformed("a CBOR text has too many combining marks") }
            return .text(text)
        case .array: return try cborArray(count: argument, depth: depth + 1)
        case .map: return try cborMap(count: argument, depth: depth + 1)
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

    /// Whether another item or entry follows the `read` that came before. It passes over a stop code.
    private mutating func cborContinues(after read: Int, of count: UInt64?) throws(VerificationError) -> Bool {
        if count == UInt64(read) { return false }
        if count == nil, rest.first == Self.stopCode {
            _ = try byte()
            return false
        }
        guard read < CBOR.maximumCount else { throw part.malformed("a CBOR array or map is too long") }
        return true
    }

    private mutating func cborArray(count: UInt64?, depth: Int) throws(VerificationError) -> CBOR {
        var items: [CBOR] = []
        while try cborContinues(after: items.count, of: count) { items.append(try cbor(depth: depth)) }
        return .array(items)
    }

    private mutating func cborMap(count: UInt64?, depth: Int) throws(VerificationError) -> CBOR {
        var entries: [CBOR.Entry] = []
        // Comparing keys in pairs would let a few hundred long ones take seconds.
        var keys: Set<[UInt8]> = []
        while try cborContinues(after: entries.count, of: count) {
            let key = try cbor(depth: depth)
            guard keys.insert(key.encoded).inserted else { throw part.malformed("a CBOR key is repeated") }
            entries.append(CBOR.Entry(key, try cbor(depth: depth)))
        }
        return .map(entries)
    }
}

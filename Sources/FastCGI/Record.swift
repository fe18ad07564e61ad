/// A record's header (FastCGI 1.0 §3.3): just enough of the protocol to see where a request ends.
struct Record {
    private static let headerSize: Int = 8
    private static let standardInput: UInt8 = 5

    let isValid: Bool
    /// Where the next record begins.
    let end: Int
    /// How much of the request's body it carries.
    let bodySize: Int
    let endsRequest: Bool

    /// Nil until the whole header is there.
    init?(in bytes: UnsafeRawBufferPointer, at start: Int) {
        guard start + Self.headerSize <= bytes.count else { return nil }
        let isBody = bytes[start + 1] == Self.standardInput
        let length = Int(bytes[start + 4]) << 8 | Int(bytes[start + 5])
        isValid = bytes[start] == 1
        end = start + Self.headerSize + length + Int(bytes[start + 6])
        bodySize = isBody ? length : 0
        endsRequest = isBody && length == 0
    }

    static func findsWholeRequest(in bytes: UnsafeRawBufferPointer) -> Bool {
        var position = 0
        while let record = Record(in: bytes, at: position), record.isValid, record.end <= bytes.count {
            if record.endsRequest { return true }
            position = record.end
        }
        return false
    }
}

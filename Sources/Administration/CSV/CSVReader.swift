import LatchkeyWire

/// Reads RFC 4180 with any separator and any line ending, a row at a time.
package struct CSVReader {
    /// The number of the row that was read last, as a spreadsheet counts them.
    package private(set) var row: Int = 0
    private var rest: ArraySlice<UInt8>
    private let separator: UInt8

    package init(_ bytes: [UInt8], separator: Unicode.Scalar) {
        rest = bytes.trimmingPrefix("\u{feff}".utf8)
        self.separator = UInt8(ascii: separator)
    }

    /// Nil at the end.
    package mutating func next() throws(InvalidValue) -> [String]? {
        guard !rest.isEmpty else { return nil }
        row += 1
        var cells = [try cell()]
        while take(separator) { cells.append(try cell()) }
        _ = take(.carriageReturn)
        _ = take(.lineFeed)
        return cells
    }

    private mutating func cell() throws(InvalidValue) -> String {
        let isQuoted = rest.drop(while: { $0 == .space }).first == .quote
        let bytes = isQuoted ? try quotedCell() : plainCell()
        guard let text = String(validatingUTF8Bytes: bytes), !bytes.contains(0), !text.hasTooManyMarks else {
            throw InvalidValue("Row \(row) is not text in UTF-8. Save the file as \"CSV UTF-8\".")
        }
        return text
    }

    private mutating func plainCell() -> ArraySlice<UInt8> {
        let ends: [UInt8] = [separator, .carriageReturn, .lineFeed]
        let bytes = rest.prefix { !ends.contains($0) }
        rest = rest.dropFirst(bytes.count)
        return bytes
    }

    private mutating func quotedCell() throws(InvalidValue) -> ArraySlice<UInt8> {
        rest = rest.drop { $0 == .space }.dropFirst()
        var bytes: ArraySlice<UInt8> = []
        while let byte = rest.popFirst() {
            guard byte == .quote, !take(.quote) else {
                bytes.append(byte)
                continue
            }
            guard plainCell().allSatisfy({ $0 == .space }) else {
                throw InvalidValue("Row \(row) has text after a closing quotation mark. Within quotes, write it twice.")
            }
            return bytes
        }
        throw InvalidValue("Row \(row) has a quotation mark that is never closed.")
    }

    private mutating func take(_ byte: UInt8) -> Bool {
        guard rest.first == byte else { return false }
        rest.removeFirst()
        return true
    }
}

extension UInt8 {
    fileprivate static let quote: UInt8 = UInt8(ascii: "\"")
    fileprivate static let space: UInt8 = UInt8(ascii: " ")
    fileprivate static let carriageReturn: UInt8 = UInt8(ascii: "\r")
    fileprivate static let lineFeed: UInt8 = UInt8(ascii: "\n")
}

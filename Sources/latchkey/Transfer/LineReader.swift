import Glibc
import Posix

/// The lines of a file or a pipe as UTF-8, in bounded memory. Lines end in LF, CRLF or CR. The file is UTF-8, or
/// UTF-16 with a byte order mark, which is what redirecting output makes in Windows PowerShell.
struct LineReader {
    private static let lineFeed: UInt8 = 0x0a
    private static let carriageReturn: UInt8 = 0x0d

    let descriptor: Int32
    let name: String
    let limit: Int

    /// Gives each line that is not blank with its number, and nil for one that is over the limit.
    func forEachLine(_ body: (_ number: Int, _ bytes: [UInt8]?) throws -> Void) throws {
        var line: [UInt8]? = []
        var (number, followsReturn) = (1, false)
        func endLine() throws {
            let text = line?.dropFirst(line?.starts(with: "\u{feff}".utf8) == true ? 3 : 0)
            if text?.allSatisfy(" \t".utf8.contains) != true { try body(number, line) }
            (line, number) = ([], number + 1)
        }
        try forEachChunk { chunk in
            var rest = chunk[...]
            while !rest.isEmpty {
                if exchange(&followsReturn, with: false), rest.first == Self.lineFeed { rest.removeFirst() }
                let piece = rest.prefix { $0 != Self.lineFeed && $0 != Self.carriageReturn }
                line?.append(contentsOf: piece)
                if line?.count ?? 0 > limit { line = nil }
                rest.removeFirst(piece.count)
                guard let ending = rest.popFirst() else { return }
                followsReturn = ending == Self.carriageReturn
                try endLine()
            }
        }
        try endLine()
    }

    private func forEachChunk(_ body: ([UInt8]) throws -> Void) throws {
        var bytes: [UInt8] = []
        while bytes.count < 2, let more = try read() { bytes += more }
        let isBigEndian = bytes.starts(with: [0xfe, 0xff])
        let isUTF16 = isBigEndian || bytes.starts(with: [0xff, 0xfe])
        while true {
            try body(isUTF16 ? Self.takeUTF16(from: &bytes, bigEndian: isBigEndian) : exchange(&bytes, with: []))
            guard let more = try read() else { return try body(bytes) }
            bytes += more
        }
    }

    /// Leaves the bytes of a character that is not whole yet. A lone surrogate becomes a byte that is not UTF-8.
    private static func takeUTF16(from bytes: inout [UInt8], bigEndian: Bool) -> [UInt8] {
        var units = stride(from: 0, to: bytes.count - 1, by: 2).map { index in
            UInt16(bytes[bigEndian ? index : index + 1]) << 8 | UInt16(bytes[bigEndian ? index + 1 : index])
        }
        if units.last.map(UTF16.isLeadSurrogate) == true { units.removeLast() }
        bytes.removeFirst(units.count * 2)
        var (decoder, input, output) = (UTF16(), units.makeIterator(), [UInt8]())
        while true {
            switch decoder.decode(&input) {
            case .scalarValue(let scalar): output += scalar.utf8
            case .error: output.append(0xff)
            case .emptyInput: return output
            }
        }
    }

    /// Nil at the end.
    private func read() throws(SystemError) -> [UInt8]? {
        var chunk = [UInt8](repeating: 0, count: 65_536)
        while true {
            let count = Glibc.read(descriptor, &chunk, chunk.count)
            if count >= 0 { return count == 0 ? nil : Array(chunk[..<count]) }
            guard errno == EINTR else { throw SystemError("read \(name)") }
        }
    }
}

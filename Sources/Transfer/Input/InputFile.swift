import FoundationEssentials
import Glibc
import LatchkeyWire
import Posix

/// A file or a pipe of JSON, read a piece at a time.
package struct InputFile {
    private static let pieceSize: Int = 65_536
    /// A file in UTF-16 is read whole.
    private static let utf16Limit: Int = 256 << 20

    let name: String
    private let stream: UnsafeMutablePointer<FILE>

    /// `-` is standard input.
    package init(path: String) throws(InvalidValue) {
        name = path == "-" ? "Standard input" : path
        guard let stream = path == "-" ? fdopen(STDIN_FILENO, "r") : fopen(path, "re") else {
            throw InvalidValue(SystemError("read \(path)").description)
        }
        self.stream = stream
    }

    /// Gives each entry. How the file is laid out is told from its beginning, and any format but JSON is refused whole.
    func forEachEntry(atDepth depth: Int, _ emit: (RawEntry) throws -> Void) throws {
        var piece = try read(Self.pieceSize)
        if String.Encoding(ofFile: piece) == .utf16 {
            piece += try read(Self.utf16Limit)
            guard feof(stream) != 0, let text = String(bytes: piece, encoding: .utf16) else {
                throw InvalidValue("\(name) is damaged, or is over 256 MiB of UTF-16. Save it as UTF-8.")
            }
            piece = Array(text.utf8)
        }
        var splitter = try splitter(forBeginning: piece.prefix(Self.pieceSize), depth)
        while !piece.isEmpty {
            try splitter.take(piece[...], emit)
            piece = try read(Self.pieceSize)
        }
        try splitter.finish(emit)
    }

    private func splitter(forBeginning bytes: ArraySlice<UInt8>, _ depth: Int)
        throws(InvalidValue) -> any EntrySplitter
    {
        let lines = String(decoding: bytes, as: UTF8.self).drop { $0 == "\u{feff}" }.split(whereSeparator: \.isNewline)
            .compactMap { String($0).trimmed.nonEmpty }.prefix(2)
        guard let first = lines.first else { return LineSplitter() }
        guard first.hasPrefix("[") || lines.contains(where: { $0.hasPrefix("{") }) else {
            throw InvalidValue(
                "\(name) is not JSON. Unpack an archive first. From YAML, CSV or SQL, write each account as the "
                    + "manual's page on the export format shows.")
        }
        // In JSON Lines a damaged line spoils no other, so lines are preferred wherever they fit.
        let isIndented = lines.contains { $0 == "{" || $0.hasPrefix("\"") }
        return depth > 1 || first.hasPrefix("[") || isIndented ? DocumentSplitter(entryDepth: depth) : LineSplitter()
    }

    /// Fewer bytes only at the end.
    private func read(_ count: Int) throws(SystemError) -> [UInt8] {
        let bytes = [UInt8](unsafeUninitializedCapacity: count) { $1 = Int(fread($0.baseAddress, 1, count, stream)) }
        guard ferror(stream) == 0 else { throw SystemError("read \(name)") }
        return bytes
    }
}

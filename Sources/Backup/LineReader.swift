import Glibc
import Posix

/// Reads a file of any length, one line at a time.
struct LineReader {
    /// `mariadb-dump` starts a new statement after a megabyte.
    static let longestLine: Int = 64 << 20

    private let descriptor: Int32
    private let name: String
    private var chunk: [UInt8] = [UInt8](repeating: 0, count: 1 << 16)
    private var unread: Range<Int> = 0..<0

    init(descriptor: Int32, named name: String) {
        self.descriptor = descriptor
        self.name = name
    }

    /// The next line with its line feed, which only the last can lack.
    mutating func next() throws(SystemError) -> [UInt8]? {
        var line: [UInt8] = []
        while line.count <= Self.longestLine {
            if unread.isEmpty { try refill() }
            guard !unread.isEmpty else { return line.isEmpty ? nil : line }
            let feed = firstLineFeed
            let end = feed.map { $0 + 1 } ?? unread.upperBound
            line += chunk[unread.lowerBound..<end]
            unread = end..<unread.upperBound
            if feed != nil { return line }
        }
        throw SystemError("read a line of more than \(Self.longestLine) bytes from \(name)", code: EFBIG)
    }

    private var firstLineFeed: Int? {
        chunk.withUnsafeBytes { bytes in
            guard let start = bytes.baseAddress else { return nil }
            return memchr(start + unread.lowerBound, 0x0a, unread.count).map { start.distance(to: $0) }
        }
    }

    private mutating func refill() throws(SystemError) {
        var count: Int
        repeat { count = read(descriptor, &chunk, chunk.count) } while count < 0 && errno == EINTR
        guard count >= 0 else { throw SystemError("read \(name)") }
        unread = 0..<count
    }
}

import FoundationEssentials
import LatchkeyWire
import Posix

/// Prints rows in aligned columns. Rows may come in pages; a later page widens a column only if it must.
struct Table {
    private var headings: [String]?
    private var widths: [Int] = []

    init(_ headings: String...) {
        self.headings = headings.isEmpty ? nil : headings
    }

    mutating func print(_ page: [[String?]]) throws(SystemError) {
        let cells = page.map { row in row.map { $0.flatMap { $0.isEmpty ? nil : $0.printable } ?? "-" } }
        let rows = (headings.take().map { [$0] } ?? []) + cells
        for row in rows {
            widths += [Int](repeating: 0, count: max(0, row.count - widths.count))
            for (column, cell) in row.enumerated() { widths[column] = max(widths[column], cell.terminalWidth) }
        }
        try Console.write(Array(rows.map(line).joined().utf8))
    }

    private func line(_ row: [String]) -> String {
        let padded = zip(row.dropLast(), widths).map { $0 + String(repeating: " ", count: $1 - $0.terminalWidth + 2) }
        return padded.joined() + (row.last ?? "") + "\n"
    }
}

extension Date {
    /// UTC, to the second.
    var readable: String { String(formatted(.iso8601).dropLast().map { $0 == "T" ? " " : $0 }) }
}

extension String {
    /// `wcwidth` would depend on the locale, which a service's shell often lacks.
    fileprivate var terminalWidth: Int {
        utf8.allSatisfy { $0 < 0x80 }
            ? utf8.count : reduce(0) { $0 + ($1.unicodeScalars.contains(where: \.isWide) ? 2 : 1) }
    }
}

extension Unicode.Scalar {
    /// Emoji, and the main East Asian blocks.
    fileprivate var isWide: Bool {
        switch value {
        case 0x1100...0x115f, 0x2e80...0xa4cf, 0xac00...0xd7a3, 0xf900...0xfaff, 0xfe0f, 0xff01...0xff60,
            0x20000...0x3fffd:
            true
        default: properties.isEmojiPresentation
        }
    }
}

import CQREncode

/// A QR code, as libqrencode lays it out.
package struct QRCode: Sendable {
    /// The light border that ISO/IEC 18004 asks for, in squares.
    private static let margin: Int = 4

    /// Whether each square is dark, row by row, with the border.
    private let squares: [[Bool]]

    /// Nil if the text is empty, or too long for any QR code.
    package init?(_ text: String) {
        guard let code = QRcode_encodeString8bit(text, 0, QR_ECLEVEL_M) else { return nil }
        defer { QRcode_free(code) }
        let width = Int(code.pointee.width)
        let data = Array(UnsafeBufferPointer<UInt8>(start: code.pointee.data, count: width * width))
        let (inside, all) = (0..<width, -Self.margin..<width + Self.margin)
        squares = all.map { row in
            all.map { column in inside.contains(row) && inside.contains(column) && data[row * width + column] & 1 == 1 }
        }
    }

    /// For a page to draw: 1 for a dark square, and 0 for a light one.
    package var rows: [String] { squares.map { row in row.map { $0 ? "1" : "0" }.joined() } }

    /// Two rows to a line, in black on white whatever the terminal's own colours are.
    package var terminalLines: [String] {
        stride(from: 0, to: squares.count, by: 2).map { top in
            let blocks = squares[top].indices.map { column -> String in
                let isLowerDark = top + 1 < squares.count && squares[top + 1][column]
                return squares[top][column] ? (isLowerDark ? "█" : "▀") : (isLowerDark ? "▄" : " ")
            }
            return "\u{1b}[30;107m" + blocks.joined() + "\u{1b}[0m"
        }
    }
}

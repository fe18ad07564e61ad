import LatchkeyWire

/// Why someone cannot be invited.
package enum InvitationError: ExplainedError {
    case alreadyInvited(String, invitation: Int)
    case repeated(String, row: Int)
    case nameless
    case strayCell
    case noSeparator
    /// Each names a row of a file, and what is wrong with it.
    case badRows([String])

    private static let rowsListed: Int = 20

    package var explanation: Explanation {
        switch self {
        case .alreadyInvited(let name, let id):
            (409, "already_invited", "\"\(name)\" already has the open invitation \(id). Change or withdraw that one.")
        case .repeated(let name, let row): (409, "repeated_row", "\"\(name)\" is also in row \(row).")
        case .nameless: (400, "nameless_row", "It has neither a username nor an email.")
        case .strayCell:
            (400, "stray_cell", "A cell has no heading above it. Put quotation marks round a cell that holds a comma.")
        case .noSeparator: (400, "unseparated_row", "It is not divided into columns as the header is.")
        case .badRows(let rows):
            (
                409, "bad_rows",
                "Nobody was invited.\n" + rows.prefix(Self.rowsListed).joined(separator: "\n")
                    + (rows.count > Self.rowsListed ? "\n\(rows.count - Self.rowsListed) more rows have problems." : "")
            )
        }
    }
}

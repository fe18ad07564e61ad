import Harness
import LatchkeyWire

/// Counts the rows that MariaDB reads for a query or an operation, and compares them with the rows that it needs.
struct RowMeter {
    /// What an answer needs besides its own rows.
    enum Need {
        case nothing
        /// A count or summary needs the rows that it counts.
        case counted(Int)
        /// No index holds just the answer, so it may pass over this many.
        case passedOver(Int)
    }

    /// A row of an answer is found in an index, and joined with its account, passkeys and groups.
    private static let rowsPerAnswerRow: Int = 6
    /// For the caller's session or key, and for a row or two of each kind of event.
    private static let rowsPerRequest: Int = 100

    let stack: Stack

    static func printHeadings(_ title: String) {
        print()
        FaultDrill.printRow(title, ["rows answered", "rows read", "limit", "time"])
    }

    /// `body` gives the number of rows in its answer, or nil if it failed. Returns whether it kept within its limit.
    func measure(_ name: String, needing need: Need = .nothing, _ body: () throws -> Int?) throws -> Bool {
        let before = try rowsRead()
        var answered: Int?
        let time = try ContinuousClock().measure { answered = try body() }
        let read = try rowsRead() - before
        let (needed, note): (Int, String) =
            switch need {
            case .nothing: (0, "")
            case .counted(let rows): (rows, "  counts \(rows)")
            case .passedOver(let rows): (rows, "  no index: may pass over \(rows)")
            }
        let limit = (answered ?? 0) * Self.rowsPerAnswerRow + Self.rowsPerRequest + needed
        let verdict = answered == nil ? ["FAILED"] : read > limit ? ["TOO MANY"] : []
        let cells = ["\(answered ?? 0)", "\(read)", "\(limit)", FaultDrill.milliseconds(time)]
        FaultDrill.printRow(name, cells + verdict + [note].filter { !$0.isEmpty })
        return verdict.isEmpty
    }

    /// The name starts with that of an operation.
    func measure(_ name: String, _ arguments: JSON, as app: App, needing need: Need = .nothing) throws -> Bool {
        try measure(name, needing: need) {
            let answer = try app.call(String(name.prefix { $0.isLetter }), arguments)
            guard answer.status == 200 else { return nil }
            return answer.json.members?.compactMap(\.value.array?.count).max() ?? 1
        }
    }

    func measure(_ calls: KeyValuePairs<String, JSON>, as app: App) throws -> Bool {
        try calls.map { try measure($0, $1, as: app) }.allSatisfy(\.self)
    }

    /// `rows` is a table with any `WHERE` clause.
    func count(_ rows: String) throws -> Int { try stack.count(rows) ?? 0 }

    /// `Rows_read` leaves out the index entries that InnoDB reads and rejects by a pushed-down condition.
    private func rowsRead() throws -> Int {
        let rows = try stack.sql(
            "SHOW GLOBAL STATUS WHERE Variable_name IN ('Rows_read', 'Handler_icp_attempts', 'Handler_icp_match')")
        return rows.reduce(0) { $0 + ($1[0] == "Handler_icp_match" ? -1 : 1) * (Int($1[1]) ?? 0) }
    }
}

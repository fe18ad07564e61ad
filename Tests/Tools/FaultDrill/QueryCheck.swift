import Foundation
import Harness

/// Counts the rows that each query of docs/reference/queries.md reads.
struct QueryCheck {
    let meter: RowMeter

    func run() throws -> Bool {
        RowMeter.printHeadings("query")
        let page = try String(contentsOfFile: Programs.checkout + "/docs/reference/queries.md", encoding: .utf8)
        let queries = page.components(separatedBy: "```sql\n").dropFirst().map { $0.components(separatedBy: "```")[0] }
        let named = queries.enumerated().flatMap { index, query in
            let forVeteran = query.replacing("'ada'", with: "'\(ScaleCheck.veteranName)'")
            return [("\(index + 1)", query)] + (forVeteran == query ? [] : [("\(index + 1), long history", forVeteran)])
        }
        return try named.map { name, query in
            try meter.measure(name, needing: try need(of: query)) { try meter.stack.sql(query).count }
        }.allSatisfy(\.self)
    }

    private func need(of query: String) throws -> RowMeter.Need {
        func total(ofColumn column: Int) throws -> Int {
            try meter.stack.sql(query).reduce(0) { $0 + (Int($1[column]) ?? 0) }
        }
        if query.contains("AS times") { return .counted(try total(ofColumn: 1)) }
        if query.contains("AS sign_ins") { return .counted(try total(ofColumn: 2)) }
        if query.contains("INTERVAL 90 DAY") {
            // Each account up to the last of the answer, and its passkey.
            let last = try meter.stack.sql(query).last?[1] ?? ""
            return .passedOver(2 * (try meter.count("user WHERE id <= '\(last)'")))
        }
        return .nothing
    }
}

import LatchkeyWire

/// Writes JSON objects as RFC 4180, in which no spreadsheet finds a formula.
package struct CSVWriter: Sendable {
    /// Spreadsheets in East Asia also take the wide forms.
    private static let formulaSigns: Set<Unicode.Scalar> = ["=", "+", "-", "@", "＝", "＋", "－", "＠"]

    private let columns: [String]

    /// Each column is a member of the objects.
    package init(columns: [String]) { self.columns = columns }

    package var header: String { columns.joined(separator: ",") + "\r\n" }

    package func lines(_ objects: [JSON]) -> String {
        objects.map { object in columns.map { Self.cell(object[$0]) }.joined(separator: ",") + "\r\n" }.joined()
    }

    /// One page of a list. The pages of a list, joined, are a file.
    package func lines(_ objects: [JSON], at paging: Paging) -> String {
        (paging.after == nil ? header : "") + lines(objects)
    }

    private static func cell(_ value: JSON?) -> String {
        guard let value else { return "" }
        let items = (value.array ?? [value]).map { $0.string ?? $0.text }
        let text = withoutFormulas(items.joined(separator: ",").printable)
        guard text.unicodeScalars.contains(where: { $0 == "," || $0 == ";" || $0 == "\"" }) else { return text }
        return "\"" + text.unicodeScalars.map { $0 == "\"" ? "\"\"" : String($0) }.joined() + "\""
    }

    /// An apostrophe makes a cell text. Where the separator is a semicolon, a spreadsheet begins a cell after each one.
    private static func withoutFormulas(_ text: String) -> String {
        var result = String.UnicodeScalarView()
        var beginsCell = true
        for scalar in text.unicodeScalars {
            if beginsCell, formulaSigns.contains(scalar) { result.append("'") }
            result.append(scalar)
            let isPadding = scalar == "\"" || scalar.properties.isWhitespace
            beginsCell = scalar == ";" || (beginsCell && isPadding)
        }
        return String(result)
    }
}

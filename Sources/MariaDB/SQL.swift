/// A statement or a piece of one. Every interpolated value becomes a bound parameter, never text.
package struct SQL: Sendable, ExpressibleByStringInterpolation, StringInterpolationProtocol {
    package typealias StringInterpolation = SQL

    private(set) var text: String = ""
    private(set) var values: [Value] = []

    package init(stringLiteral text: String) { self.text = text }
    package init(stringInterpolation: SQL) { self = stringInterpolation }

    package init(literalCapacity: Int, interpolationCount: Int) {
        text.reserveCapacity(literalCapacity + interpolationCount)
        values.reserveCapacity(interpolationCount)
    }

    package mutating func appendLiteral(_ literal: String) { text += literal }

    package mutating func appendInterpolation(_ value: (any SQLValue)?) {
        text += "?"
        values.append(value?.sqlValue ?? .null)
    }

    package mutating func appendInterpolation(_ piece: SQL) {
        text += piece.text
        values += piece.values
    }

    /// The name of a table or column, which cannot be bound and so is quoted.
    package mutating func appendInterpolation(identifier name: String) {
        text += "`" + name.unicodeScalars.map { $0 == "`" ? "``" : String($0) }.joined() + "`"
    }

    /// Pieces joined by commas, as for the rows of an `INSERT`.
    package mutating func appendInterpolation(list pieces: [SQL]) {
        for (index, piece) in pieces.enumerated() {
            if index > 0 { text += ", " }
            appendInterpolation(piece)
        }
    }

    /// A condition that holds if any of these does, in brackets.
    package mutating func appendInterpolation(anyOf conditions: [SQL]) {
        text += "(FALSE"
        for condition in conditions.padded {
            text += " OR "
            appendInterpolation(condition)
        }
        text += ")"
    }

    /// Values joined by commas.
    package mutating func appendInterpolation(list values: some Sequence<some SQLValue>) {
        for (index, value) in values.enumerated() {
            text += index > 0 ? ", ?" : "?"
            self.values.append(value.sqlValue)
        }
    }

    /// Values joined by commas, for `IN`.
    package mutating func appendInterpolation(set values: some Sequence<some SQLValue>) {
        appendInterpolation(list: values.map { $0.sqlValue }.padded)
    }
}

extension Array {
    /// Repeats the first element until the length is a power of two. Each length of a list is a statement of its own,
    /// which every connection prepares and keeps, at 10 KB or more apiece.
    fileprivate var padded: Array {
        var padded = self
        while padded.count.nonzeroBitCount > 1 { padded.append(self[0]) }
        return padded
    }
}

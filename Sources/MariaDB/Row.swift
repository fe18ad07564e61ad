/// One row of a result, read from left to right.
package struct Row: Sendable {
    package let values: [Value]
    private var index: Int = 0

    init(_ values: [Value]) { self.values = values }

    package mutating func next<Column: SQLValue>(_ type: Column.Type = Column.self) throws(DatabaseError) -> Column {
        guard index < values.count, let column = Column(sqlValue: values[index]) else {
            throw DatabaseError(kind: .other, message: "Column \(index + 1) of a result does not hold a \(type)")
        }
        index += 1
        return column
    }
}

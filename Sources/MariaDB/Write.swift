/// A write whose result needs no look from the caller, so that several can go to the server together.
package struct Write: Sendable {
    /// The error number by which a combined statement says that its first write matched the wrong number of rows.
    private static let firstMismatch: Int32 = 30_000

    let sql: SQL
    let expected: (rows: Int, error: any Error)?

    package init(_ sql: SQL) {
        self.sql = sql
        expected = nil
    }

    /// The transaction fails with `error` unless the statement matches exactly that many rows.
    package init(_ sql: SQL, matching rows: Int, else error: any Error) {
        self.sql = sql
        expected = (rows, error)
    }

    func check(matchedRows: Int) throws {
        if let expected, matchedRows != expected.rows { throw expected.error }
    }

    /// One statement that makes the writes. It stops at the first error, and never commits.
    static func combining(_ writes: [Write], startingTransaction: Bool) -> SQL {
        var combined: SQL = startingTransaction ? "BEGIN NOT ATOMIC START TRANSACTION; " : "BEGIN NOT ATOMIC "
        for (index, write) in writes.enumerated() {
            combined.appendInterpolation(write.sql)
            combined.appendLiteral("; ")
            guard let rows = write.expected?.rows else { continue }
            combined.appendInterpolation("IF ROW_COUNT() <> \(rows) THEN" as SQL)
            combined.appendLiteral(
                " SIGNAL SQLSTATE '45000' SET MYSQL_ERRNO = \(firstMismatch + Int32(index)); END IF; ")
        }
        combined.appendLiteral("END")
        return combined
    }

    /// The error that the caller chose, if the combined statement failed for a mismatch.
    static func meaning(of error: DatabaseError, among writes: [Write]) -> any Error {
        let index = Int(error.number - firstMismatch)
        return writes.indices.contains(index) ? writes[index].expected?.error ?? error : error
    }
}

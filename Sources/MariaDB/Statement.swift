import CMariaDB

/// A prepared statement. It must not outlive its connection's handle.
final class Statement {
    private let handle: UnsafeMutablePointer<MYSQL_STMT>

    init(_ text: String, on connection: UnsafeMutablePointer<MYSQL>) throws(DatabaseError) {
        guard let handle = mysql_stmt_init(connection) else {
            throw DatabaseError(kind: .other, message: "No memory for a statement")
        }
        self.handle = handle
        guard mysql_stmt_prepare(handle, text, UInt(text.utf8.count)) == 0 else { throw lastError }
    }

    deinit { mysql_stmt_close(handle) }

    /// Connector/C leaves an error that comes in the middle of a result on the connection, not on the statement.
    private var lastError: DatabaseError {
        if mysql_stmt_errno(handle) == 0, let connection = handle.pointee.mysql {
            return DatabaseError(number: mysql_errno(connection), message: mysql_error(connection))
        }
        return DatabaseError(number: mysql_stmt_errno(handle), message: mysql_stmt_error(handle))
    }

    func run(with values: [Value]) throws(DatabaseError) -> StatementResult {
        guard values.count == mysql_stmt_param_count(handle) else {
            throw DatabaseError(kind: .other, message: "A statement holds a literal question mark")
        }
        let parameters = Bindings(parameters: values)
        let failed = mysql_stmt_bind_param(handle, parameters.slots) != 0 || mysql_stmt_execute(handle) != 0
        extendLifetime(parameters)
        guard !failed else { throw lastError }
        let rows = try fetchRows()
        return StatementResult(
            rows: rows, matchedRows: Int(truncatingIfNeeded: mysql_stmt_affected_rows(handle)),
            insertedID: Int(truncatingIfNeeded: mysql_stmt_insert_id(handle)))
    }

    private func fetchRows() throws(DatabaseError) -> [Row] {
        let count = Int(mysql_stmt_field_count(handle))
        guard count > 0, let fields = mariadb_stmt_fetch_fields(handle) else { return [] }
        let columns = Bindings(columns: UnsafeBufferPointer(start: fields, count: count))
        defer {
            mysql_stmt_free_result(handle)
            extendLifetime(columns)
        }
        guard mysql_stmt_bind_result(handle, columns.slots) == 0 else { throw lastError }
        var rows: [Row] = []
        while true {
            switch mysql_stmt_fetch(handle) {
            case MYSQL_NO_DATA: return rows
            case 0, MYSQL_DATA_TRUNCATED:
                guard let values = columns.values(of: handle) else { throw lastError }
                rows.append(Row(values))
            default: throw lastError
            }
        }
    }
}

/// What a statement gave back.
package struct StatementResult {
    let rows: [Row]
    /// Rows that the statement matched, whether or not it changed them.
    package let matchedRows: Int
    package let insertedID: Int
}

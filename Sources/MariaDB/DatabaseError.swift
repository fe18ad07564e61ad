import CMariaDB

/// A failure of the database, sorted by what the caller can do about it.
package struct DatabaseError: Error, Equatable, CustomStringConvertible {
    package enum Kind: Sendable, Equatable {
        /// The server cannot be reached or is not serving. What was uncommitted is undone.
        case unreachable
        /// The server answered but would not be connected to: a wrong password, database name or certificate.
        case misconfigured
        /// The connection broke while committing, so the write may or may not have happened.
        case outcomeUnknown
        /// Another transaction was in the way. Trying again may work.
        case conflict
        /// The server is running, but refuses this work until its operator changes something. Nothing was done.
        case obstructed(Obstacle)
        case duplicate(key: String)
        /// A foreign key names a row that is gone.
        case missingParent
        case missingTable
        case other
    }

    /// A state of the server that no connection can change. The raw values are labels of a metric.
    package enum Obstacle: String, Sendable, CaseIterable {
        case readOnly = "read_only"
        case diskFull = "disk_full"
        case statementBinlog = "binlog_format"
        case connectionLimit = "max_connections"
        case preparedStatementLimit = "max_prepared_stmt_count"
        case notMariaDB = "not_mariadb"
    }

    package let kind: Kind
    package let message: String
    /// The server's or the library's number for the error, or zero.
    private(set) var number: Int32 = 0

    package var description: String { message }

    /// Whether the fault lies with the database's state rather than with the statement.
    package var isOutage: Bool { obstacle != nil || [.unreachable, .misconfigured, .outcomeUnknown].contains(kind) }

    package var obstacle: Obstacle? { if case .obstructed(let obstacle) = kind { obstacle } else { nil } }

    /// The server is there but will not work: it is stopping, or is a Galera node that is not ready.
    var isRefusalToServe: Bool { number == ER_SERVER_SHUTDOWN || isNodeNotReady }
    /// Galera gives this answer before it starts a statement.
    var isNodeNotReady: Bool { number == ER_UNKNOWN_COM_ERROR }
    var isLockTimeout: Bool { number == ER_LOCK_WAIT_TIMEOUT }

    init(_ obstacle: Obstacle) { self.init(kind: .obstructed(obstacle), message: obstacle.problem) }

    init(kind: Kind, message: String) {
        self.kind = kind
        self.message = message
    }

    init(number: UInt32, message: UnsafePointer<CChar>?) {
        var message = message.map { String(cString: $0) } ?? ""
        self.number = Int32(truncatingIfNeeded: number)
        switch self.number {
        case ER_DUP_ENTRY:
            // The server quotes the value, then the key. The value stays out of logs.
            let key = String(message.split(separator: "'").last ?? "")
            (kind, message) = (.duplicate(key: key), "Duplicate entry for key \(key)")
        case ER_LOCK_DEADLOCK, ER_LOCK_WAIT_TIMEOUT, ER_CHECKREAD:
            kind = .conflict
        case ER_NO_REFERENCED_ROW_2:
            kind = .missingParent
        case ER_NO_SUCH_TABLE:
            kind = .missingTable
        case ER_OPTION_PREVENTS_STATEMENT, ER_READ_ONLY_MODE, ER_OPEN_AS_READONLY:
            kind = .obstructed(.readOnly)
        case ER_DISK_FULL, ER_RECORD_FILE_FULL:
            kind = .obstructed(.diskFull)
        case ER_BINLOG_STMT_MODE_AND_ROW_ENGINE:
            kind = .obstructed(.statementBinlog)
        case ER_CON_COUNT_ERROR, ER_TOO_MANY_USER_CONNECTIONS, ER_USER_LIMIT_REACHED:
            kind = .obstructed(.connectionLimit)
        case ER_MAX_PREPARED_STMT_COUNT_REACHED:
            kind = .obstructed(.preparedStatementLimit)
        case ER_SERVER_SHUTDOWN, ER_UNKNOWN_COM_ERROR, CR_CONNECTION_ERROR, CR_CONN_HOST_ERROR, CR_UNKNOWN_HOST,
            CR_SERVER_GONE_ERROR, CR_SERVER_LOST, CR_SERVER_LOST_EXTENDED, CR_SSL_CONNECTION_ERROR, CR_ERR_NET_READ,
            CR_ERR_NET_WRITE, CR_MALFORMED_PACKET, CR_COMMANDS_OUT_OF_SYNC, CR_NEW_STMT_METADATA, ER_CONNECTION_KILLED,
            ER_QUERY_INTERRUPTED, ER_NET_READ_ERROR, ER_NET_READ_INTERRUPTED, ER_NET_ERROR_ON_WRITE,
            ER_NET_WRITE_INTERRUPTED, ER_ERROR_DURING_COMMIT, ER_NEED_REPREPARE:
            kind = .unreachable
        default:
            kind = .other
            // "Incorrect integer value: 'x' for column …", and its many relatives.
            if let opening = message.firstRange(of: ": '") {
                let closing = message[opening.upperBound...].lastIndex(of: "'") ?? message.endIndex
                message.replaceSubrange(opening.upperBound..<closing, with: "…")
            }
        }
        self.message = "MariaDB error \(number): \(message)"
    }
}

extension DatabaseError.Obstacle {
    /// A sentence that anyone may be shown.
    package var problem: String {
        switch self {
        case .readOnly: "The database is read-only."
        case .diskFull: "The database's disk is full."
        case .statementBinlog: "The database refuses writes, because its binlog_format is STATEMENT."
        case .connectionLimit: "The database takes no more connections."
        case .preparedStatementLimit: "The database takes no more prepared statements."
        case .notMariaDB: "The database is not a supported MariaDB."
        }
    }

    /// What the operator should do.
    package var fix: String {
        switch self {
        case .readOnly: "Unless this is meant, run SET GLOBAL read_only = OFF in MariaDB."
        case .diskFull: "Free space on the disk that holds MariaDB's data, or let its tablespace grow."
        case .statementBinlog: "Set binlog_format = ROW or MIXED in MariaDB's configuration."
        case .connectionLimit: "Raise max_connections, or the account's max_user_connections, in MariaDB."
        case .preparedStatementLimit: "Raise max_prepared_stmt_count in MariaDB's configuration. Its default is 16382."
        case .notMariaDB: "Use MariaDB 10.11 or later. MySQL is not supported."
        }
    }
}

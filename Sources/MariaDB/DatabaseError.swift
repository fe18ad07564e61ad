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
        case duplicate(key: String)
        /// A foreign key names a row that is gone.
        case missingParent
        case missingTable
        case other
    }

    package let kind: Kind
    package let message: String
    /// The server is there but will not work: it is stopping, read-only, or a Galera node that is not ready.
    private(set) var isRefusalToServe: Bool = false

    package var description: String { message }

    /// Whether the fault lies with the database's state rather than with the statement.
    package var isOutage: Bool { [.unreachable, .misconfigured, .outcomeUnknown].contains(kind) }

    init(kind: Kind, message: String) {
        self.kind = kind
        self.message = message
    }

    init(number: UInt32, message: UnsafePointer<CChar>?) {
        var message = message.map { String(cString: $0) } ?? ""
        switch Int32(truncatingIfNeeded: number) {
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
        case ER_SERVER_SHUTDOWN, ER_OPTION_PREVENTS_STATEMENT, ER_UNKNOWN_COM_ERROR:
            (kind, isRefusalToServe) = (.unreachable, true)
        case CR_CONNECTION_ERROR, CR_CONN_HOST_ERROR, CR_UNKNOWN_HOST, CR_SERVER_GONE_ERROR, CR_SERVER_LOST,
            CR_SERVER_LOST_EXTENDED, CR_SSL_CONNECTION_ERROR, CR_ERR_NET_READ, CR_ERR_NET_WRITE, CR_MALFORMED_PACKET,
            CR_COMMANDS_OUT_OF_SYNC, CR_NEW_STMT_METADATA, ER_CON_COUNT_ERROR, ER_CONNECTION_KILLED,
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

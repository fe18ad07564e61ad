import Addresses
import CMariaDB
import Glibc
import Posix

/// One connection to one server, with its prepared statements. A broken one is replaced, never repaired.
final class Connection {
    private static let statementLimit: Int = 200
    private static let libraryIsReady: Bool = mysql_server_init(0, nil, nil) == 0
    /// A network connection that has been unused for this long is pinged before it is trusted with a statement.
    private static let idleBeforePing: Duration = .seconds(1)
    private static let pingMilliseconds: Int32 = 200
    private static let tlsAdvice: String =
        ". Give MariaDB a certificate for its host name, and name its authority with ?tls_ca=FILE in the database's "
        + "URL. On a network that nobody else can read, ?tls=off does without."

    /// The cluster's generation when this was opened.
    var generation: Int = 0
    private(set) var isGalera: Bool = false
    private let handle: UnsafeMutablePointer<MYSQL>
    private let isLocal: Bool
    private var statements: [String: Statement] = [:]
    private var lockSeconds: UInt32 = 0
    private var lastUsed: ContinuousClock.Instant = .now

    init(to host: DatabaseAddress.Host, of address: DatabaseAddress, timeouts: Timeouts) throws(DatabaseError) {
        guard Self.libraryIsReady, let handle = mysql_init(nil) else {
            throw DatabaseError(kind: .other, message: "MariaDB Connector/C could not start")
        }
        self.handle = handle
        isLocal = address.usesSocket(for: host)
        set(MYSQL_OPT_CONNECT_TIMEOUT, timeouts.connectSeconds)
        set(MYSQL_OPT_READ_TIMEOUT, timeouts.answerSeconds)
        set(MYSQL_OPT_WRITE_TIMEOUT, timeouts.answerSeconds)
        set(MYSQL_OPT_LOCAL_INFILE, UInt32(0))
        mysql_options(handle, MYSQL_SET_CHARSET_NAME, "utf8mb4")
        if case .verified(let caFile) = address.tls { requireTLS(trusting: caFile) }
        try connect(to: host, of: address)
        try configureSession(timeouts: timeouts)
    }

    deinit {
        statements.removeAll()
        mysql_close(handle)
    }

    private func set(_ option: mysql_option, _ value: some BitwiseCopyable) {
        withUnsafePointer(to: value) { _ = mysql_options(handle, option, $0) }
    }

    private var lastError: DatabaseError {
        DatabaseError(number: mysql_errno(handle), message: mysql_error(handle))
    }

    private func requireTLS(trusting caFile: String?) {
        // Only this option makes TLS mandatory; the others fall back to plain text.
        set(MYSQL_OPT_SSL_VERIFY_SERVER_CERT, my_bool(1))
        set(MYSQL_OPT_SSL_ENFORCE, my_bool(1))
        let authorities = DatabaseAddress.TLS.authorities(caFile: caFile)
        if let file = authorities.file { mysql_options(handle, MYSQL_OPT_SSL_CA, file) }
        if let folder = authorities.folder { mysql_options(handle, MYSQL_OPT_SSL_CAPATH, folder) }
    }

    private func connect(to host: DatabaseAddress.Host, of address: DatabaseAddress) throws(DatabaseError) {
        set(MYSQL_OPT_PROTOCOL, (isLocal ? MYSQL_PROTOCOL_SOCKET : MYSQL_PROTOCOL_TCP).rawValue)
        let connected = SystemUser.acting(as: address.userForRoot) {
            mysql_real_connect(
                handle, isLocal ? "localhost" : host.name, address.user, address.password, address.name,
                UInt32(clamping: host.port), address.socket, UInt(CLIENT_FOUND_ROWS))
        }
        guard connected != nil else {
            let error = lastError
            if error.obstacle == .connectionLimit { throw error }
            let isDown = error.kind == .unreachable && error.number != CR_SSL_CONNECTION_ERROR
            let advice = error.number == CR_SSL_CONNECTION_ERROR ? Self.tlsAdvice : ""
            throw DatabaseError(kind: isDown ? .unreachable : .misconfigured, message: error.message + advice)
        }
        guard address.tls == .off || mysql_get_ssl_cipher(handle) != nil else {
            throw DatabaseError(kind: .misconfigured, message: "The database did not agree to TLS")
        }
    }

    /// Leaves nothing that matters to the server's own defaults.
    ///
    /// With a dive limit, a long `IN` list on a column that is mostly null would be answered by reading the whole table.
    private func configureSession(timeouts: Timeouts) throws(DatabaseError) {
        do {
            try run(
                script: """
                    SET NAMES utf8mb4 COLLATE utf8mb4_unicode_ci, time_zone = '+00:00', lc_messages = 'en_US',
                        sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION', sql_auto_is_null = 0,
                        autocommit = 1, completion_type = 'NO_CHAIN',
                        foreign_key_checks = 1, unique_checks = 1, check_constraint_checks = 1,
                        sql_safe_updates = 0, sql_select_limit = \(UInt64.max), sql_big_selects = 1,
                        group_concat_max_len = 1048576, max_statement_time = 0, eq_range_index_dive_limit = 0,
                        innodb_lock_wait_timeout = 0, lock_wait_timeout = 0,
                        idle_transaction_timeout = \(timeouts.answerSeconds * 3)
                    """)
            // The variables for these have one name in MariaDB 10.11, and another from 11.1.
            try run(script: "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED, READ WRITE")
        } catch  where error.number == ER_UNKNOWN_SYSTEM_VARIABLE {
            let version = mysql_get_server_info(handle).map { String(cString: $0) } ?? "unknown"
            throw DatabaseError(
                kind: .obstructed(.notMariaDB),
                message: "The server (version \(version)) is MySQL, or too old a MariaDB. \(error)")
        }
        // A name that MariaDB does not know gives no row here, where selecting the variable would be an error.
        guard try run(script: "SHOW GLOBAL VARIABLES WHERE variable_name = 'wsrep_on' AND value = 'ON'") > 0 else {
            return
        }
        isGalera = true
        // Every statement first waits for what other nodes have committed, so revocation holds on all of them.
        try run(script: "SET wsrep_sync_wait = 7, wsrep_dirty_reads = OFF")
        // A node that is cut off or still joining accepts connections, and then refuses the first real query.
        try run(script: "START TRANSACTION")
        try run(script: "COMMIT")
    }

    /// Sets how long statements wait for a row or a table. It costs a round trip only when the value changes.
    func waitForLocks(seconds: UInt32) throws(DatabaseError) {
        guard seconds != lockSeconds else { return }
        try run(script: "SET innodb_lock_wait_timeout = \(seconds), lock_wait_timeout = \(seconds)")
        lockSeconds = seconds
    }

    /// An idle connection has something to read only when the server has closed it.
    var isClosed: Bool { mysql_get_socket(handle) < 0 || hasInput(withinMilliseconds: 0) }

    /// Whether the connection has been idle, and does not answer a ping at once. A NAT or firewall that forgets a
    /// connection tells neither end, and a real statement would wait out its whole timeout.
    func wasDroppedWhileIdle(at now: ContinuousClock.Instant) -> Bool {
        defer { lastUsed = now }
        guard !isLocal, now - lastUsed > Self.idleBeforePing else { return false }
        let ping = "DO 0"
        return mysql_send_query(handle, ping, UInt(ping.utf8.count)) != 0
            || !hasInput(withinMilliseconds: Self.pingMilliseconds) || mysql_read_query_result(handle) != 0
    }

    private func hasInput(withinMilliseconds milliseconds: Int32) -> Bool {
        var descriptor = pollfd(fd: mysql_get_socket(handle), events: Int16(POLLIN), revents: 0)
        return poll(&descriptor, 1, milliseconds) != 0
    }

    func run(_ sql: SQL) throws(DatabaseError) -> StatementResult {
        if let statement = statements[sql.text] { return try statement.run(with: sql.values) }
        let isInTransaction = handle.pointee.server_status & UInt32(SERVER_STATUS_IN_TRANS) != 0
        if statements.count == Self.statementLimit { statements.removeAll() }
        let statement = try prepare(sql.text)
        statements[sql.text] = statement
        if isGalera, isInTransaction { try requireTransaction() }
        return try statement.run(with: sql.values)
    }

    /// If Galera aborts a transaction while a statement is being prepared, MariaDB rolls it back and reports nothing.
    /// Each later statement would then commit on its own, without the writes that had made it safe.
    private func requireTransaction() throws(DatabaseError) {
        guard try run(script: "SELECT 1 FROM DUAL WHERE @@in_transaction") == 1 else {
            throw DatabaseError(kind: .conflict, message: "Galera aborted the transaction in favour of another")
        }
    }

    /// The server limits prepared statements over all connections. At that limit, this one gives up its own.
    private func prepare(_ text: String) throws(DatabaseError) -> Statement {
        do {
            return try Statement(text, on: handle)
        } catch  where error.obstacle == .preparedStatementLimit && !statements.isEmpty {
            statements.removeAll()
            return try Statement(text, on: handle)
        }
    }

    /// Runs one statement without preparing it. Returns the number of its rows, which are discarded.
    @discardableResult
    func run(script: String) throws(DatabaseError) -> Int {
        try run(bytes: Array(script.utf8))
    }

    @discardableResult
    func run(bytes: [UInt8]) throws(DatabaseError) -> Int {
        guard mysql_real_query(handle, bytes, UInt(bytes.count)) == 0 else { throw lastError }
        guard let result = mysql_store_result(handle) else {
            guard mysql_field_count(handle) == 0 else { throw lastError }
            return 0
        }
        defer { mysql_free_result(result) }
        return Int(mysql_num_rows(result))
    }
}

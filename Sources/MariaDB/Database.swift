import Glibc

/// Work that shares a batch with other requests has come to something that it must do alone. Nothing was written.
package struct MustRunAlone: Error {
    package init() {}
}

/// One thread's way to the database. It gets a connection for each statement or transaction.
///
/// What is known not to have happened is tried again. A write whose outcome is unknown never is.
package final class Database {
    /// Each mix of writes is prepared and kept as a statement of its own, and long lists come in too many mixes.
    private static let mostWritesToCombine: Int = 7

    private enum Access { case read, write }

    package let cluster: Cluster
    private let timeouts: Timeouts
    private var connection: Connection?
    private var isInTransaction: Bool = false
    private var refusesWrites: Bool = false
    /// What ended the open transaction early. Statements after it would run outside it, and without its locks.
    private var interruption: DatabaseError?
    /// Whether the last failure was one that another connection may not meet.
    private var deservesNewConnection: Bool = false

    package init(_ cluster: Cluster, timeouts: Timeouts) {
        self.cluster = cluster
        self.timeouts = timeouts
    }

    /// Runs a statement that changes nothing.
    package func rows(_ sql: SQL) throws -> [Row] {
        try retrying(.read) { try send { connection throws(DatabaseError) in try connection.run(sql) } }.rows
    }

    /// Runs a write. Outside a transaction it commits at once.
    @discardableResult
    package func execute(_ sql: SQL) throws -> StatementResult {
        try write { connection throws(DatabaseError) in try connection.run(sql) }
    }

    /// Runs one statement of the program's own as it stands. Nothing from outside may reach the text.
    package func execute(script: String) throws {
        try write { connection throws(DatabaseError) in _ = try connection.run(script: script) }
    }

    /// Runs one statement of a dump, whose binary values need not be UTF-8.
    package func execute(bytes: [UInt8]) throws {
        try write { connection throws(DatabaseError) in _ = try connection.run(bytes: bytes) }
    }

    /// Runs a statement of a migration. While DDL waits for a table, every other use of that table queues behind it. So
    /// it waits one second at a time, and lets them through in between.
    package func execute(schemaChange script: String) throws {
        let deadline = ContinuousClock.now + .seconds(timeouts.lockSeconds)
        while true {
            do {
                return try withConnection(lockSeconds: 1) { try send(script: script, commits: true) }
            } catch let error as DatabaseError where error.kind == .conflict && .now < deadline {
                sleep(2)
            }
        }
    }

    /// Commits the writes and then what `body` does, or none of it. `body` may run more than once. Inside a transaction,
    /// it joins it. A short list of writes goes to the server with the start of the transaction.
    package func transaction<Result>(startingWith writes: [Write] = [], _ body: () throws -> Result) throws -> Result {
        guard !isInTransaction else {
            try execute(writes)
            return try body()
        }
        return try retrying(.write) {
            let result = try transactionOnce(startingWith: writes, body)
            if borrows { cluster.obstacles.noteCommit() }
            return result
        }
    }

    /// Commits the writes, or none of them. A short list takes two round trips: one for the writes, and one to commit.
    package func commit(_ writes: [Write]) throws {
        try transaction(startingWith: writes) {}
    }

    /// Makes the writes inside the caller's transaction. A short list takes one round trip.
    package func execute(_ writes: [Write]) throws {
        guard isInTransaction, writes.count > 1, canCombine(writes) else {
            for write in writes { try write.check(matchedRows: execute(write.sql).matchedRows) }
            return
        }
        try sendCombined(writes, startingTransaction: false)
    }

    /// Inside `body`, each `execute`, `commit` and `transaction` throws `MustRunAlone` before it sends anything.
    package func refusingWrites<Result>(_ body: () -> Result) -> Result {
        refusesWrites = true
        defer { refusesWrites = false }
        return body()
    }

    /// Runs `body` once, reading the database as it was at one moment.
    package func snapshot<Result>(_ body: () throws -> Result) throws -> Result {
        try withConnection(lockSeconds: timeouts.lockSeconds) { try snapshotOnce(body) }
    }

    /// Like `snapshot`, but tried again as any read is. `body` may run more than once.
    package func consistently<Result>(_ body: () throws -> Result) throws -> Result {
        try retrying(.read) { try snapshotOnce(body) }
    }

    private func snapshotOnce<Result>(_ body: () throws -> Result) throws -> Result {
        try send(script: "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        return try transactionOnce(body)
    }

    private func transactionOnce<Result>(startingWith writes: [Write] = [], _ body: () throws -> Result) throws
        -> Result
    {
        let combines = !writes.isEmpty && canCombine(writes)
        defer { (isInTransaction, interruption) = (false, nil) }
        do {
            // Even a start that fails is rolled back, which clears the settings of a snapshot.
            try combines ? sendCombined(writes, startingTransaction: true) : send(script: "START TRANSACTION")
            isInTransaction = true
            if !combines { try execute(writes) }
            let result = try body()
            try send(script: "COMMIT", commits: true)
            return result
        } catch {
            rollBack()
            throw error
        }
    }

    private func canCombine(_ writes: [Write]) -> Bool {
        writes.count <= Self.mostWritesToCombine && connection?.isGalera == false
    }

    private func sendCombined(_ writes: [Write], startingTransaction: Bool) throws {
        let combined = Write.combining(writes, startingTransaction: startingTransaction)
        do {
            try send { connection throws(DatabaseError) in _ = try connection.run(combined) }
        } catch {
            throw Write.meaning(of: error, among: writes)
        }
    }

    private func rollBack() {
        if (try? connection?.run(script: "ROLLBACK")) == nil { connection = nil }
    }

    private func write<Result>(_ work: (Connection) throws(DatabaseError) -> Result) throws -> Result {
        guard !isInTransaction else { return try send(work) }
        return try retrying(.write) {
            // Once a write has been sent, a connection that was already closed would leave its outcome unknown.
            if connection?.isClosed == true {
                throw loseConnection(to: DatabaseError(kind: .unreachable, message: "The connection was closed"))
            }
            return try send(commits: true, work)
        }
    }

    private func retrying<Result>(_ access: Access, _ work: () throws -> Result) throws -> Result {
        guard !isInTransaction else { return try work() }
        guard access == .read || !refusesWrites else { throw MustRunAlone() }
        var retries = Retries(timeouts, isWrite: access == .write, among: cluster.lockWaiters)
        defer { retries.end() }
        while true {
            deservesNewConnection = false
            do {
                return try withConnection(lockSeconds: retries.lockSeconds, work)
            } catch let error as DatabaseError {
                if deservesNewConnection, retries.mayReconnect(after: error) { continue }
                guard retries.waitOutConflict(error) else { throw error }
            }
        }
    }

    // MARK: Connections

    private var borrows: Bool { timeouts.use == .request || timeouts.use == .shared }

    private func withConnection<Result>(lockSeconds: UInt32, _ work: () throws -> Result) throws -> Result {
        let owner = timeouts.keepsToOneConnection ? ObjectIdentifier(self) : nil
        if borrows {
            connection = try cluster.connections.borrow(for: owner, from: cluster, timeouts: timeouts)
        } else if connection?.generation != cluster.generation {
            connection = nil
            connection = try cluster.connect(timeouts: timeouts)
        }
        defer { if borrows { cluster.connections.giveBack(connection.take(), for: owner) } }
        if timeouts.use != .command, let connection, connection.wasDroppedWhileIdle(at: .now) {
            if borrows { cluster.replaceConnections(of: connection.generation) }
            throw loseConnection(to: DatabaseError(kind: .unreachable, message: "The connection was dropped"))
        }
        try send { connection throws(DatabaseError) in try connection.waitForLocks(seconds: lockSeconds) }
        return try work()
    }

    private func send(script: String, commits: Bool = false) throws(DatabaseError) {
        try send(commits: commits) { connection throws(DatabaseError) in _ = try connection.run(script: script) }
    }

    private func send<Result>(
        commits: Bool = false, _ work: (Connection) throws(DatabaseError) -> Result
    ) throws(DatabaseError) -> Result {
        if let interruption { throw interruption }
        guard let connection else { throw DatabaseError(kind: .unreachable, message: "The connection was lost") }
        let start = ContinuousClock.now
        do {
            return try work(connection)
        } catch  where error.isOutage || error.kind == .conflict {
            if isInTransaction { interruption = error }
            if let obstacle = error.obstacle { meet(obstacle, on: connection) }
            guard error.kind == .unreachable else { throw error }
            let wasSilent = ContinuousClock.now - start > .seconds(timeouts.answerSeconds) * 0.9
            throw noteLoss(of: connection, to: error, wasSilent: wasSilent, whileCommitting: commits)
        }
    }

    /// Tells the cluster of an outage, gives up the connection, and returns the error to throw.
    private func noteLoss(of lost: Connection, to error: DatabaseError, wasSilent: Bool, whileCommitting: Bool)
        -> DatabaseError
    {
        // A connection that merely closed says nothing about the host. Silence, or a refusal to serve, does.
        if wasSilent || error.isRefusalToServe, timeouts.use != .background {
            cluster.hostStoppedAnswering(during: lost.generation)
        }
        let neverStarted = error.isNodeNotReady && !isInTransaction
        let unknown = DatabaseError(kind: .outcomeUnknown, message: error.message)
        let failure = loseConnection(to: whileCommitting && !neverStarted ? unknown : error)
        // This connection worked a moment ago, so the statement itself is slow, and would be again.
        if wasSilent, isInTransaction { deservesNewConnection = false }
        return failure
    }

    /// Gives up the connection, and returns the error to throw.
    private func loseConnection(to error: DatabaseError) -> DatabaseError {
        // After a restart of the server, every idle connection is as dead as this one.
        if borrows { cluster.connections.closeIdle(where: \.isClosed) }
        (connection, deservesNewConnection) = (nil, true)
        return error
    }

    private func meet(_ obstacle: DatabaseError.Obstacle, on connection: Connection) {
        cluster.obstacles.note(obstacle)
        if obstacle == .statementBinlog, timeouts.use == .background { self.connection = nil }
        guard timeouts.use == .request else { return }
        switch obstacle {
        case .readOnly:
            deservesNewConnection = cluster.moveToWritableHost(during: connection.generation, timeouts: timeouts)
        case .statementBinlog:
            // A connection keeps the format that it began with, even after the operator has corrected the server's.
            let corrected = "SELECT 1 FROM DUAL WHERE @@global.binlog_format <> @@session.binlog_format"
            deservesNewConnection = (try? connection.run(script: corrected)) == 1
            if deservesNewConnection { cluster.replaceConnections(of: connection.generation) }
        case .preparedStatementLimit:
            // Closing connections frees the statements that they hold.
            deservesNewConnection = cluster.connections.closeIdle { _ in true }
        case .diskFull, .connectionLimit, .notMariaDB:
            break
        }
    }
}

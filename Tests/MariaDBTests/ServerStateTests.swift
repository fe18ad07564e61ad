import Addresses
import Faults
import Glibc
import Harness
import MariaDB
import Posix
import Testing

/// Servers and networks that are not as they should be. The tests take turns on one server, whose settings they change.
@Suite(.serialized) struct ServerStateTests {
    private static let shared: Result<DatabaseServer, any Error> = Result {
        try DatabaseServer(port: try freePort(), options: ["--log-bin=binlog", "--server-id=1"]).keptUntilExit()
    }

    private let server: DatabaseServer
    private let port: Int

    init() throws {
        server = try Self.shared.get()
        port = try #require(server.port)
    }

    /// Runs `body` while the server's global settings are as given.
    private func with(_ settings: KeyValuePairs<String, String>, _ body: () throws -> Void) throws {
        try server.sql(settings.map { "SET GLOBAL \($0) = \($1);" }.joined())
        defer { _ = try? server.sql(settings.map { "SET GLOBAL \($0.key) = DEFAULT;" }.joined()) }
        try body()
    }

    @Test func theConnectionSetsWhatItReliesOn() throws {
        let fixture = try Fixture(on: server, ports: [port])
        try fixture.database.sql(
            """
            CREATE TABLE part (item int, FOREIGN KEY (item) REFERENCES item (id) ON DELETE CASCADE);
            INSERT INTO part VALUES (2)
            """)
        let hostile: KeyValuePairs = [
            "foreign_key_checks": "0", "lc_messages": "'ja_JP'", "sql_safe_updates": "1", "sql_select_limit": "1",
            "max_join_size": "1", "completion_type": "'RELEASE'", "tx_read_only": "1", "autocommit": "0",
        ]
        try with(hostile) {
            let session = fixture.session(.request)
            let connection: Int? = try session.value("SELECT CONNECTION_ID()")
            #expect(try session.column("SELECT a.id FROM item a, item b", as: Int.self).count == 4)
            #expect(failure { try session.execute("UPDATE item SET name = 'same'") }?.kind == .duplicate(key: "name"))
            try session.transaction { _ = try session.execute("DELETE FROM item WHERE id = 2") }
            #expect(try !session.exists("SELECT 1 FROM part"))
            #expect(try session.value("SELECT CONNECTION_ID()") == connection)
        }
    }

    @Test func aReadOnlyServerRefusesWritesAndIsNotDown() throws {
        let fixture = try Fixture(on: server, ports: [port])
        let session = fixture.session(.request)
        try with(["read_only": "1"]) {
            #expect(failure { try session.raise(1) }?.kind == .obstructed(.readOnly))
            #expect(try session.exists("SELECT 1 FROM item"))
            try session.checkForObstacles()
            #expect(fixture.cluster.isUp && fixture.cluster.failureCount == 0)
        }
        try session.raise(1)
    }

    @Test func aReadOnlyHostIsLeftOnlyForAWritableOne() throws {
        let fixture = try Fixture(on: server, ports: [port])
        let otherPort = try freePort()
        let other = try DatabaseServer(port: otherPort)
        let name = fixture.database.name
        try other.sql(
            """
            CREATE DATABASE \(name); CREATE TABLE \(name).item (id int, count int);
            CREATE USER pool@'127.0.0.1' IDENTIFIED BY 'test-password'; GRANT ALL ON \(name).* TO pool@'127.0.0.1';
            """)
        func hostAfterWriting(to ports: [Int]) throws -> (host: Int, obstacle: DatabaseError.Obstacle?) {
            let cluster = Cluster(try DatabaseAddress(url: fixture.database.url(ports: ports)))
            let error = failure { try Session(cluster, timeouts: .request).raise(1) }
            return (cluster.hostIndex, error?.obstacle)
        }
        try with(["read_only": "1"]) { () throws in
            #expect(try hostAfterWriting(to: [port, port]) == (0, .readOnly))
            #expect(try hostAfterWriting(to: [port, otherPort]) == (1, nil))
        }
        extendLifetime(other)
    }

    @Test func aStatementBinlogIsNamedAndItsCorrectionNeedsNoRestart() throws {
        let fixture = try Fixture(on: server, ports: [port])
        let session = fixture.session(.request)
        try with(["binlog_format": "'STATEMENT'"]) {
            #expect(failure { try session.raise(1) }?.obstacle == .statementBinlog)
            #expect(failure { try session.checkForObstacles() }?.obstacle == .statementBinlog)
        }
        try session.checkForObstacles()
        try session.raise(1)
        #expect(fixture.cluster.obstacles.counts.keys.first == .statementBinlog)
    }

    @Test func aLowLimitOnPreparedStatementsIsWorkedAroundOrNamed() throws {
        let session = try Fixture(on: server, ports: [port]).session(.request)
        try with(["max_prepared_stmt_count": "20"]) {
            let found = try (1...50).map { try session.exists("SELECT 1 FROM item WHERE id IN (\(list: 1...$0))") }
            #expect(!found.contains(false))
        }
        try with(["max_prepared_stmt_count": "0"]) {
            #expect(failure { try session.exists("SELECT 2") }?.obstacle == .preparedStatementLimit)
        }
    }

    @Test func requestsTakeTurnsOnTheOpenConnectionsOfAFullServer() throws {
        let fixture = try Fixture(on: server, ports: [port])
        try with(["max_connections": "10"]) {
            try fixture.session(.request).raise(1)
            var others: [Session] = []
            while case let other = fixture.session(), failure(of: { try other.exists("SELECT 1") }) == nil {
                others.append(other)
            }
            _ = try simultaneously(8) { index in
                let session = fixture.session(index % 2 == 0 ? .request : .shared)
                for _ in 0..<5 { _ = try session.exists("SELECT SLEEP(0.002)") }
            }
            #expect(fixture.cluster.isUp && fixture.cluster.obstacles.counts[.connectionLimit] != nil)
            others.removeAll()
        }
    }

    @Test func aConnectionThatWasDroppedInSilenceIsReplaced() throws {
        let proxy = try CuttingProxy(to: port)
        let fixture = try Fixture(on: server, ports: [proxy.port])
        let session = fixture.session(.request)
        try session.raise(1)
        // After an idle second a ping finds it out, so even a write is safe.
        proxy.silenceLinks()
        usleep(1_100_000)
        try session.raise(1)
        // Sooner than that, a read waits out its timeout and is then sent again.
        proxy.silenceLinks()
        #expect(try session.value("SELECT count FROM item WHERE id = 1") == 2)
        #expect(fixture.cluster.failureCount == 0)
    }

    /// A trigger gives the answer of a Galera node that is not ready, to the first attempt only.
    @Test func aWriteThatANodeWasNotReadyForGoesToTheNext() throws {
        let fixture = try Fixture(on: server, ports: [port, port])
        try fixture.database.sql(
            """
            CREATE SEQUENCE attempt;
            DELIMITER //
            CREATE TRIGGER unready BEFORE UPDATE ON item FOR EACH ROW
                IF NEXTVAL(attempt) = 1 THEN SIGNAL SQLSTATE '08S01' SET MYSQL_ERRNO = 1047; END IF
            """)
        try fixture.session(.request).raise(1)
        #expect(try fixture.counts() == ["1", "0"])
        #expect(fixture.cluster.hostIndex == 1)
    }

    /// MySQL 8 has no `max_statement_time`, and answers it as MariaDB does a name that it does not know.
    @Test func aServerThatIsNotMariaDBIsNamed() throws {
        let proxy = try CuttingProxy(to: port)
        proxy.replace("max_statement_time", with: "no_such_name_there")
        let session = try Fixture(on: server, ports: [proxy.port]).session(.request)
        #expect(failure { try session.exists("SELECT 1") }?.obstacle == .notMariaDB)
    }

    @Test func theFirstStatementAfterARestartWorksEvenIfOneFailedMeanwhile() throws {
        let fixture = try Fixture(on: server)
        _ = try simultaneously(4) { _ in try fixture.session(.request).exists("SELECT SLEEP(0.05)") }
        server.stop()
        #expect(failure { try fixture.session(.request).raise(1) }?.kind == .unreachable)
        try server.start()
        _ = try simultaneously(4) { _ in try fixture.session(.request).raise(1) }
        #expect(try fixture.counts() == ["4", "0"])
    }
}

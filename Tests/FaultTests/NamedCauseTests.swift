import Faults
import Glibc
import Harness
import LatchkeyWire
import Posix
import Settings
import SoftwareAuthenticator
import Testing

/// What Latchkey cannot put right is named to the operator, and stops no more than it must.
struct NamedCauseTests {
    private func doctor(_ stack: Stack) throws -> String {
        try stack.latchkey("doctor").output
    }

    /// A tablespace that may not grow gives the error that a full disk does.
    @Test func monitoringAndTheDoctorNameWhatTheServerRefuses() throws {
        let server = try DatabaseServer(options: [
            "--innodb-file-per-table=0", "--innodb-data-file-path=ibdata1:12M:autoextend:max:32M",
            "--innodb-autoextend-increment=4", "--log-bin=binlog", "--server-id=1",
        ])
        let stack = try Stack(database: try server.makeDatabase())
        let app = App(stack)
        let passkey = try app.signUp()
        #expect(try doctor(stack).contains("Set sync_binlog = 1"))

        try stack.sql("SET GLOBAL binlog_format = 'STATEMENT'")
        #expect(try stack.metricsClient().get("/ready").status == 503)
        #expect(try doctor(stack).contains("Set binlog_format = ROW"))
        try stack.sql("SET GLOBAL binlog_format = 'ROW', GLOBAL max_prepared_stmt_count = 0")
        #expect(try doctor(stack).contains("Raise max_prepared_stmt_count"))
        try stack.sql("SET GLOBAL max_prepared_stmt_count = DEFAULT")

        try stack.sql("CREATE TABLE filler (id serial, bytes varbinary(4000))")
        let inserts = [
            "INSERT INTO filler (bytes) SELECT REPEAT('x', 4000) FROM seq_1_to_100;",
            "INSERT INTO event (at, action, anonymous, detail) SELECT NOW(), '', 0, SPACE(500) FROM seq_1_to_20;",
            "INSERT INTO event (at, action, anonymous) VALUES (NOW(), '', 0);",
            "INSERT INTO retired SELECT 'user', RANDOM_BYTES(32) FROM seq_1_to_100;",
        ]
        for insert in inserts {
            #expect(throws: HarnessError.self) { try stack.sql(String(repeating: insert, count: 2000)) }
        }
        #expect(try waitUntil(seconds: 120) { try App(stack).signIn(with: passkey).status != 200 })
        let health = try app.call("health")
        #expect(health.verdict == "503 unavailable" && health.text.contains("disk is full"))
        #expect(try stack.metrics()[#"database_refusals_total{cause="disk_full"}"#] != 0)
        #expect(try doctor(stack).contains("Free space on the disk"))
        #expect(try app.userID() != nil)

        try stack.sql("DROP TABLE filler")
        #expect(try waitUntil(seconds: 60) { try App(stack).signIn(with: passkey).status == 200 })
        #expect(try app.call("health").status == 200)
    }

    @Test func aLogThatNobodyReadsDropsLinesAndCountsThem() throws {
        let stack = try Stack()
        stack.stopPool()
        let path = stack.folder.path + "/unread"
        try #require(mkfifo(path, 0o600) == 0)
        let reader = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)
        defer { close(reader) }
        let pool = try ChildProcess([Programs.latchkey, "serve", "--config", stack.configuration], output: path)
        defer { pool.kill() }
        try #require(try stack.becomesReady())

        for _ in 0..<400 { try #require(try App(stack).call("no-such-operation").status == 400) }
        let dropped = try #require(try stack.metrics()["log_lines_dropped_total"])
        #expect(dropped > 0)

        func drain() throws -> [JSON] {
            var bytes = [UInt8](repeating: 0, count: 1 << 20)
            let count = read(reader, &bytes, bytes.count)
            return try bytes[..<max(count, 0)].split(separator: 10).map { try JSON(parsing: Array($0)) }
        }
        #expect(try drain().count { $0["code"]?.string == "unknown_operation" } == 400 - Int(dropped))
        try App(stack).call("no-such-operation")
        #expect(try drain().map { $0["dropped"]?.integer } == [Int(dropped), nil])
    }

    @Test func metadataWhoseSignerHasExpiredStopsNoSignIn() throws {
        let stack = try Stack()
        let passkey = try App(stack).signUp()
        let publisher = TestAuthority(name: "Metadata Root")
        var draft = JWSDraft.metadata([])
        draft.certificate.notAfter = "20250101000000Z"
        let blob = try stack.folder.write("blob.jwt", String(decoding: draft.signed(under: publisher), as: UTF8.self))
        let root = try stack.folder.write("root.pem", publisher.pem)
        try stack.restartPool([.metadataBlob: blob, .metadataRoot: root, .attestation: "trusted"])

        #expect(try App(stack).signIn(with: passkey).status == 200)
        #expect(waitUntil(seconds: 60) { stack.poolLog.contains("signing certificate is out of date") })
        #expect(try #require(try stack.metrics()["metadata_due_timestamp_seconds"]) <= 1_735_689_600)
        let environment = [Key.metadataBlob.name: blob, Key.metadataRoot.name: root]
        #expect(try stack.latchkey("users", "list", environment: environment).status == 0)
        #expect(try stack.latchkey("doctor", environment: environment).output.contains("is out of date"))
    }
}

import Faults
import Harness
import MariaDB
import Testing

struct ConnectionFaultTests {
    @Test func aWriteWhoseOutcomeIsUnknownIsNeverTriedAgain() throws {
        let port = try freePort()
        let (server, proxy) = (try DatabaseServer(port: port), try CuttingProxy(to: port))
        for moment in CuttingProxy.Moment.allCases {
            let fixture = try Fixture(on: server, ports: [proxy.port])
            let session = fixture.session()
            proxy.cut(moment)
            #expect(failure { try session.transaction { try session.raise(1) } }?.kind == .outcomeUnknown)
            proxy.cut(moment, of: "marker")
            let lone: SQL = "UPDATE item SET count = count + 1 WHERE id = 2 AND '' <> \("marker")"
            #expect(failure { try session.execute(lone) }?.kind == .outcomeUnknown)
            #expect(try fixture.counts() == (moment == .afterDelivery ? ["1", "1"] : ["0", "0"]))

            proxy.cut(moment, of: "marker")
            #expect(try session.value("SELECT \("marker")") == "marker")
            #expect(proxy.hasCut)
        }
    }

    /// The proxy and the server itself stand for two hosts of a cluster.
    @Test func aLateFailureOnAnAbandonedHostLeavesTheNextInUse() throws {
        let port = try freePort()
        let server = try DatabaseServer(port: port)
        var first: CuttingProxy? = try CuttingProxy(to: port)
        let fixture = try Fixture(on: server, ports: [first?.port ?? 0, port])
        let old = fixture.session(.request)
        let error = failure {
            try old.transaction {
                first = nil
                try fixture.session().raise(1)
                #expect(fixture.cluster.hostIndex == 1)
                return try old.exists("SELECT SLEEP(60)")
            }
        }
        #expect(error?.kind == .unreachable)
        #expect(fixture.cluster.hostIndex == 1)
        #expect(fixture.cluster.failureCount == 1)
    }

    @Test func aWrongPasswordIsNotQuotedAndLeavesOpenConnectionsInUse() throws {
        let port = try freePort()
        let fixture = try Fixture(on: try DatabaseServer(port: port), ports: [port])
        let open = fixture.session()
        try open.raise(1)
        try fixture.database.sql("ALTER USER pool@'127.0.0.1' IDENTIFIED BY 'another'")
        let error = try #require(failure { try fixture.session().raise(1) })
        #expect(error.kind == .misconfigured)
        #expect(!error.message.contains("test-password"))
        try open.raise(1)
        #expect(try fixture.counts() == ["2", "0"])
    }
}

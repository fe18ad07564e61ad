import Addresses
import Faults
import Harness
import LatchkeyWire
import MariaDB
import Posix
import Schema
import SoftwareAuthenticator
import Testing

extension GaleraTests {
    struct Nodes {
        enum Fault: CaseIterable { case killed, frozen, cutOff }

        private let galera: Galera

        init() throws { galera = try #require(Galera.current) }

        /// It starts from the original four tables, three of which have no primary key for Galera to go by.
        @Test func migrationsLeaveEveryNodeAlike() throws {
            let passkeys = (0..<5).map { _ in
                SoftwareAuthenticator.Passkey(rpID: "localhost", origin: "http://localhost")
            }
            let rows = passkeys.enumerated().map { index, passkey in
                """
                INSERT INTO user VALUES ('old-\(index)', 'name-\(index)', NOW());
                INSERT INTO userauthchallenge VALUES ('old-\(index)', 'left over');
                INSERT INTO usercredential
                VALUES ('old-\(index)', '\(Base64.standard(passkey.id))', '\(Base64.url(passkey.cose))');
                """
            }
            let original = try #require(Migration.all.first).statements
            let (site, other) = try galera.sites(preparing: (original + rows).joined())
            for passkey in passkeys { #expect(try App(other).signIn(with: passkey).status == 200) }
            try App(site).signUp()
            let name = site.database.name
            let tables = try site.sql("SHOW FULL TABLES WHERE table_type = 'BASE TABLE'").map { $0[0] }
            let description = tables.map { "SHOW CREATE TABLE \($0); SELECT * FROM \($0);" }.joined()
            let copies = try galera.nodes.map { node in
                "\(try node.sql("SET wsrep_sync_wait = 15;" + description, database: name))"
                    .replacing(#/AUTO_INCREMENT=\d+ /#, with: "")
            }
            #expect(Set(copies).count == 1)
            #expect(copies[0].ranges(of: "PRIMARY KEY").count == tables.count)
        }

        /// The lock that a backup takes keeps the node from applying what the others commit.
        @Test func aNodeThatHasFallenBehindNeverAdmitsARevokedSession() throws {
            let (behind, current) = try galera.sites()
            let (here, there) = (App(current, .token), App(behind, .token))
            try here.signUp()
            there.token = here.token
            try #require(try there.userID() != nil)

            let url = behind.database.url.replacing(galera.nodes[0].socket, with: galera.nodes[1].socket)
            let backup = MariaDB.Database(Cluster(try DatabaseAddress(url: url)), timeouts: .command)
            try backup.execute(script: "FLUSH TABLES WITH READ LOCK")
            defer { try? backup.execute(script: "UNLOCK TABLES") }
            try here.succeed("logout")
            var status = 0
            _ = try waitUntil(seconds: 60) {
                status = try there.call("readUser").status
                return status != 503
            }
            #expect(status == 401)
        }

        @Test(arguments: Fault.allCases)
        func signInsContinueWhenANodeIs(_ fault: Fault) throws {
            let (first, second) = try galera.sites()
            let node = galera.nodes[1]
            let traffic = Traffic(on: [first, second])
            try traffic.during {
                try traffic.awaitSignIns()
                switch fault {
                case .killed: node.kill()
                case .frozen: node.freeze()
                case .cutOff: try node.sql("SET GLOBAL wsrep_provider_options = 'gmcast.isolate=1'")
                }
                try galera.awaitSynced([galera.nodes[0], galera.nodes[2]])
                try traffic.awaitSignIns(30)
            }
            #expect(try first.metrics()["database_host"] != 0)
            #expect(try traffic.audit() == .clean)

            // A pool that starts now finds the broken node first in its list.
            try first.restartPool()
            #expect(try first.becomesReady())
            try App(first).signUp()

            switch fault {
            case .killed: try node.start()
            case .frozen: node.thaw()
            case .cutOff: try node.sql("SET GLOBAL wsrep_provider_options = 'gmcast.isolate=0'")
            }
            try galera.awaitSynced(galera.nodes[...])
            try first.restartPool()
            #expect(try traffic.audit() == .clean)
            #expect(try first.metrics()["database_host"] == 0)
        }
    }
}

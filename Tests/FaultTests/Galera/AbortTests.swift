import Addresses
import Faults
import Harness
import MariaDB
import Posix
import Testing

extension GaleraTests {
    struct Aborts {
        /// One node's transactions do little but prepare statements, while another node keeps writing their row.
        @Test func aTransactionAbortedDuringAPrepareLeavesNothingBehind() throws {
            let nodes = try #require(Galera.current).nodes
            let database = try nodes[0].makeDatabase()
            try database.sql(
                """
                CREATE TABLE tally (id int PRIMARY KEY, entries int NOT NULL, rivals int NOT NULL);
                CREATE TABLE entry (id int AUTO_INCREMENT PRIMARY KEY);
                INSERT INTO tally VALUES (1, 0, 0);
                """)
            let urls = try nodes.prefix(2).map { try database.url(ports: [try #require($0.port)]) }
            let isOver = Locked(false)
            let counts = try simultaneously(2) { index in
                let session = MariaDB.Database(Cluster(try DatabaseAddress(url: urls[index])), timeouts: .command)
                var (runs, commits) = (0, 0)
                defer { isOver.withLock { $0 = true } }
                while runs < 1500, !isOver.withLock({ $0 }) {
                    do {
                        try session.transaction {
                            runs += 1
                            try index == 0 ? enter(in: session, run: runs) : rival(in: session)
                        }
                        commits += 1
                    } catch let error as DatabaseError where error.kind == .conflict {}
                }
                return (runs: runs, commits: commits)
            }
            let (runs, commits) = counts[0]
            #expect(runs > commits, "No transaction was aborted")
            let stored = try database.sql(
                "SET wsrep_sync_wait = 1; SELECT entries, (SELECT COUNT(*) FROM entry) FROM tally")
            #expect(stored == [["\(commits)", "\(commits)"]])
        }

        private func enter(in session: MariaDB.Database, run: Int) throws {
            try session.execute("UPDATE tally SET entries = entries + 1 WHERE id = 1")
            for step in 0..<3 {
                _ = try session.rows(
                    "SELECT 1 \(identifier: "new_\(run)_\(step)") FROM tally WHERE id IN (\(list: 0..<300))")
            }
            try session.execute("INSERT INTO entry VALUES ()")
        }

        private func rival(in session: MariaDB.Database) throws {
            try session.execute("UPDATE tally SET rivals = rivals + 1 WHERE id = 1")
        }
    }
}

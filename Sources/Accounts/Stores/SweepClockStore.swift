import FoundationEssentials
import MariaDB

/// The `sweepclock` table, whose one row carries the sweeper's time through a restart.
struct SweepClockStore {
    let database: Database

    /// Nil until the first sweep.
    func memory() throws -> SweepClock.Memory? {
        try database.first("SELECT believed_at, lead_seconds, doubted_seconds FROM sweepclock") { row in
            SweepClock.Memory(
                time: try row.next(), lead: TimeInterval(try row.next(Int.self)),
                doubtedFor: TimeInterval(try row.next(Int.self)))
        }
    }

    func save(_ memory: SweepClock.Memory) throws {
        try database.execute(
            """
            REPLACE INTO sweepclock (id, believed_at, lead_seconds, doubted_seconds)
            VALUES (1, \(memory.time), \(Int(memory.lead)), \(Int(memory.doubtedFor)))
            """)
    }
}

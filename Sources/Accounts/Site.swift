import FoundationEssentials
import MariaDB
import Posix

/// What all threads that serve one site share. Everything that must last is in the database, not here.
package final class Site: Sendable {
    package typealias Clock = @Sendable () -> Date

    package let policy: Policy
    package let cluster: Cluster
    let bookkeeper: Bookkeeper
    private let clock: Clock
    private let checkSchema: @Sendable (Database) throws -> Void
    private let loadedSeal: Locked<ChallengeSeal?> = Locked(nil)

    /// `checkSchema` throws if this version cannot use the database. It runs when the database first answers.
    package init(
        policy: Policy, cluster: Cluster, clock: @escaping Clock,
        checkSchema: @escaping @Sendable (Database) throws -> Void
    ) {
        self.policy = policy
        self.cluster = cluster
        self.clock = clock
        self.checkSchema = checkSchema
        bookkeeper = Bookkeeper(cluster)
    }

    /// Starts one request or command, on the calling thread's own connection.
    package func work(on database: Database, for caller: Caller, in batch: Batch? = nil) throws -> Work {
        Work(site: self, database: database, batch: batch, seal: try seal(in: database), caller: caller, now: clock())
    }

    /// Waits for the writes that reading has caused, such as when a session was last seen.
    package func finishBookkeeping() { bookkeeper.finish() }

    private func seal(in database: Database) throws -> ChallengeSeal {
        if let seal = loadedSeal.withLock({ $0 }) { return seal }
        try checkSchema(database)
        let seal = ChallengeSeal(secret: try database.serverKeys.sealingKey())
        loadedSeal.withLock { $0 = seal }
        return seal
    }
}

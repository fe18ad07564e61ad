import MariaDB
import PasskeyVerifier
import Posix

/// One site's accounts, as far as all threads share them. It holds no state of record.
package final class Realm: Sendable {
    package let policy: Policy
    package let cluster: Cluster
    let sessions: SharedLookup<SessionID>
    let passkeys: SharedLookup<CredentialID>
    let signIns: SignInQueue
    private let loadedSeal: Locked<ChallengeSeal?> = Locked(nil)

    package init(policy: Policy, cluster: Cluster) {
        self.policy = policy
        self.cluster = cluster
        sessions = SharedLookup(cluster, query: Session.select)
        passkeys = SharedLookup(cluster, query: SigningPasskey.select)
        signIns = SignInQueue(cluster)
    }

    /// The accounts, for the calling thread. The first call to reach the database also checks its schema.
    package func accounts(on database: Database) throws -> Accounts {
        if let seal = loadedSeal.withLock({ $0 }) { return Accounts(realm: self, database: database, seal: seal) }
        try Schema(database).requireCurrent()
        let seal = try ChallengeSeal(keptIn: database)
        loadedSeal.withLock { $0 = seal }
        return Accounts(realm: self, database: database, seal: seal)
    }
}

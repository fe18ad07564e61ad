import MariaDB
import Posix

/// A checked assertion and the session that it earns.
struct SignIn: Sendable {
    let assertion: Assertion
    let session: NewSession

    static func commit(_ signIns: [SignIn], to database: Database) throws {
        try database.transaction {
            try Assertion.write(signIns.map(\.assertion), to: database)
            try database.execute(NewSession.insert(signIns.map(\.session)))
        }
    }
}

/// Lets sign-ins that arrive during another's commit share the next transaction, and so its statements and its
/// disk flush. Nothing waits for company: a lone sign-in is written at once.
final class SignInQueue: Sendable {
    private let batcher: Batcher<SignIn, Void>

    init(_ cluster: Cluster) {
        let database = Locked(Database(cluster, patience: .shared))
        batcher = Batcher { signIns in
            try database.withLock { try SignIn.commit(signIns, to: $0) }
        }
    }

    /// Returns once the sign-in is durable.
    ///
    /// A shared transaction is all or nothing. If it was rolled back, each member tries again alone on its worker's
    /// connection, so one request's refusal neither fails nor admits another.
    func commit(_ signIn: SignIn, aloneOn database: Database) throws {
        do {
            try batcher.submit(signIn)
        } catch  where (error as? DatabaseError)?.kind != .outcomeUnknown {
            try SignIn.commit([signIn], to: database)
        }
    }
}

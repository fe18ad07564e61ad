import Dispatch
import FoundationEssentials
import Glibc
import MariaDB
import Posix

/// Makes the writes that reading causes, such as when a session was last seen, or that the gate turned someone away.
///
/// They are best effort. They run on a thread and a connection of their own, which never waits for a lock. No request
/// waits for them, and their failure fails none.
final class Bookkeeper: Sendable {
    typealias Note = @Sendable (Database) throws -> Void

    /// Each size of batch has a prepared statement of its own.
    private static let batchSize: Int = 16
    /// Of each kind. More are dropped, and a later request brings the same note again.
    private static let pendingLimit: Int = 2000

    /// The notes that will be written together.
    private struct Round {
        var seen: [SessionID: Date] = [:]
        var others: [String: Note] = [:]
    }

    private let database: Locked<Database>
    private let writer: DispatchQueue = DispatchQueue(label: "bookkeeper")
    private let next: Locked<Round?> = Locked(nil)

    init(_ cluster: Cluster) { database = Locked(Database(cluster, timeouts: .background)) }

    func noteSeen(_ id: SessionID, at time: Date) {
        add { if $0.seen.count < Self.pendingLimit { $0.seen[id] = time } }
    }

    /// Of the waiting notes about one subject, only the last is written.
    func note(about subject: String, _ write: @escaping Note) {
        add { if $0.others.count < Self.pendingLimit { $0.others[subject] = write } }
    }

    /// Returns when the notes so far have been dealt with.
    func finish() { writer.sync {} }

    private func add(_ note: (inout Round) -> Void) {
        next.withLock { next in
            if next == nil { writer.async { self.writeNextRound() } }
            // Taken out, so that its dictionaries are changed in place and not copied.
            var round = next.take() ?? Round()
            note(&round)
            next = round
        }
    }

    private func writeNextRound() {
        guard let round = next.withLock({ $0.take() }) else { return }
        let succeeded = database.withLock { database in
            let wroteSeen = Self.write(seen: Array(round.seen), to: database)
            let failures = round.others.values.count { write in (try? write(database)) == nil }
            return wroteSeen && failures == 0
        }
        // The same notes are about to come again, and would fail again.
        if !succeeded { usleep(100_000) }
    }

    /// Returns whether all were written.
    private static func write(seen: [(key: SessionID, value: Date)], to database: Database) -> Bool {
        var wroteAll = true
        for start in stride(from: 0, to: seen.count, by: batchSize) {
            let batch = seen[start...].prefix(batchSize)
            guard let time = batch.map(\.value).min() else { continue }
            do {
                try database.sessions.noteSeen(batch.map(\.key), at: time)
            } catch let error as DatabaseError where error.kind == .conflict {
                // One locked session must not cost the others their note.
                for (id, time) in batch where batch.count > 1 { try? database.sessions.noteSeen([id], at: time) }
                wroteAll = false
            } catch {
                return false
            }
        }
        return wroteAll
    }
}

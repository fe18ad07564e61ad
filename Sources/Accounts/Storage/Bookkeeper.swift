import Dispatch
import FoundationEssentials
import Glibc
import MariaDB
import Posix

/// Makes the writes that reading causes, such as when a session was last seen, or that the gate turned someone away.
///
/// They are best effort. They run on a connection that never waits for a lock, and their failure fails no request.
/// While writes are quick, a request waits for its own, so that it shows at once. It does not when they are slow, or
/// when others in its batch would have to wait too.
final class Bookkeeper: Sendable {
    typealias Note = @Sendable (Database) throws -> Void

    /// Each size of batch has a prepared statement of its own.
    private static let batchSize: Int = 16
    /// Of each kind. More are dropped, and a later request brings the same note again.
    private static let pendingLimit: Int = 2000
    private static let longestWait: DispatchTimeInterval = .milliseconds(250)
    /// A session check that waits holds up those that come after it, so none waits while writes take longer than this.
    private static let quickWrite: Duration = .milliseconds(50)

    /// The notes that will be written together.
    private struct Round {
        var seen: [SessionID: Date] = [:]
        var others: [String: Note] = [:]
        let written: DispatchGroup = DispatchGroup()
    }

    private struct State {
        var next: Round?
        /// A request has waited in vain, and the write that it waited for has not ended yet.
        var isStalled: Bool = false
        /// Set ahead after a write that failed or was slow.
        var noWaitingUntil: ContinuousClock.Instant = .now
    }

    private let database: Locked<Database>
    private let writer: DispatchQueue = DispatchQueue(label: "bookkeeper")
    private let state: Locked<State> = Locked(State())

    init(_ cluster: Cluster) { database = Locked(Database(cluster, timeouts: .background)) }

    func noteSeen(_ id: SessionID, at time: Date, by work: Work) {
        add(by: work) { if $0.seen.count < Self.pendingLimit { $0.seen[id] = time } }
    }

    /// Of the waiting notes about one subject, only the last is written.
    func note(about subject: String, by work: Work, _ write: @escaping Note) {
        add(by: work) { if $0.others.count < Self.pendingLimit { $0.others[subject] = write } }
    }

    private func add(by work: Work, _ note: (inout Round) -> Void) {
        let written: DispatchGroup? = state.withLock { state in
            // Taken out, so that its dictionaries are changed in place and not copied.
            var round = state.next.take() ?? scheduleRound()
            note(&round)
            state.next = round
            return !state.isStalled && state.noWaitingUntil <= .now ? round.written : nil
        }
        guard work.batch?.size ?? 1 == 1 else { return }
        if written?.wait(timeout: .now() + Self.longestWait) == .timedOut { state.withLock { $0.isStalled = true } }
    }

    /// Call it with the state locked, so that the writer finds the round in place.
    private func scheduleRound() -> Round {
        let round = Round()
        round.written.enter()
        writer.async { self.writeNextRound() }
        return round
    }

    private func writeNextRound() {
        guard let round = state.withLock({ $0.next.take() }) else { return }
        let start = ContinuousClock.now
        let succeeded = database.withLock { database in
            let wroteSeen = Self.write(seen: Array(round.seen), to: database)
            let failures = round.others.values.count { write in (try? write(database)) == nil }
            return wroteSeen && failures == 0
        }
        state.withLock { state in
            let wasSlow = state.isStalled || .now - start > Self.quickWrite
            if wasSlow || !succeeded { state.noWaitingUntil = .now + .seconds(wasSlow ? 10 : 1) }
            state.isStalled = false
        }
        round.written.leave()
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

import Synchronization

/// The servers behind one database address, and what all threads have learned about them.
///
/// Connections go to one host until it fails, then to the next. While none works, callers are refused at once, and
/// one at a time is let through to look again, so a dead or frozen database never holds the whole pool.
package final class Cluster: Sendable {
    private static let pauseBetweenProbes: Duration = .milliseconds(250)

    private struct State {
        var host: Int = 0
        var outage: DatabaseError?
        var nextProbe: ContinuousClock.Instant = .now
        var isProbing: Bool = false
    }

    package let address: DatabaseAddress
    private let state: Mutex<State> = Mutex(State())
    private let failures: Atomic<Int> = Atomic(0)

    package init(_ address: DatabaseAddress) { self.address = address }

    /// Whether the last attempt to reach the database worked.
    package var isUp: Bool { state.withLock { $0.outage == nil } }

    /// How often a host has been given up on. A connection made before the latest time is not to be trusted.
    package var failureCount: Int { failures.load(ordering: .relaxed) }

    func connect(patience: Patience) throws(DatabaseError) -> Connection {
        let first = try admit()
        var failure = DatabaseError(kind: .misconfigured, message: "The database address names no host")
        for index in address.hosts.indices.map({ (first + $0) % address.hosts.count }) {
            do {
                let connection = try Connection(to: address.hosts[index], of: address, patience: patience)
                state.withLock { $0 = State(host: index) }
                return connection
            } catch {
                failure = error.isOutage ? error : DatabaseError(kind: .unreachable, message: error.message)
            }
        }
        let nextProbe = ContinuousClock.now + Self.pauseBetweenProbes
        state.withLock { $0 = State(host: first, outage: failure, nextProbe: nextProbe) }
        throw failure
    }

    /// Gives up on the current host, unless another thread has done so since `failureCount` was read.
    func hostStoppedAnswering(_ error: DatabaseError, failureCount: Int) {
        state.withLock { state in
            let (isFirst, _) = failures.compareExchange(
                expected: failureCount, desired: failureCount + 1, ordering: .relaxed)
            guard isFirst else { return }
            state.host = (state.host + 1) % address.hosts.count
            if address.hosts.count == 1 { state.outage = error }
        }
    }

    /// The host to try first.
    private func admit() throws(DatabaseError) -> Int {
        try state.withLock { state throws(DatabaseError) in
            guard let outage = state.outage else { return state.host }
            guard !state.isProbing, state.nextProbe <= .now else { throw outage }
            state.isProbing = true
            return state.host
        }
    }
}

import Glibc

/// Decides whether one statement or transaction is tried again.
///
/// A request first tries without waiting for locks. If it meets one, a write waits only with a place among the
/// cluster's `lockWaiters`.
struct Retries {
    /// How often a request tries for a lock when it may not wait for it. The pauses add up to a few milliseconds.
    private static let attemptsWithoutWaiting: Int = 4

    /// How long the next attempt may wait for a lock.
    private(set) var lockSeconds: UInt32
    private let timeouts: Timeouts
    private let isWrite: Bool
    private let waiters: LockWaiters
    private let deadline: ContinuousClock.Instant
    private var attempt: Int = 1
    private var reconnections: Int = 0
    private var hasPlace: Bool = false
    private var timedOut: Bool = false

    init(_ timeouts: Timeouts, isWrite: Bool, among waiters: LockWaiters) {
        (self.timeouts, self.isWrite, self.waiters) = (timeouts, isWrite, waiters)
        lockSeconds = timeouts.use == .command ? timeouts.lockSeconds : 0
        deadline = .now + .seconds(max(timeouts.lockSeconds, 1))
    }

    mutating func mayReconnect(after error: DatabaseError) -> Bool {
        guard error.kind != .outcomeUnknown, timeouts.use != .shared else { return false }
        reconnections += 1
        // The first is free even after the deadline, which one silent connection would use up.
        return reconnections == 1 || (reconnections <= timeouts.attempts && .now < deadline)
    }

    /// Pauses, or lets the next attempt wait for its lock. False if the error is no conflict, or it is time to give up.
    mutating func waitOutConflict(_ error: DatabaseError) -> Bool {
        timedOut = error.isLockTimeout && lockSeconds > 0
        guard error.kind == .conflict, attempt < timeouts.attempts, .now < deadline else { return false }
        if error.isLockTimeout, lockSeconds < timeouts.lockSeconds {
            hasPlace = isWrite && waiters.enter(before: deadline)
            if hasPlace || !isWrite {
                lockSeconds = timeouts.lockSeconds
                return true
            }
            guard attempt < Self.attemptsWithoutWaiting else { return false }
        }
        usleep(UInt32.random(in: 0...500 << min(attempt, 6)))
        attempt += 1
        return true
    }

    func end() {
        if hasPlace { waiters.leave(timedOut: timedOut) }
    }
}

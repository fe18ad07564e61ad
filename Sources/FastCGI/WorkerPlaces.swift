import Posix

/// Limits how many threads work on one kind of request. The rest queue here, where they hold no thread.
final class WorkerPlaces: Sendable {
    private struct State {
        /// Zero whenever the queue holds anything.
        var free: Int
        var queue: RequestQueue

        mutating func takePlace() -> Bool {
            guard free > 0 else { return false }
            free -= 1
            return true
        }
    }

    private let state: Locked<State>

    /// The queued requests may hold `queueMemory` bytes between them.
    init(count: Int, queueMemory: Int) {
        state = Locked(State(free: count, queue: RequestQueue(memoryLimit: queueMemory)))
    }

    var queueLength: Int { state.withLock { $0.queue.count } }

    func takeFreePlace() -> Bool {
        state.withLock { $0.takePlace() }
    }

    /// A caller that is to serve has a place, and must call `passOn` until that returns nil.
    func admit(_ received: ReceivedRequest) -> RequestQueue.Admission {
        state.withLock { state in
            if state.takePlace() { return .serve }
            return state.queue.append(received) ? .queued : .queueIsFull
        }
    }

    /// The oldest queued request, which takes over the caller's place. If there is none, the place becomes free.
    func passOn() -> ReceivedRequest? {
        state.withLock { state in
            if let next = state.queue.take(atMost: 1).first { return next }
            state.free += 1
            return nil
        }
    }
}

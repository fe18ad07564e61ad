import CFastCGI
import Glibc
import HTTP
import Posix

/// Requests of one kind that are cheaper to answer together. They hold no thread while they wait, and one thread
/// answers them a batch at a time.
package final class BatchQueue: Sendable {
    /// Gives each request's response, in order. Nil sends that request to a worker, to be answered alone.
    package typealias Handler = @Sendable ([Request]) -> [Response?]

    private struct State {
        /// Room for about 350 ordinary requests.
        var queue: RequestQueue = RequestQueue(memoryLimit: 8 << 20)
        var isServed: Bool = false
        /// How many requests are expected soon, and until when.
        var crowd: (size: Int, until: ContinuousClock.Instant) = (0, .now)
        /// The length that the serving thread is waiting for.
        var awaitedLength: Int?

        /// Returns whether the next batch is short of the crowd, and so is to wait.
        mutating func awaitCrowd() -> Bool {
            guard crowd.size >= smallestCrowd, queue.count > 0, queue.count < crowd.size, .now < crowd.until else {
                return false
            }
            awaitedLength = crowd.size
            return true
        }
    }

    /// Each size of batch has prepared statements of its own, so the sizes are few.
    private static let limit: Int = 16
    /// Fewer requests at once are no sign of load, and never wait.
    private static let smallestCrowd: Int = 3
    private static let crowdMemory: Duration = .milliseconds(20)

    let answer: Handler
    private let lingerMilliseconds: Int32
    private let state: Locked<State> = Locked(State())
    /// An eventfd that says when the queue has reached `awaitedLength`.
    private let filled: Int32

    /// Under load, a batch waits up to `linger` to fill.
    package init(linger: Duration, answer: @escaping Handler) throws(SystemError) {
        lingerMilliseconds = Int32(linger / .milliseconds(1))
        self.answer = answer
        filled = try SystemError.check(eventfd(0, Int32(EFD_CLOEXEC | EFD_NONBLOCK)), "make an eventfd")
    }

    deinit { close(filled) }

    package var length: Int { state.withLock { $0.queue.count } }

    /// A caller that is to serve must see that some thread calls `nextBatch` until that returns nil.
    func admit(_ received: ReceivedRequest) -> RequestQueue.Admission {
        state.withLock { state in
            guard state.queue.append(received) else { return .queueIsFull }
            if state.queue.count == state.awaitedLength { eventfd_write(filled, 1) }
            defer { state.isServed = true }
            return state.isServed ? .queued : .serve
        }
    }

    func nextBatch() -> [ReceivedRequest]? {
        if lingerMilliseconds > 0, state.withLock({ $0.awaitCrowd() }) { linger() }
        return state.withLock { state in
            let batch = state.queue.take(atMost: Self.limit)
            state.isServed = !batch.isEmpty
            return batch.isEmpty ? nil : batch
        }
    }

    /// Notes how many requests the whole pool holds as a batch ends. As many are then likely to come again.
    func expect(_ count: Int) {
        state.withLock { $0.crowd = (min(count, Self.limit), .now + Self.crowdMemory) }
    }

    private func linger() {
        var signal = pollfd(fd: filled, events: Int16(POLLIN), revents: 0)
        poll(&signal, 1, lingerMilliseconds)
        state.withLock { $0.awaitedLength = nil }
        var count: eventfd_t = 0
        eventfd_read(filled, &count)
    }
}

import Dispatch
import FastCGI
import Synchronization

/// A thread of the pool that no request waits for, and whose work can be cut short at any point.
final class BackgroundThread: Sendable {
    private let stopRequested: Atomic<Bool> = Atomic(false)
    private let wakeUp: DispatchSemaphore = DispatchSemaphore(value: 0)
    private let stopped: DispatchSemaphore = DispatchSemaphore(value: 0)

    var isStopping: Bool { stopRequested.load(ordering: .relaxed) }

    func start(_ body: @escaping @Sendable () -> Void) throws {
        try BlockingThread {
            body()
            self.stopped.signal()
        }.detach()
    }

    /// Waits briefly for the step in progress, and leaves a slow one behind.
    func stop() {
        stopRequested.store(true, ordering: .relaxed)
        wakeUp.signal()
        _ = stopped.wait(timeout: .now() + .seconds(1))
    }

    /// Ends early when the thread is to stop.
    func pause(milliseconds: Int) { _ = wakeUp.wait(timeout: .now() + .milliseconds(milliseconds)) }
}

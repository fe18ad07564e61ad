import Glibc
import Posix

/// A plain thread, for work that blocks in C calls and so must stay off Swift's cooperative pool.
package struct BlockingThread: Sendable {
    private final class Body {
        let run: @Sendable () -> Void
        init(_ run: @escaping @Sendable () -> Void) { self.run = run }
    }

    private let handle: pthread_t

    /// Starts the thread with every asynchronous signal blocked: libfcgi takes an interrupted read for a fatal error.
    package init(_ body: @escaping @Sendable () -> Void) throws(SystemError) {
        var (blocked, previous) = (sigset_t(), sigset_t())
        sigfillset(&blocked)
        for fault in [SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT] { sigdelset(&blocked, fault) }
        pthread_sigmask(SIG_SETMASK, &blocked, &previous)
        defer { pthread_sigmask(SIG_SETMASK, &previous, nil) }

        var handle = pthread_t()
        let status = pthread_create(
            &handle, nil,
            { pointer in
                pointer.map { Unmanaged<Body>.fromOpaque($0).takeRetainedValue() }?.run()
                return nil
            }, Unmanaged.passRetained(Body(body)).toOpaque())
        guard status == 0 else { throw SystemError("start a thread", code: status) }
        self.handle = handle
    }

    package func join() {
        pthread_join(handle, nil)
    }
}

import CFastCGI
import Glibc
import Posix

/// A plain thread, for work that blocks in C calls and so must stay off Swift's cooperative pool.
package struct BlockingThread: Sendable {
    private final class Body {
        let run: @Sendable () -> Void
        init(_ run: @escaping @Sendable () -> Void) { self.run = run }
    }

    private static let stackSize: Int = 4 << 20

    private let handle: pthread_t

    /// Starts the thread with every asynchronous signal blocked: libfcgi takes an interrupted read for a fatal error.
    package init(_ body: @escaping @Sendable () -> Void) throws(SystemError) {
        var (blocked, previous) = (sigset_t(), sigset_t())
        sigfillset(&blocked)
        for fault in [SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP, SIGABRT] { sigdelset(&blocked, fault) }
        pthread_sigmask(SIG_SETMASK, &blocked, &previous)
        defer { pthread_sigmask(SIG_SETMASK, &previous, nil) }

        var (handle, attributes) = (pthread_t(), pthread_attr_t())
        pthread_attr_init(&attributes)
        defer { pthread_attr_destroy(&attributes) }
        pthread_attr_setstacksize(&attributes, Self.stackSize)
        let status = pthread_create(
            &handle, &attributes,
            { pointer in
                pointer.map { Unmanaged<Body>.fromOpaque($0).takeRetainedValue() }?.run()
                return nil
            }, Unmanaged.passRetained(Body(body)).toOpaque())
        guard status == 0 else { throw SystemError("start a thread", code: status) }
        self.handle = handle
    }

    /// For a thread that nobody will join.
    package func detach() {
        pthread_detach(handle)
    }

    package func join() {
        pthread_join(handle, nil)
    }
}

import Glibc

/// SIGINT and SIGTERM, held back until asked for. Threads inherit that, so make this before starting any.
package struct StopSignals {
    private var signals: sigset_t = sigset_t()

    package init() {
        for signal in [SIGINT, SIGTERM] { sigaddset(&signals, signal) }
        pthread_sigmask(SIG_BLOCK, &signals, nil)
    }

    /// Returns when one arrives, calling `meanwhile` every two seconds until then.
    package func wait(meanwhile: () -> Void = {}) {
        var (signals, interval) = (signals, timespec(tv_sec: 2, tv_nsec: 0))
        while sigtimedwait(&signals, nil, &interval) < 0 { meanwhile() }
    }
}

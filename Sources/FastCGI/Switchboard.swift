import CFastCGI
import Glibc
import Posix
import Synchronization

/// Holds every connection that is between requests, so that none holds a thread, and hands ready ones to workers.
final class Switchboard: Sendable {
    /// Past this many, the connection that has been idle longest is closed.
    static let connectionLimit: Int = 4096
    /// How long a peer may stall in the middle of a request or an answer.
    private static let stallLimit: timeval = timeval(tv_sec: 2, tv_usec: 0)

    struct Connections {
        /// Each idle connection, and since when. A descriptor leaves this table before anything can close it.
        var parked: [Int32: ContinuousClock.Instant] = [:]
        /// How many are in a worker's hands.
        var busy: Int = 0
    }

    let isTCP: Bool
    private let listener: Listener
    private let poller: Int32
    private let stopSignal: Int32
    private let connections: Mutex<Connections> = Mutex(Connections())
    private let isListening: Mutex<Bool> = Mutex(true)

    init(_ listener: Listener) throws(SystemError) {
        self.listener = listener
        isTCP = listener.isTCP
        poller = try SystemError.check(epoll_create1(Int32(EPOLL_CLOEXEC)), "make an epoll instance")
        stopSignal = try SystemError.check(eventfd(0, Int32(EFD_CLOEXEC)), "make an eventfd")
        try SystemError.check(watch(listener.descriptor, EPOLL_CTL_ADD), "watch the listening socket")
        try SystemError.check(watch(stopSignal, EPOLL_CTL_ADD, once: false), "watch for the stop signal")
    }

    deinit {
        for descriptor in connections.withLock({ $0.parked.keys }) + [poller, stopSignal] { close(descriptor) }
    }

    var counts: (idle: Int, busy: Int) { connections.withLock { ($0.parked.count, $0.busy) } }

    /// Hands each connection that has something to read to `serve`, which says whether it is still open. Several
    /// threads run this at once, until `releaseWorkers`.
    func run(_ serve: (Int32) -> Bool) {
        while true {
            var event = epoll_event()
            guard epoll_wait(poller, &event, 1, -1) == 1 else { continue }
            switch event.data.fd {
            case stopSignal:
                return
            case listener.descriptor:
                isListening.withLock { if $0 { acceptWaiting() } }
            case let descriptor:
                connections.withLock { ($0.parked[descriptor], $0.busy) = (nil, $0.busy + 1) }
                if serve(descriptor) { park(descriptor, EPOLL_CTL_MOD) }
                connections.withLock { $0.busy -= 1 }
            }
        }
    }

    private func park(_ descriptor: Int32, _ operation: Int32) {
        connections.withLock { $0.parked[descriptor] = .now }
        guard watch(descriptor, operation) < 0 else { return }
        connections.withLock { $0.parked[descriptor] = nil }
        close(descriptor)
    }

    /// An inherited socket keeps its waiting clients for the next process. Our own would drop them, so they are served.
    func stopListening() {
        isListening.withLock { isListening in
            isListening = false
            listener.unlinkPath()
            if !listener.isInherited { acceptWaiting() }
            epoll_ctl(poller, EPOLL_CTL_DEL, listener.descriptor, nil)
            close(listener.descriptor)
        }
    }

    /// Ends reading on idle connections. A worker then wakes, answers anything that had already come, and closes.
    func hangUp(idleFor duration: Duration) {
        connections.withLock { connections in
            for (descriptor, since) in connections.parked where ContinuousClock.now - since >= duration {
                shutdown(descriptor, Int32(SHUT_RD))
            }
        }
    }

    func releaseWorkers() {
        eventfd_write(stopSignal, 1)
    }

    @discardableResult
    private func watch(_ descriptor: Int32, _ operation: Int32, once: Bool = true) -> Int32 {
        let events = EPOLLIN.rawValue | (once ? EPOLLONESHOT.rawValue : 0)
        var event = epoll_event(events: events, data: epoll_data_t(fd: descriptor))
        return epoll_ctl(poller, operation, descriptor, &event)
    }

    private func acceptWaiting() {
        defer { watch(listener.descriptor, EPOLL_CTL_MOD) }
        for _ in 0..<Self.connectionLimit {
            let descriptor = accept4(listener.descriptor, nil, nil, Int32(SOCK_CLOEXEC.rawValue))
            guard descriptor >= 0 else {
                if errno == EMFILE || errno == ENFILE {
                    hangUpLongestIdle()
                    usleep(1000)
                }
                return
            }
            if counts.idle >= Self.connectionLimit { hangUpLongestIdle() }
            setOption(SO_RCVTIMEO, level: SOL_SOCKET, to: Self.stallLimit, on: descriptor)
            setOption(SO_SNDTIMEO, level: SOL_SOCKET, to: Self.stallLimit, on: descriptor)
            if isTCP { setOption(TCP_NODELAY, level: Int32(IPPROTO_TCP), to: Int32(1), on: descriptor) }
            park(descriptor, EPOLL_CTL_ADD)
        }
    }

    private func hangUpLongestIdle() {
        connections.withLock { connections in
            guard let descriptor = connections.parked.min(by: { $0.value < $1.value })?.key else { return }
            connections.parked[descriptor] = .now
            shutdown(descriptor, Int32(SHUT_RD))
        }
    }
}

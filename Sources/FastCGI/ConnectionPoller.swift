import CFastCGI
import Glibc
import Posix

/// Holds every connection that is between requests, so that none holds a thread, and hands ready ones to workers.
final class ConnectionPoller: Sendable {
    /// Past this many, the connection that has been idle longest is closed.
    static let connectionLimit: Int = 4096
    /// The most that half-sent requests may hold between them. One that would exceed it is closed.
    static let partialMemoryLimit: Int = 32 << 20
    /// How long a peer may leave an answer unread, or a request half-sent while that memory is running short.
    private static let stallSeconds: Int = 2
    private static let mostReadyAtOnce: Int = 16

    private struct Parked {
        var since: ContinuousClock.Instant = .now
        let partial: PartialRequest
    }

    private struct Connections {
        /// A descriptor leaves this table before anything can close it.
        var parked: [Int32: Parked] = [:]
        var partialMemory: Int = 0
        /// How many are in a worker's hands.
        var busy: Int = 0

        /// False if there is no room for what it has sent.
        mutating func park(_ descriptor: Int32, with partial: PartialRequest) -> Bool {
            if !partial.isEmpty, partialMemory > partialMemoryLimit / 2 {
                hangUp { !$0.partial.isEmpty && ContinuousClock.now - $0.since >= .seconds(stallSeconds) }
            }
            guard partialMemory + partial.memory <= partialMemoryLimit else { return false }
            partialMemory += partial.memory
            parked[descriptor] = Parked(partial: partial)
            return true
        }

        mutating func take(_ descriptor: Int32) -> PartialRequest {
            let partial = parked.removeValue(forKey: descriptor)?.partial ?? PartialRequest()
            partialMemory -= partial.memory
            return partial
        }

        /// Ends reading. A worker then wakes, answers any request that had all come, and closes.
        func hangUp(where isChosen: (Parked) -> Bool) {
            for (descriptor, connection) in parked where isChosen(connection) { shutdown(descriptor, Int32(SHUT_RD)) }
        }
    }

    let isTCP: Bool
    /// An epoll instance. It is itself readable when `takeReady` has something to do.
    let poller: Int32
    private let listener: Listener
    private let connections: Locked<Connections> = Locked(Connections())
    private let isListening: Locked<Bool> = Locked(true)

    init(_ listener: Listener) throws(SystemError) {
        self.listener = listener
        isTCP = listener.isTCP
        poller = try SystemError.check(epoll_create1(Int32(EPOLL_CLOEXEC)), "make an epoll instance")
        try SystemError.check(watch(listener.descriptor, with: poller, EPOLL_CTL_ADD), "watch the listening socket")
    }

    deinit {
        for descriptor in connections.withLock({ $0.parked.keys }) + [poller] { close(descriptor) }
    }

    var counts: (idle: Int, busy: Int) { connections.withLock { ($0.parked.count, $0.busy) } }

    /// The connections that have something to read now. Each must end with `giveBack`, on any thread.
    func takeReady() -> [(descriptor: Int32, partial: PartialRequest)] {
        withUnsafeTemporaryAllocation(of: epoll_event.self, capacity: Self.mostReadyAtOnce) { events in
            let count = max(0, Int(epoll_wait(poller, events.baseAddress, Int32(events.count), 0)))
            return events[..<count].compactMap { event in
                guard event.data.fd != listener.descriptor else {
                    isListening.withLock { if $0 { acceptWaiting() } }
                    return nil
                }
                return connections.withLock { connections in
                    connections.busy += 1
                    return (event.data.fd, connections.take(event.data.fd))
                }
            }
        }
    }

    func giveBack(_ descriptor: Int32, isOpen: Bool, with partial: PartialRequest = PartialRequest()) {
        if isOpen { park(descriptor, with: partial, EPOLL_CTL_MOD) }
        connections.withLock { $0.busy -= 1 }
    }

    private func park(_ descriptor: Int32, with partial: PartialRequest, _ operation: Int32) {
        if connections.withLock({ $0.park(descriptor, with: partial) }), watch(descriptor, with: poller, operation) == 0
        {
            return
        }
        _ = connections.withLock { $0.take(descriptor) }
        close(descriptor)
    }

    /// An inherited socket keeps its waiting clients for the next process. Our own would drop them, so they are served.
    func stopListening() {
        isListening.withLock { isListening in
            isListening = false
            listener.turnClientsAway()
            if !listener.isInherited { acceptWaiting() }
            epoll_ctl(poller, EPOLL_CTL_DEL, listener.descriptor, nil)
            close(listener.descriptor)
        }
    }

    func hangUp(idleFor duration: Duration) {
        connections.withLock { $0.hangUp { ContinuousClock.now - $0.since >= duration } }
    }

    private func acceptWaiting() {
        defer { watch(listener.descriptor, with: poller, EPOLL_CTL_MOD) }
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
            for option in [SO_RCVTIMEO, SO_SNDTIMEO] {
                setOption(option, level: SOL_SOCKET, to: timeval(tv_sec: Self.stallSeconds, tv_usec: 0), on: descriptor)
            }
            if isTCP { setOption(TCP_NODELAY, level: Int32(IPPROTO_TCP), to: Int32(1), on: descriptor) }
            park(descriptor, with: PartialRequest(), EPOLL_CTL_ADD)
        }
    }

    private func hangUpLongestIdle() {
        connections.withLock { connections in
            guard let descriptor = connections.parked.min(by: { $0.value.since < $1.value.since })?.key else { return }
            connections.parked[descriptor]?.since = .now
            shutdown(descriptor, Int32(SHUT_RD))
        }
    }
}

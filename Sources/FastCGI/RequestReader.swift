import CFastCGI
import Glibc
import HTTP

/// Reads whole requests from the connections that are ready. It never waits for a peer.
struct RequestReader {
    private let poller: ConnectionPoller
    private let exchange: Exchange = Exchange()
    private let created: ContinuousClock.Instant = .now

    init(_ poller: ConnectionPoller) { self.poller = poller }

    func readReady() -> [ReceivedRequest] {
        poller.takeReady().compactMap { read(from: $0.descriptor, after: $0.partial) }
    }

    private func read(from descriptor: Int32, after earlier: consuming PartialRequest) -> ReceivedRequest? {
        var partial = earlier
        let waitedInSocket = poller.isTCP ? Self.timeSinceLastData(on: descriptor) : nil
        switch exchange.receive(from: descriptor, after: &partial) {
        case .received(var received):
            // Time spent waiting for this process to start is no sign of overload.
            let waited = waitedInSocket ?? Self.timeSincePassedOn(received.request)
            received.request.waited = min(waited, .now - created)
            return received
        case .unfinished:
            poller.giveBack(descriptor, isOpen: true, with: partial)
        case .closed:
            poller.giveBack(descriptor, isOpen: false)
        }
        return nil
    }

    /// A TCP peer's clock may differ from ours, so the kernel is asked instead.
    private static func timeSinceLastData(on descriptor: Int32) -> Duration {
        var (info, size) = (tcp_info(), socklen_t(MemoryLayout<tcp_info>.size))
        getsockopt(descriptor, Int32(IPPROTO_TCP), TCP_INFO, &info, &size)
        return .milliseconds(info.tcpi_last_data_recv)
    }

    /// A peer on a Unix socket shares our clock. nginx writes the time as seconds with three decimals.
    private static func timeSincePassedOn(_ request: Request) -> Duration {
        guard let started = request["REQUEST_STARTED"].flatMap({ Double($0) }), started > 0, started < 1e11 else {
            return .zero
        }
        var now = timespec()
        clock_gettime(CLOCK_REALTIME, &now)
        return .milliseconds(max(0, now.tv_sec * 1000 + now.tv_nsec / 1_000_000 - Int(started * 1000)))
    }
}

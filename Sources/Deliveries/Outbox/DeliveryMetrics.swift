import Observability
import Posix

/// What a pool's sender has done, and what it last saw in the outbox.
package final class DeliveryMetrics: Sendable {
    enum Count: String, CaseIterable {
        case sent = "deliveries_sent_total"
        case failures = "delivery_failures_total"
        case abandoned = "deliveries_abandoned_total"
        case waiting = "deliveries_waiting"
        case failing = "deliveries_failing"

        var help: String {
            switch self {
            case .sent: "Deliveries that their receiver accepted."
            case .failures: "Attempts that failed."
            case .abandoned: "Deliveries given up after a day, or dropped for lack of room."
            case .waiting: "Deliveries in the outbox."
            case .failing: "Deliveries in the outbox that have failed at least once."
            }
        }
    }

    private let counts: Locked<[Count: [Receiver.Kind: Int]]> = Locked([:])

    package init() {}

    package var readings: [Metrics.Reading] {
        let counts = counts.withLock { $0 }
        return Count.allCases.map { count in
            Metrics.Reading(
                count.rawValue, count.rawValue.hasSuffix("_total") ? .counter : .gauge, count.help, by: "kind",
                Receiver.Kind.allCases.map { ($0.rawValue, counts[count]?[$0] ?? 0) })
        }
    }

    func add(_ number: Int, to count: Count, of kind: Receiver.Kind) {
        counts.withLock { $0[count, default: [:]][kind, default: 0] += number }
    }

    func note(_ backlogs: [Receiver: Backlog]) {
        let waiting = Dictionary(backlogs.map { ($0.kind, $1.waiting) }, uniquingKeysWith: +)
        let failing = Dictionary(backlogs.map { ($0.kind, $1.failing) }, uniquingKeysWith: +)
        counts.withLock {
            $0[.waiting] = waiting
            $0[.failing] = failing
        }
    }
}

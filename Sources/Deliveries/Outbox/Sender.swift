import Accounts
import FoundationEssentials
import LatchkeyWire
import MariaDB
import Observability

/// Empties the outbox, on one thread. Any number of pools may do so at once.
///
/// A delivery leaves the outbox only after its receiver has accepted it. So it arrives at least once, and may arrive
/// twice.
package final class Sender {
    /// After a retry has failed, a receiver's other retries wait this long. A receiver that is down then costs little,
    /// however much waits for it.
    private static let rest: TimeInterval = 1

    private let site: Site
    private let database: Database
    private let logouts: any Courier
    private let webhooks: any Courier
    private let metrics: DeliveryMetrics
    /// Nil while there has been nothing to send.
    private var transport: Transport<Delivery>?
    private var lastFailedRetry: [DeliveryQueue: Date] = [:]

    package init(site: Site, logouts: any Courier, webhooks: any Courier, metrics: DeliveryMetrics) {
        self.site = site
        database = Database(site.cluster, timeouts: .background)
        self.logouts = logouts
        self.webhooks = webhooks
        self.metrics = metrics
    }

    /// Starts what is due, and works until an attempt ends or the time is up. False if there was nothing to do.
    package func send(forUpTo limit: Duration) throws -> Bool {
        let work = try site.work(on: database, for: .command)
        lastFailedRetry = lastFailedRetry.filter { abs(work.now.timeIntervalSince($0.value)) < Self.rest }
        let busy = Dictionary((transport?.underWay ?? []).map { ($0.queue, 1) }, uniquingKeysWith: +)
        var claimed = 0
        for queue in try database.deliveries.dueQueues(at: work.now) where lastFailedRetry[queue] == nil {
            let room = DeliveryLimits.requestsAtOnce - busy[queue, default: 0]
            guard room > 0 else { continue }
            let deliveries = try database.transaction { try database.deliveries.claim(room, from: queue, at: work.now) }
            for delivery in deliveries { try start(delivery, doing: work) }
            claimed += deliveries.count
        }
        guard let transport, !transport.underWay.isEmpty else { return claimed > 0 }
        try record(transport.results(within: limit))
        return true
    }

    /// Keeps the outbox within its bounds, refreshes the metrics and closes idle connections.
    package func tidy() throws {
        if transport?.underWay.isEmpty == true { transport = nil }
        let now = try site.work(on: database, for: .command).now
        let backlogs = try database.backlogs()
        metrics.note(backlogs)
        for (receiver, backlog) in backlogs {
            try database.deliveries.tidy(receiver, at: now)
            let kept = DeliveryLimits.deliveriesPerWebhook
            guard receiver.kind == .webhook, backlog.waiting + backlog.abandoned > kept else { continue }
            let dropped = try database.transaction {
                let dropped = try database.deliveries.trim(receiver, keeping: kept)
                try database.webhooks.noteDropped(dropped, of: receiver.id, at: now)
                return dropped
            }
            metrics.add(dropped, to: .abandoned, of: .webhook)
        }
    }

    private func courier(of delivery: Delivery) -> any Courier {
        switch delivery.receiver.kind {
        case .logout: logouts
        case .webhook: webhooks
        }
    }

    private func start(_ delivery: Delivery, doing work: Work) throws {
        do {
            guard let request = try courier(of: delivery).request(for: delivery, doing: work) else {
                return try database.transaction { try remove(delivery, as: .pointless, doing: work) }
            }
            let transport = try transport ?? Transport()
            self.transport = transport
            try transport.start(request, seconds: delivery.queue.seconds, tag: delivery)
        } catch {
            try record([(delivery, .failed("\(error)"))])
        }
    }

    /// If this fails, the attempts are simply made again when their claims run out.
    private func record(_ results: [(tag: Delivery, result: AttemptResult)]) throws {
        guard !results.isEmpty else { return }
        let work = try site.work(on: database, for: .command)
        for (delivery, result) in results { report(result, of: delivery, at: work.now) }
        try database.transaction {
            for (delivery, result) in results {
                switch result {
                case .accepted:
                    try remove(delivery, as: .sent, doing: work)
                case .failed(let error) where !delivery.isLastAttempt(at: work.now):
                    try database.deliveries.postpone(delivery, after: error, at: work.now)
                case .failed(let error):
                    guard try database.deliveries.abandon(delivery, after: error, at: work.now) else { continue }
                    try courier(of: delivery).note(.abandoned, of: delivery, doing: work)
                }
            }
        }
    }

    private func remove(_ delivery: Delivery, as ending: Delivery.Ending, doing work: Work) throws {
        guard try database.deliveries.delete(delivery) else { return }
        try courier(of: delivery).note(ending, of: delivery, doing: work)
    }

    private func report(_ result: AttemptResult, of delivery: Delivery, at now: Date) {
        let receiver = delivery.receiver
        guard case .failed(let error) = result else { return metrics.add(1, to: .sent, of: receiver.kind) }
        metrics.add(1, to: .failures, of: receiver.kind)
        if delivery.queue.state == .tried { lastFailedRetry[delivery.queue] = now }
        let facts: JSON = ["kind": receiver.kind.rawValue, "receiver": receiver.id, "cause": error]
        if delivery.isLastAttempt(at: now) {
            metrics.add(1, to: .abandoned, of: receiver.kind)
            Log.write(.error, "A delivery failed for a day, and is given up.", facts)
        } else if delivery.attempts == 1 {
            Log.write(.warning, "A delivery failed, and will be tried again.", facts)
        }
    }
}

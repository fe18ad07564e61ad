import Accounts
import Deliveries
import Dispatch
import FastCGI
import LatchkeyWire
import Observability
import OpenIDConnect
import Pages
import Settings
import Synchronization

/// The pool's thread that sends logouts and webhooks. No request waits for it, and it learns of them from the outbox.
final class DeliveryThread: Sendable {
    private static let pollMilliseconds: Int = 500
    private static let tidyInterval: Duration = .seconds(5)

    let metrics: DeliveryMetrics = DeliveryMetrics()
    private let site: Site
    private let settings: Settings
    private let isStopping: Atomic<Bool> = Atomic(false)
    private let wakeUp: DispatchSemaphore = DispatchSemaphore(value: 0)
    private let stopped: DispatchSemaphore = DispatchSemaphore(value: 0)

    init(site: Site, settings: Settings) {
        self.site = site
        self.settings = settings
    }

    func start() throws {
        try BlockingThread { self.runUntilStopped() }.detach()
    }

    /// Attempts that are under way are dropped. They stay in the outbox, and are made again.
    func stop() {
        isStopping.store(true, ordering: .relaxed)
        wakeUp.signal()
        _ = stopped.wait(timeout: .now() + .seconds(1))
    }

    private func runUntilStopped() {
        defer { stopped.signal() }
        let sender = Sender(site: site, settings: settings, metrics: metrics)
        var nextTidying = ContinuousClock.now
        var nextComplaint = ContinuousClock.now
        while !isStopping.load(ordering: .relaxed) {
            do {
                if nextTidying <= .now {
                    nextTidying = .now + Self.tidyInterval
                    try sender.tidy()
                }
                if try sender.send(forUpTo: .milliseconds(Self.pollMilliseconds)) { continue }
            } catch {
                if nextComplaint <= .now {
                    nextComplaint = .now + .seconds(60)
                    Log.write(.warning, "The outbox could not be worked on, and will be again.", ["cause": "\(error)"])
                }
            }
            _ = wakeUp.wait(timeout: .now() + .milliseconds(Self.pollMilliseconds))
        }
    }
}

extension Sender {
    /// Apps are told even while the provider is off, since they keep the sessions that it gave them.
    package convenience init(site: Site, settings: Settings, metrics: DeliveryMetrics) {
        let logouts = LogoutCourier(Provider(settings, pages: Pages(settings)))
        self.init(site: site, logouts: logouts, webhooks: WebhookCourier(settings), metrics: metrics)
    }
}

import Accounts
import Deliveries
import LatchkeyWire
import Observability
import OpenIDConnect
import Pages
import Settings

/// The pool's thread that sends logouts and webhooks. No request waits for it, and it learns of them from the outbox.
final class DeliveryThread: Sendable {
    private static let pollMilliseconds: Int = 500
    private static let tidyInterval: Duration = .seconds(5)

    let metrics: DeliveryMetrics = DeliveryMetrics()
    private let site: Site
    private let settings: Settings
    private let thread: BackgroundThread = BackgroundThread()

    init(site: Site, settings: Settings) {
        self.site = site
        self.settings = settings
    }

    func start() throws { try thread.start(runUntilStopped) }

    /// Attempts that are under way are dropped. They stay in the outbox, and are made again.
    func stop() { thread.stop() }

    @Sendable private func runUntilStopped() {
        let sender = Sender(site: site, settings: settings, metrics: metrics)
        var nextTidying = ContinuousClock.now
        var nextComplaint = ContinuousClock.now
        while !thread.isStopping {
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
            thread.pause(milliseconds: Self.pollMilliseconds)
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

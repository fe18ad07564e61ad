import Accounts
import Dispatch
import FastCGI
import FoundationEssentials
import LatchkeyWire
import MariaDB
import Observability
import Settings
import Synchronization

/// The pool's background thread. It sweeps, and warns once a day of metadata that is going stale.
final class Housekeeping: Sendable {
    private let site: Site
    private let intervalSeconds: Int
    private let isStopping: Atomic<Bool> = Atomic(false)
    private let wakeUp: DispatchSemaphore = DispatchSemaphore(value: 0)
    private let stopped: DispatchSemaphore = DispatchSemaphore(value: 0)

    init(site: Site, settings: Settings) {
        self.site = site
        intervalSeconds = min(settings.challengeSeconds, settings.sessionSeconds, settings.sessionIdleSeconds, 30)
    }

    func start() throws {
        try BlockingThread { self.runUntilStopped() }.detach()
    }

    /// Waits briefly for the statement in progress. Any sweep can be cut short, so a slow one is left behind.
    func stop() {
        isStopping.store(true, ordering: .relaxed)
        wakeUp.signal()
        _ = stopped.wait(timeout: .now() + .seconds(1))
    }

    private func runUntilStopped() {
        let database = Database(site.cluster, timeouts: .background)
        var sweeper = Sweeper()
        var nextMetadataCheck = ContinuousClock.now
        repeat {
            if nextMetadataCheck <= .now {
                nextMetadataCheck = .now + .seconds(86_400)
                if let warning = site.policy.metadataWarning(at: Date()) { Log.write(.warning, warning) }
            }
            do {
                let work = try site.work(on: database, for: .command)
                for problem in try sweeper.sweep(work, shouldStop: { isStopping.load(ordering: .relaxed) }) {
                    Log.write(.warning, problem.message, ["cause": problem.cause])
                }
            } catch {
                Log.write(.warning, "A sweep failed, and will be tried again.", ["cause": "\(error)"])
            }
        } while wakeUp.wait(timeout: .now() + .seconds(intervalSeconds)) == .timedOut
        stopped.signal()
    }
}

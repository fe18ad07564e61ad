import Accounts
import FoundationEssentials
import LatchkeyWire
import MariaDB
import Observability
import Settings

/// The pool's background thread. It sweeps, and warns once a day of metadata that is going stale.
final class Housekeeping: Sendable {
    private let site: Site
    private let intervalSeconds: Int
    private let thread: BackgroundThread = BackgroundThread()

    init(site: Site, settings: Settings) {
        self.site = site
        intervalSeconds = min(settings.challengeSeconds, settings.sessionSeconds, settings.sessionIdleSeconds, 30)
    }

    func start() throws { try thread.start(runUntilStopped) }

    func stop() { thread.stop() }

    @Sendable private func runUntilStopped() {
        let database = Database(site.cluster, timeouts: .background)
        var sweeper = Sweeper()
        var nextMetadataCheck = ContinuousClock.now
        while !thread.isStopping {
            if nextMetadataCheck <= .now {
                nextMetadataCheck = .now + .seconds(86_400)
                if let warning = site.policy.metadataWarning(at: Date()) { Log.write(.warning, warning) }
            }
            do {
                let work = try site.work(on: database, for: .command)
                for problem in try sweeper.sweep(work, shouldStop: { thread.isStopping }) {
                    Log.write(.warning, problem.message, ["cause": problem.cause])
                }
            } catch {
                Log.write(.warning, "A sweep failed, and will be tried again.", ["cause": "\(error)"])
            }
            thread.pause(milliseconds: intervalSeconds * 1000)
        }
    }
}

import Accounts
import Addresses
import Apps
import Deliveries
import Endpoints
import FastCGI
import FoundationEssentials
import Gate
import Glibc
import LatchkeyWire
import MariaDB
import Observability
import Pages
import Posix
import Settings

/// The running server: its workers, its sweeper and its sender.
package final class Pool: Sendable {
    private let settings: Settings
    private let site: Site
    private let workers: WorkerPool
    private let router: Router
    private let housekeeping: Housekeeping
    private let deliveries: DeliveryThread

    /// Checks the database and takes the socket. Nothing is answered until `start`.
    ///
    /// In a trial, gated locations may share the first origin's host with administration and with other apps' sign-in.
    package init(settings: Settings, isTrial: Bool = false) throws {
        self.settings = settings
        site = try Site(
            settings,
            check: { policy, database in
                try policy.requireNoGatedSigningHost(in: database)
                try policy.requireAgreement(withSitesAndPasskeysIn: database)
            })
        housekeeping = Housekeeping(site: site, settings: settings)
        deliveries = DeliveryThread(site: site, settings: settings)
        let pages = try Pages(loading: settings)
        for warning in pages.warnings + settings.crossSiteFrameWarnings { Log.write(.warning, warning) }
        do {
            _ = try site.work(on: Database(site.cluster, timeouts: .request), for: .command)
        } catch let error as DatabaseError where error.kind == .unreachable || error.obstacle == .connectionLimit {
            // The database may simply be starting after us. Its schema is checked when it first answers.
            Log.write(.warning, "The database is not answering. Requests get 503 until it does.", ["cause": "\(error)"])
        }
        Self.raiseDescriptorLimit()
        workers = try WorkerPool(listener: try Listener(settings.listen), size: settings.workers)
        let metrics = Metrics { [workers, site, deliveries] in
            Self.readings(of: workers, site) + deliveries.metrics.readings
        }
        let endpoints = Endpoint.all(for: settings, pages: pages, isTrial: isTrial)
        router = Router(endpoints, settings: settings, site: site, metrics: metrics) { pages.response($0, to: $1) }
    }

    package func start() throws {
        let queues = try Lane.allCases.map { [router, site] lane in
            let database = Locked(Database(site.cluster, timeouts: lane.timeouts))
            return try BatchQueue(linger: lane.linger) { requests in
                database.withLock { router.answer(together: requests, in: lane, on: $0) }
            }
        }
        try workers.start(databaseUse: router.databaseUse, queues: queues) { [router] in
            router.lane(for: $0)?.rawValue
        } makeHandler: { [router, site] in
            let database = Database(site.cluster, timeouts: .request)
            return { request in router.answer(request, on: database) }
        }
        try housekeeping.start()
        try deliveries.start()
        Log.write(
            .info, "Serving.",
            [
                "version": Release.version, "rp_id": settings.rpID, "workers": settings.workers,
                "database": settings.database.description,
            ])
    }

    /// Returns once the requests in flight have been answered.
    package func stop() {
        workers.stop()
        housekeeping.stop()
        deliveries.stop()
        Log.write(.info, "Stopped.")
    }

    private static func readings(of workers: WorkerPool, _ site: Site) -> [Metrics.Reading] {
        let (connections, cluster) = (workers.connections, site.cluster)
        let counts = cluster.obstacles.counts
        let refusals = DatabaseError.Obstacle.allCases.map { ($0.rawValue, counts[$0] ?? 0) }
        var readings: [Metrics.Reading] = [
            .init("workers", .gauge, "Worker threads.", workers.size),
            .init("workers_busy", .gauge, "Workers that are answering.", connections.busy),
            .init("idle_connections", .gauge, "FastCGI connections not being served.", connections.idle),
            .init("database_host", .gauge, "Which of the listed hosts is in use, from 0.", cluster.hostIndex),
            .init("database_failures_total", .counter, "Times a host stopped answering.", cluster.failureCount),
            .init("database_refusals_total", .counter, "Work that the server refused.", by: "cause", refusals),
            .init("log_lines_dropped_total", .counter, "Lines that standard error had no room for.", Log.droppedLines),
        ]
        if let due = site.policy.metadataDue {
            let seconds = Int(due.timeIntervalSince1970)
            readings.append(.init("metadata_due_timestamp_seconds", .gauge, "When to replace the FIDO BLOB.", seconds))
        }
        return readings
    }

    /// The usual soft limit of 1,024 is lower than the number of connections that nginx may keep open.
    private static func raiseDescriptorLimit() {
        var limit = rlimit()
        guard getrlimit(__rlimit_resource_t(RLIMIT_NOFILE.rawValue), &limit) == 0 else { return }
        limit.rlim_cur = max(limit.rlim_cur, min(limit.rlim_max, 16_384))
        setrlimit(__rlimit_resource_t(RLIMIT_NOFILE.rawValue), &limit)
    }
}

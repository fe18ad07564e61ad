import API
import Accounts
import Addresses
import Administration
import Apps
import Dialects
import Endpoints
import FoundationEssentials
import Gate
import MariaDB
import OpenAPI
import OpenIDConnect
import OtherDevice
import Pages
import Schema
import Settings

extension Endpoint {
    /// Everything that the server answers with these settings. The router and nginx's map are both made from this.
    package static func all(for settings: Settings, pages: Pages, isTrial: Bool = false) -> [Endpoint] {
        let endpoints =
            Operations.endpoints + apps + pages.endpoints + WellKnown.endpoints(for: settings)
            + Dialects.endpoints(for: settings, pages: pages) + openID(for: settings, pages: pages)
            + GateEndpoints(mayShareFirstHost: isTrial).endpoints + DeviceEndpoints.all(with: pages)
        return endpoints + [
            OpenAPIDocument(describing: endpoints, settings: settings, version: Release.version).endpoint
        ]
    }

    private static var apps: [Endpoint] {
        AppOperations.endpoints + [AdminOperations.operation("adminListApps", needing: .list, AppOperations.listAll)]
    }

    private static func openID(for settings: Settings, pages: Pages) -> [Endpoint] {
        settings.isOpenIDProvider ? Provider(settings, pages: pages).endpoints : []
    }
}

extension Site {
    /// `check` is one more reason to refuse the database, when it first answers.
    package convenience init(
        _ settings: Settings, clock: @escaping Clock = { Date() },
        check: @escaping @Sendable (Policy, Database) throws -> Void = { _, _ in }
    ) throws(SettingsError) {
        let cluster = Cluster(settings.database, lockWaiters: settings.workers / 2)
        let policy = try Policy(settings)
        self.init(policy: policy, cluster: cluster, clock: clock) { database in
            try Schema(database).requireCurrent()
            try check(policy, database)
        }
    }
}

extension Settings {
    /// A connection for a command, whose statements may take long.
    package func commandDatabase() -> Database {
        Database(Cluster(database), timeouts: .command)
    }

    /// The account for changing the schema. Root gets MariaDB's own administrator where that account admits it, so
    /// that the pool's account needs no such right. An account that the environment names was chosen for this run.
    package func administrativeAddress() -> DatabaseAddress {
        let isChosen = ProcessInfo.processInfo.environment[Key.database.name] != nil
        guard !isChosen, let address = database.asLocalAdministrator else { return database }
        let server = Database(Cluster(address.withoutDatabase), timeouts: .command)
        return (try? server.exists("SELECT 1")) == true ? address : database
    }

    package func administrativeDatabase() -> Database {
        Database(Cluster(administrativeAddress()), timeouts: .command)
    }

    /// The hosts of the gated apps, or nil if the database cannot say. nginx may be on a machine that does not reach it.
    package func gatedHosts() -> [String]? {
        try? commandWork().database.apps.all().compactMap(\.settings.gate?.host)
    }

    /// The context of a command. The schema must be current.
    package func commandWork() throws -> Work {
        let site = try Site(self)
        return try site.work(on: Database(site.cluster, timeouts: .command), for: .command)
    }
}

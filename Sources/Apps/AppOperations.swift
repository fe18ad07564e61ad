import Accounts
import Administration
import Endpoints
import HTTP
import LatchkeyWire
import MariaDB

/// The operations by which Latchkey's own pages learn about apps.
package enum AppOperations {
    private struct ReadRequest: Decodable {
        let clientId: String
    }

    package static let endpoints: [Endpoint] = [
        .operation("readApp", access: .anyone, writes: false, read),
        .operation("listApps", access: .session, writes: false, list),
    ]

    /// `adminListApps`, which the wiring puts behind the guard of the other `admin…` operations.
    package static func listAll(_ context: RequestContext, _ administrator: Administrator, _ request: PageRequest)
        throws -> JSON
    {
        let page = try page(request, context) { _ in true }
        return ["apps": page.items, "next": page.next]
    }

    /// The sign-in page asks this, since anyone could write a name into its address.
    private static func read(_ context: RequestContext, _: Anyone, _ request: ReadRequest) throws -> Reply {
        guard let app = try context.work.database.apps.find(id: request.clientId)
        else { throw APIError(404, "unknown_app", "No app has that client id.") }
        return Reply(.json(["name": app.name, "device": app.settings.allowsOtherDevice]))
    }

    /// The apps that the person may sign in to.
    private static func list(_ context: RequestContext, _ session: Session, _ request: PageRequest) throws -> Reply {
        let page = try page(request, context) { session.isAdmitted(byAnyOf: $0.settings.groups) }
        let apps: [JSON] = page.items.map { ["name": $0.name, "url": $0.homeURL] }
        return Reply(.json(["apps": apps, "next": page.next]))
    }

    private static func page(_ request: PageRequest, _ context: RequestContext, where isListed: (App) -> Bool) throws
        -> Page<App>
    {
        let paging = try request.paging()
        let apps = try context.work.database.apps.all(after: paging.after ?? "").filter(isListed)
        return Page(apps, limit: paging.limit, cursor: \.name)
    }
}

import Accounts
import Administration
import Endpoints
import HTTP
import LatchkeyWire
import MariaDB

/// The operations by which Latchkey's own pages learn about apps.
package enum AppOperations {
    private struct ListRequest: Decodable {
        let limit: Int?
        let after: String?
    }

    private struct ReadRequest: Decodable {
        let clientId: String
    }

    package static let endpoints: [Endpoint] = [
        .operation("readApp", access: .anyone, writes: false, read),
        .operation("listApps", access: .session, writes: false, list),
    ]

    /// `adminListApps`, which the wiring puts behind the guard of the other `admin…` operations.
    package static func listAll(_ context: RequestContext, _ administrator: Administrator) throws -> JSON {
        let page = try page(context) { _ in true }
        return ["apps": page.items, "next": page.next]
    }

    /// The sign-in page asks this, since anyone could write a name into its address.
    private static func read(_ context: RequestContext, _: Anyone) throws -> Reply {
        guard let app = try context.work.database.apps.find(id: context.arguments.decode(ReadRequest.self).clientId)
        else { throw APIError(404, "unknown_app", "No app has that client id.") }
        return Reply(.json(["name": app.name]))
    }

    /// The apps that the person may sign in to.
    private static func list(_ context: RequestContext, _ session: Session) throws -> Reply {
        let page = try page(context) { session.isAdmitted(byAnyOf: $0.settings.groups) }
        let apps: [JSON] = page.items.map { ["name": $0.name, "url": $0.homeURL] }
        return Reply(.json(["apps": apps, "next": page.next]))
    }

    private static func page(_ context: RequestContext, where isListed: (App) -> Bool) throws -> Page<App> {
        let request = try context.arguments.decode(ListRequest.self)
        let paging = try Paging(limit: request.limit, after: request.after)
        let apps = try context.work.database.apps.all(after: paging.after ?? "").filter(isListed)
        return Page(apps, limit: paging.limit, cursor: \.name)
    }
}

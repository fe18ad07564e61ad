import Accounts
import Administration
import Apps
import Endpoints
import LatchkeyWire

/// Who can open what.
enum AdminAccessOperations {
    struct ListRequest: NamesAccount {
        let userId: String?
        let externalId: String?
        let app: String?
        let clientId: String?
        let limit: Int?
        let after: String?
        let csv: Bool?
    }

    private static let writer: CSVWriter = CSVWriter(columns: [
        "appName", "clientId", "username", "displayName", "email", "through", "lastSeenAt", "userId",
    ])

    static func list(_: RequestContext, _ administrator: Administrator, _ request: ListRequest) throws -> JSON {
        let paging = try Paging(limit: request.limit, after: request.after)
        let review = try AccessReview(administrator)
        let page: Page<AppAccess> =
            switch (try request.accountIfAny(), request.clientId) {
            case (let account?, nil): try review.apps(of: account, paging)
            case (nil, let app?): try review.people(of: app, paging)
            default: throw Refusal.invalidArgument("Give either an account or clientId.")
            }
        guard request.csv == true else { return ["access": page.items, "next": page.next] }
        return ["csv": writer.lines(page.items.map(\.json), at: paging), "next": page.next]
    }
}

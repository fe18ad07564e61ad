import Accounts
import Administration
import Apps
import Endpoints
import LatchkeyWire
import MariaDB

enum AdminEventOperations {
    enum Order: String, Decodable {
        case oldest, newest
    }

    struct ListRequest: Decodable {
        let userId: String?
        let externalId: String?
        let app: String?
        let limit: Int?
        let after: String?
        let action: String?
        let refused: Bool?
        let actorId: String?
        let since: String?
        let until: String?
        let order: Order?
        let csv: Bool?
    }

    struct CountRequest: Decodable {
        let utcOffsetMinutes: Int?
    }

    static func list(_: RequestContext, _ administrator: Administrator, _ request: ListRequest) throws -> JSON {
        let paging = try Paging(limit: request.limit, after: request.after)
        // Beside an external id, or from a backend, `app` only says whose account is meant.
        let namesSite = request.externalId != nil || administrator.role == .backend
        let account = AccountRequest(
            userId: request.userId, externalId: request.externalId, app: namesSite ? request.app : nil)
        var filter = EventFilter(
            account: try account.accountIfAny(), action: request.action, isRefused: request.refused,
            actorID: request.actorId)
        try filter.limit(since: request.since, until: request.until)
        if !namesSite { filter.appID = try request.app?.nonEmpty.map { try administrator.database.apps.app($0).id } }
        func answer(_ entries: [AuditEntry], next: String?, hasMore: Bool) -> JSON {
            guard request.csv == true else { return ["events": entries, "next": next, "more": hasMore] }
            return ["csv": CSVWriter.events.lines(entries.map(\.json), at: paging), "next": next, "more": hasMore]
        }
        guard request.order == .newest else {
            let (entries, next, hasMore) = try administrator.events.oldestFirst(filter, paging)
            return answer(entries, next: next, hasMore: hasMore)
        }
        let page = try administrator.events.newestFirst(filter, paging)
        return answer(page.items, next: page.next, hasMore: page.next != nil)
    }

    static func count(_: RequestContext, _ administrator: Administrator, _ request: CountRequest) throws -> JSON {
        ["days": try administrator.events.countByDay(utcOffsetMinutes: request.utcOffsetMinutes ?? 0)]
    }
}

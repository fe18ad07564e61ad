import Administration
import Endpoints
import LatchkeyWire

enum AdminEventOperations {
    enum Order: String, Decodable {
        case oldest, newest
    }

    struct ListRequest: NamesAccount {
        let userId: String?
        let externalId: String?
        let app: String?
        let limit: Int?
        let after: String?
        let action: String?
        let refused: Bool?
        let actorId: String?
        let order: Order?
    }

    struct CountRequest: Decodable {
        let utcOffsetMinutes: Int?
    }

    static func list(_: RequestContext, _ administrator: Administrator, _ request: ListRequest) throws -> JSON {
        let paging = try Paging(limit: request.limit, after: request.after)
        let filter = EventFilter(
            account: try request.accountIfAny(), action: request.action, isRefused: request.refused,
            actorID: request.actorId)
        guard request.order == .newest else {
            let (entries, next, hasMore) = try administrator.events.oldestFirst(filter, paging)
            return ["events": entries, "next": next, "more": hasMore]
        }
        let page = try administrator.events.newestFirst(filter, paging)
        return ["events": page.items, "next": page.next, "more": page.next != nil]
    }

    static func count(_: RequestContext, _ administrator: Administrator, _ request: CountRequest) throws -> JSON {
        ["days": try administrator.events.countByDay(utcOffsetMinutes: request.utcOffsetMinutes ?? 0)]
    }
}

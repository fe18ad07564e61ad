import Administration
import Endpoints
import LatchkeyWire

enum AdminEventOperations {
    private enum Order: String, Decodable {
        case oldest, newest
    }

    private struct ListRequest: Decodable {
        let action: String?
        let refused: Bool?
        let actorId: String?
        let order: Order?
    }

    private struct CountRequest: Decodable {
        let utcOffsetMinutes: Int?
    }

    static func list(_ context: RequestContext, _ administrator: Administrator) throws -> JSON {
        let (request, paging) = (try context.arguments.decode(ListRequest.self), try context.arguments.paging())
        let filter = EventFilter(
            account: try context.arguments.accountIfAny(), action: request.action, isRefused: request.refused,
            actorID: request.actorId)
        guard request.order == .newest else {
            let (entries, next, hasMore) = try administrator.events.oldestFirst(filter, paging)
            return ["events": entries, "next": next, "more": hasMore]
        }
        let page = try administrator.events.newestFirst(filter, paging)
        return ["events": page.items, "next": page.next, "more": page.next != nil]
    }

    static func count(_ context: RequestContext, _ administrator: Administrator) throws -> JSON {
        let offset = try context.arguments.decode(CountRequest.self).utcOffsetMinutes ?? 0
        return ["days": try administrator.events.countByDay(utcOffsetMinutes: offset)]
    }
}

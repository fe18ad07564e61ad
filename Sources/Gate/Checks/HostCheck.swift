import Accounts
import Endpoints
import HTTP
import PersonalTokens
import Settings

/// Decides about a request to a gated host. Only that host's own cookie counts there, or a personal token for it.
struct HostCheck {
    /// A visitor, with what the same read told of the app.
    private struct Found {
        let visitor: any Visitor
        let appOrigin: String
        let appGroups: String
    }

    let context: RequestContext
    let request: GatedRequest
    let name: AppName

    static func announce(_ context: RequestContext, _ request: GatedRequest) throws {
        if let shown = request.token { return try TokenCheck(work: context.work).announce(shown.token) }
        try context.work.passes.announce(HostCookies(of: context.request).passes)
    }

    /// Admitting someone takes one read, which the requests of a batch share.
    func answer() throws -> Reply {
        guard let found = try find() else {
            let visit = try HostVisit(context, request)
            return try Admission(context: context, request: request, requirements: [], takesTokens: visit.takesTokens)
                .answer(to: nil, isCrossOrigin: false) { _ in try visit.redirectToBegin() }
        }
        // A location can only add to what the app requires.
        let requirements = [
            Requirements(group: found.appGroups, maxAge: nil, isConfigured: true),
            try request.requirements(defaultGroup: found.appGroups),
        ]
        let isSentUnasked = request.token?.isPassword ?? true
        let isFromAnotherOrigin = request.actsForAnotherOrigin { origin in
            let own = (try? WebOrigin(found.appOrigin))?.withPort(of: request.address)
            return origin == own?.description || context.settings.browserOrigins.allows(origin)
        }
        let admission = Admission(
            context: context, request: request, requirements: requirements, takesTokens: request.token != nil)
        return try admission.answer(to: found.visitor, isCrossOrigin: isSentUnasked && isFromAnotherOrigin) { _ in
            try HostVisit(context, request).redirectToBegin()
        }
    }

    /// A token always decides, so a revoked one is refused even beside a good cookie.
    private func find() throws -> Found? {
        let work = try context.work
        if let shown = request.token {
            return try TokenCheck(work: work).holder(of: shown.token, at: name.names).map {
                Found(visitor: $0, appOrigin: $0.appOrigin, appGroups: $0.appGroups)
            }
        }
        return try work.passes.find(HostCookies(of: context.request).passes, for: name).map {
            Found(visitor: $0.session, appOrigin: $0.pass.origin, appGroups: $0.pass.groups)
        }
    }
}

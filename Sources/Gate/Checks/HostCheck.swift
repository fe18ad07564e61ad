import Accounts
import Endpoints
import HTTP
import Settings

/// Decides about a request to a gated host. Only that host's own cookie counts there.
struct HostCheck {
    let context: RequestContext
    let request: GatedRequest
    let name: AppName

    /// Admitting someone takes one read, which the requests of a batch share.
    func answer() throws -> Reply {
        let work = try context.work
        guard let (pass, session) = try work.passes.find(HostCookies(of: context.request).passes, for: name) else {
            let visit = try HostVisit(context, request)
            return try Admission(context: context, request: request, requirements: [])
                .answer(to: nil, isCrossOrigin: false) { _ in try visit.redirectToBegin() }
        }
        // A location can only add to what the app requires.
        let requirements = [
            Requirements(group: pass.groups, maxAge: nil, isConfigured: true),
            try request.requirements(defaultGroup: pass.groups),
        ]
        let isCrossOrigin = request.actsForAnotherOrigin { origin in
            let own = (try? WebOrigin(pass.origin))?.withPort(of: request.address)
            return origin == own?.description || context.settings.browserOrigins.allows(origin)
        }
        return try Admission(context: context, request: request, requirements: requirements)
            .answer(to: session, isCrossOrigin: isCrossOrigin) { _ in try HostVisit(context, request).redirectToBegin()
            }
    }
}

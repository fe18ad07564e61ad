import Accounts
import HTTP
import MariaDB
import Observability
import Settings

/// One request, as a guard and a handler see it. They read it, and say everything in the `Reply` that they return.
package final class RequestContext {
    package let request: Request
    package let arguments: Arguments
    package let origin: RequestOrigin
    package let cookies: Cookies
    /// The bearer token, if it has the form of a session's.
    package let sessionToken: SessionSecret?
    private let requestID: String
    private let router: Router
    private let database: Database
    private let batch: Batch?
    private(set) var startedWork: Work?

    init(
        _ request: Request, id: String, origin: RequestOrigin, arguments: Arguments, router: Router, database: Database,
        batch: Batch?
    ) {
        self.request = request
        self.origin = origin
        self.arguments = arguments
        self.router = router
        self.database = database
        self.batch = batch
        requestID = id
        sessionToken = request.bearerToken.flatMap(SessionSecret.init)
        cookies = Cookies(of: request, router.cookieSettings)
    }

    package var settings: Settings { router.settings }
    package var metrics: Metrics { router.metrics }

    /// The way to the services. It starts on first use, so that a page is served even while the database is down.
    package var work: Work {
        get throws {
            if let startedWork { return startedWork }
            var caller = Caller(
                address: request["REMOTE_ADDR"] ?? "", userAgent: request["HTTP_USER_AGENT"] ?? "",
                requestID: requestID)
            caller.isBrowser = origin != .absent
            caller.origin = origin.ours
            caller.site = origin.site
            caller.sessionCookie = cookies.session
            caller.binding = cookies.binding
            caller.browserMarks = cookies.browserMarks
            let work = try router.site.work(on: database, for: caller, in: batch)
            startedWork = work
            return work
        }
    }

    /// The options for a ceremony that is beginning. Put `.bind(options)` in the reply's cookies.
    package func ceremonyOptions(_ dialect: Dialect, _ mode: SessionMode) -> CeremonyOptions {
        CeremonyOptions(dialect: dialect, mode: mode, binding: mode == .cookie ? cookies.bindingOrNew() : [])
    }
}

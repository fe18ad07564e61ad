import Accounts
import HTTP
import LatchkeyCrypto
import LatchkeyWire
import MariaDB
import Observability
import Settings

/// Turns a request into its response: finds the endpoint, applies its policies, and runs its guard and handler.
/// All workers share one.
package final class Router: Sendable {
    /// Makes the page that a person sees in place of a failure's JSON.
    package typealias ErrorPage = @Sendable (APIError, Request) -> Response

    /// A request that has queued for longer is refused, so that a backlog drains instead of growing.
    private static let longestWait: Duration = .seconds(2)
    /// After this long, a batch's remaining requests go alone, so that slow ones hold up few others.
    private static let longestBatch: Duration = .milliseconds(50)
    private static let largestBatchedBody: Int = 16 * 1024

    let settings: Settings
    let site: Site
    let metrics: Metrics
    let cookieSettings: CookieSettings
    private let table: EndpointTable
    private let browserOrigins: BrowserOrigins
    private let errorPage: ErrorPage?

    package init(
        _ endpoints: [Endpoint], settings: Settings, site: Site, metrics: Metrics, errorPage: ErrorPage? = nil
    ) {
        self.errorPage = errorPage
        self.settings = settings
        self.site = site
        self.metrics = metrics
        cookieSettings = CookieSettings(settings)
        table = EndpointTable(endpoints, basePath: settings.basePath)
        browserOrigins = settings.browserOrigins
    }

    /// Two kinds count as no use, so that they join no queue. Monitoring is wanted most when the queues are long. And
    /// session checks that their lane cannot hold should wait in the kernel's buffers, rather than be refused.
    package func databaseUse(of request: Request) -> DatabaseUse {
        guard table.lane(for: request) != .sessions, let endpoint = try? table.match(request).endpoint,
            endpoint.accessRule != .privateListener
        else { return .none }
        return endpoint.databaseUse
    }

    /// Nil for a request to be answered alone. During an outage that is every one, so that none queues to be refused.
    package func lane(for request: Request) -> Lane? {
        guard request.body?.count ?? .max <= Self.largestBatchedBody, site.cluster.isUp else { return nil }
        return table.lane(for: request)
    }

    /// `database` is the calling thread's own.
    package func answer(_ request: Request, on database: Database) -> Response {
        let start = ContinuousClock.now
        let routed = route(request, on: database, in: nil)
        return response(to: routed, routed.run(), since: start)
    }

    /// Answers requests of one lane with shared lookups, and one commit that precedes every answer.
    ///
    /// A request that may write is answered here only if it succeeds. Otherwise it gets nil, and nothing has been done
    /// for it, so it can be answered alone. That is how one request's refusal neither fails nor admits another.
    package func answer(together requests: [Request], in lane: Lane, on database: Database) -> [Response?] {
        let start = ContinuousClock.now
        let batch = Batch(of: requests.count, on: database, takingWrites: lane.takesWrites)
        let members = requests.map { route($0, on: database, in: batch) }
        let outcomes = database.refusingWrites { run(members, in: batch) }
        let successfulWork = zip(members, outcomes).map { $1?.isSuccess == true ? $0.work : nil }
        let commitErrors = batch.commit(successfulWork)

        return members.indices.map { index in
            if let error = commitErrors[index] {
                // A write that may have happened is never tried again.
                guard (error as? DatabaseError)?.kind == .outcomeUnknown else { return nil }
                return response(to: members[index], .failure(APIError(error)), since: start)
            }
            return outcomes[index].map { response(to: members[index], $0, since: start) }
        }
    }

    /// Nil for a member that must start again alone.
    private func run(_ members: [RoutedRequest], in batch: Batch) -> [RoutedRequest.Outcome?] {
        if members.count > 1 { for member in members { member.announce() } }
        batch.fetch()
        let deadline = ContinuousClock.now + Self.longestBatch
        return members.map { member in
            guard member.mayWrite else { return member.run() }
            guard ContinuousClock.now < deadline else { return nil }
            let outcome = member.run()
            return outcome.isSuccess ? outcome : nil
        }
    }

    private func route(_ request: Request, on database: Database, in batch: Batch?) -> RoutedRequest {
        let id = request["REQUEST_ID"]?.clipped(to: 64) ?? Hex.encode(SecureRandom.bytes(16))
        var origin = RequestOrigin(of: request, allowed: browserOrigins)
        var endpoint: Endpoint?
        let context = Result { () throws(APIError) -> RequestContext in
            // Metrics are wanted most during an overload. And if a busy pool called itself unready, its load would
            // fall on the other pools.
            let isShed = request.foundQueueFull || request.waited >= Self.longestWait
            guard !isShed || request.isPrivate else { throw APIError.overloaded }
            let match = try table.match(request)
            endpoint = match.endpoint
            origin = try origin.admitted(to: match.endpoint, with: request, on: database)
            let arguments = try Arguments(of: request, reading: match.endpoint.input, query: match.query)
            return RequestContext(
                request, id: id, origin: origin, arguments: arguments, router: self, database: database, batch: batch)
        }
        return RoutedRequest(request, id: id, origin: origin, endpoint: endpoint, context: context)
    }

    private func response(
        to routed: RoutedRequest, _ outcome: RoutedRequest.Outcome, since start: ContinuousClock.Instant
    ) -> Response {
        let request = routed.request
        var response: Response
        let failure: APIError?
        switch outcome {
        case .reply(let reply, let cookies):
            failure = reply.failure
            response = routed.origin.site == nil ? Self.response(of: reply, cookies: cookies) : reply.response
        case .failure(let error):
            failure = error
            response = routed.endpoint?.errorStyle(error) ?? error.response
            // nginx would only write it to a temporary file: see fastcgi_store in nginx/templates/check.conf.
            if request.isGateCheck { response.body = [] }
            let isSeen = request.isPageView || routed.endpoint?.origins == .navigation
            if isSeen, let errorPage { response.replaceJSON(with: errorPage(error, request)) }
        }
        Self.addCommonHeaders(to: &response, id: routed.id, origin: routed.origin, policy: routed.endpoint?.origins)
        let name = routed.endpoint?.name ?? Endpoint.unknownName
        report(request, id: routed.id, to: name, status: response.status, failure: failure, took: .now - start)
        return response
    }

    private static func response(of reply: consuming Reply, cookies: Cookies) -> Response {
        var response = reply.response
        for change in reply.cookies {
            for header in cookies.headers(for: change) { response.add("Set-Cookie", header) }
        }
        return response
    }

    private static func addCommonHeaders(
        to response: inout Response, id: String, origin: RequestOrigin, policy: Endpoint.OriginPolicy?
    ) {
        if !response.headers.contains(where: { $0.name == "Cache-Control" }) {
            response.add("Cache-Control", "no-store")
        }
        response.add("X-Content-Type-Options", "nosniff")
        response.add("X-Request-Id", id)
        if policy == .everyOrigin { return response.add("Access-Control-Allow-Origin", "*") }
        if case .site(_, let origin) = origin {
            response.add("Access-Control-Allow-Origin", origin)
            response.add("Vary", "Origin")
        }
        guard case .ours(let origin) = origin, policy != .navigation else { return }
        response.add("Access-Control-Allow-Origin", origin)
        response.add("Access-Control-Allow-Credentials", "true")
        response.add("Vary", "Origin")
    }

    private func report(
        _ request: Request, id: String, to name: String, status: Int, failure: APIError?, took duration: Duration
    ) {
        metrics.count(name, status: status, refusal: failure?.code, waited: request.waited, took: duration)
        // Each page that a signed-out visitor opens asks who is signed in, so that refusal is not worth a line.
        let isNews = failure != nil && failure?.code != Refusal.notSignedIn.code
        guard isNews || settings.log == .requests else { return }
        Log.write(
            failure.map { $0.status >= 500 ? .error : .warning } ?? .info, failure?.message ?? "Answered.",
            [
                "request_id": id, "operation": name, "status": status, "code": failure?.code,
                "cause": failure?.cause?.clipped(to: 1000), "address": request["REMOTE_ADDR"]?.clipped(to: 45),
                "duration_us": Int(duration / .microseconds(1)),
            ])
    }
}

extension Response {
    /// Keeps the status and headers such as `Retry-After`. An endpoint's own page or redirect is left alone.
    fileprivate mutating func replaceJSON(with page: @autoclosure () -> Response) {
        guard let type = headers.firstIndex(where: { $0 == ("Content-Type", "application/json") }) else { return }
        let page = page()
        headers.replaceSubrange(type...type, with: page.headers)
        body = page.body
    }
}

import Accounts
import Endpoints
import HTTP
import LatchkeyWire
import OAuth
import Pages
import Settings

extension Endpoint {
    /// An endpoint that apps call. It reads no cookie, any origin may call it, and its errors are OAuth's.
    static func forApps(
        _ name: String, at path: Issuer.Path, methods: [String], writes: Bool,
        _ handler: @escaping @Sendable (RequestContext) throws -> Response
    ) -> Endpoint {
        forApps(name, at: .underBase(path.rawValue), methods: methods, writes: writes, handler)
    }

    static func forApps(
        _ name: String, at address: Address, methods: [String], writes: Bool,
        _ handler: @escaping @Sendable (RequestContext) throws -> Response
    ) -> Endpoint {
        var endpoint = Endpoint(name, at: address, methods: methods, access: .anyone, writes: writes) { context, _ in
            do {
                return Reply(try handler(context))
            } catch {
                throw APIError(fromProvider: error)
            }
        }
        endpoint.origins = .everyOrigin
        endpoint.input = .nothing
        endpoint.errorStyle = oauthResponse
        return endpoint
    }

    /// An endpoint that apps send a browser to. It answers with a redirect or a page, which no other site may frame.
    static func forBrowsers(
        _ name: String, at path: Issuer.Path, methods: [String], of provider: Provider,
        _ handler: @escaping Handler<Session?>
    ) -> Endpoint {
        // The session is looked up here and not by a guard, so that a failing database gets a page too.
        var endpoint = Endpoint(name, at: .underBase(path.rawValue), methods: methods, access: .anyone) { context, _ in
            var reply: Reply
            do {
                // Never a bearer token.
                let session = try context.cookies.session.flatMap {
                    try context.work.sessions.find(.cookie($0, token: nil))
                }
                reply = try handler(context, session)
            } catch {
                let failure = APIError(fromProvider: error)
                let pages = provider.pages
                reply = Reply(
                    error is OAuthError
                        ? pages.response(Notice.badRequest(failure.message), to: context.request)
                        : pages.response(failure, to: context.request))
                reply.failure = failure
            }
            reply.response.forbidFraming()
            return reply
        }
        endpoint.origins = .navigation
        endpoint.input = .nothing
        endpoint.errorStyle = { error in
            var response = error.response
            response.forbidFraming()
            return response
        }
        return endpoint
    }

    /// RFC 6749 §5.2, and RFC 6750 §3 for a bad access token.
    @Sendable private static func oauthResponse(to error: APIError) -> Response {
        let fallback =
            error.status == 503 ? "temporarily_unavailable" : error.status >= 500 ? "server_error" : "invalid_request"
        let code = OAuthError.Code(rawValue: error.code)?.rawValue ?? fallback
        var response = Response.json(["error": code, "error_description": error.message], status: error.status)
        response.headers += error.headers
        if error.status == 503 { response.add("Retry-After", "1") }
        return response
    }
}

extension APIError {
    fileprivate init(fromProvider error: any Error) {
        self.init(error)
        switch (error as? OAuthError)?.code as OAuthError.Code? {
        case .invalidClient: headers = [("WWW-Authenticate", #"Basic realm="Latchkey""#)]
        case .invalidToken: headers = [("WWW-Authenticate", #"Bearer error="invalid_token""#)]
        default: break
        }
    }
}

extension Request {
    /// The body, which OAuth always sends as a form.
    func form() throws -> Parameters {
        guard let body else { throw APIError.bodyTooLarge }
        let type = self["CONTENT_TYPE"] ?? ""
        guard body.isEmpty || type.asciiLowercased.hasPrefix("application/x-www-form-urlencoded") else {
            throw OAuthError(
                .invalidRequest, "The body must be application/x-www-form-urlencoded.",
                expected: "application/x-www-form-urlencoded", received: type)
        }
        return try Parameters(parsing: body)
    }

    /// The form of a POST, or the query of a GET.
    func formOrQuery() throws -> Parameters {
        method == "POST" ? try form() : try Parameters(parsing: query)
    }
}

extension Response {
    /// 303, because after a 307 the browser would post its form again to the app (RFC 9700 §4.12).
    static func seeOther(_ location: String) -> Response {
        Response(status: 303, headers: [("Location", location)])
    }
}

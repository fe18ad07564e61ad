import Accounts
import HTTP
import Settings

/// The name of an endpoint's guard, for tests and documents that are made from the endpoint table.
package struct AccessRule: Sendable, Hashable {
    package static let anyone: AccessRule = AccessRule("anyone")
    package static let privateListener: AccessRule = AccessRule("private listener")
    package static let session: AccessRule = AccessRule("session")
    package static let sessionIfAny: AccessRule = AccessRule("session, if any")

    package let name: String

    package init(_ name: String) { self.name = name }
}

/// An endpoint's guard. It runs before the handler, and gives it the `Principal`: who is asking.
package struct Access<Principal>: Sendable {
    let rule: AccessRule
    let identify: @Sendable (RequestContext) throws -> Principal

    package init(_ rule: AccessRule, identify: @escaping @Sendable (RequestContext) throws -> Principal) {
        self.rule = rule
        self.identify = identify
    }
}

/// The principal of an endpoint that does not ask who is calling.
package struct Anyone {}

extension Access<Anyone> {
    package static var anyone: Self { Access(.anyone) { _ in Anyone() } }

    /// The endpoint table offers these only over the listener that nginx keeps for metrics and readiness.
    package static var privateListener: Self { Access(.privateListener) { _ in Anyone() } }
}

extension Access<Session> {
    /// A token, or the cookie alone on a POST from one of our origins. Another site cannot make a browser send that.
    package static var session: Self {
        Access(.session) { request in
            guard let session = try request.operationSession() else { throw Refusal.notSignedIn }
            return session
        }
    }
}

extension Access<Session?> {
    /// As `session`, for a handler that also serves people who are not signed in.
    package static var sessionIfAny: Self {
        Access(.sessionIfAny) { try $0.operationSession() }
    }

    /// The cookie is enough on any request, so the handler must change nothing or rule out other sites itself.
    package static var cookieIfAny: Self { Access(.sessionIfAny) { try $0.session(cookieIsEnough: true) } }

    /// For `verify`. Any one proof will do, since `Authorization` may be another application's.
    package static var anyProof: Self {
        Access(.sessionIfAny) { context in
            for proof in context.sessionProofs {
                if let session = try context.work.sessions.find(proof) { return session }
            }
            return nil
        }
    }
}

extension RequestContext {
    /// Each way in which the request claims a session, the bearer token first.
    package var sessionProofs: [SessionProof] {
        let cookie = cookies.session
        let token = sessionToken?.sessionID == cookie?.sessionID ? nil : sessionToken
        return [token.map(SessionProof.token), cookie.map { .cookie($0, token: nil) }].compactMap(\.self)
    }

    /// The session of a request to an operation.
    ///
    /// A page on another of our origins can have the browser send the first origin's cookie, and can read the answer. For
    /// a session that administers, that cookie therefore counts only from the first origin's own pages.
    package func operationSession() throws -> Session? {
        guard let session = try session(cookieIsEnough: request.method == "POST" && origin.isOurs) else { return nil }
        guard request.bearerToken == nil, isFromPageOnOtherOrigin, try work.firstOrigin.began(session) else {
            return session
        }
        return try work.site.policy.role(of: session.account, in: session.groups) == nil ? session : nil
    }

    /// Whether the `Origin` header names one of ours that is not the first. Any program can leave the header out, so
    /// this is only ever a reason to refuse.
    package var isFromPageOnOtherOrigin: Bool { origin.isOurs && origin.ours != settings.origins[0].description }

    /// A bearer token always decides, so a wrong one is refused even beside a good cookie.
    package func session(cookieIsEnough: Bool) throws -> Session? {
        guard let token = sessionToken else {
            guard cookieIsEnough, request.bearerToken == nil, let cookie = cookies.session else { return nil }
            return try work.sessions.find(.cookie(cookie, token: nil))
        }
        if let cookie = cookies.session, cookie.sessionID == token.sessionID {
            return try work.sessions.find(.cookie(cookie, token: token))
        }
        return try work.sessions.find(.token(token))
    }
}

import Accounts
import Endpoints
import HTTP
import LatchkeyWire

/// What proxies ask about gated requests, and the redirects that bring a gated host its cookie.
package struct GateEndpoints: Sendable {
    private let mayShareFirstHost: Bool

    /// `mayShareFirstHost` lifts the rule that keeps apps off the host where people administer. It is for a trial.
    package init(mayShareFirstHost: Bool) { self.mayShareFirstHost = mayShareFirstHost }

    package var endpoints: [Endpoint] {
        var authorize = Endpoint(
            "gate_authorize", at: .underBase(PassRequest.path), methods: ["GET"], access: .cookieIfAny,
            Authorization.answer)
        authorize.origins = .navigation
        return [
            Self.endpoint("verify", at: nil, writes: false, check).batched(
                as: .reading(in: .sessions, announce: announce)),
            Self.endpoint("gate_sign_in", at: HostVisit.signInPath, writes: false) { try HostVisit($0, $1).signIn() },
            Self.endpoint("gate_callback", at: HostVisit.callbackPath) { try HostVisit($0, $1).callback() },
            Self.endpoint("gate_sign_out", at: HostVisit.signOutPath) { try HostVisit($0, $1).signOut() },
            authorize,
        ]
    }

    @Sendable private func check(_ context: RequestContext, _ request: GatedRequest) throws -> Reply {
        guard !request.bringsIdentityHeader else { throw GateRefusal.forgedHeader.error }
        switch request.place {
        case .location: return try LocationCheck(context, request, mayShareFirstHost: mayShareFirstHost).answer()
        case .app(let name): return try HostCheck(context: context, request: request, name: name).answer()
        }
    }

    @Sendable private func announce(_ context: RequestContext) throws {
        let request = try GatedRequest(context.request)
        switch request.place {
        case .location: try LocationCheck.announce(context)
        case .app: try HostCheck.announce(context, request)
        }
    }

    /// The method, the origin, the query and the body are those of a request to some other program.
    private static func endpoint(
        _ name: String, at path: String?, writes: Bool = true, _ handler: @escaping Endpoint.Handler<GatedRequest>
    ) -> Endpoint {
        var endpoint = Endpoint(name, at: .gate(path), methods: [], access: .anyone, writes: writes) { context, _ in
            try handler(context, GatedRequest(context.request))
        }
        endpoint.origins = .anyOrigin
        endpoint.input = .nothing
        endpoint.errorStyle = { error in
            var response = error.response
            // nginx never sees a check's body, so it chooses its own page by this.
            response.add("Latchkey-Refusal", error.code)
            return response
        }
        return endpoint
    }
}

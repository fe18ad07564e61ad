import Accounts
import Endpoints
import HTTP
import LatchkeyProtocol
import LatchkeyWire
import Settings

enum GateOperations {
    static func verify(_ context: RequestContext, _ session: Session?) throws -> Reply {
        if context.request.isOptionalGateCheck {
            return Reply(Response(status: 204, headers: session.map(identityHeaders) ?? []))
        }
        try refuseAdminHost(context)
        let required = try requirements(of: context)
        // A location with no group admits nobody, so signing in would not help.
        if session == nil, context.request.isGateCheck, required.groups.isEmpty { throw Refusal.notInGroup }
        guard let session else { throw askToSignIn(because: .notSignedIn, context) }
        do {
            try context.work.admission.admit(session, by: required)
        } catch Refusal.freshCheckRequired {
            throw askToSignIn(because: .freshCheckRequired, context)
        } catch Refusal.notInGroup where context.request.isGateCheck {
            // For nginx's access log. The request goes no further, so no app sees these.
            let refusal = Refusal.notInGroup
            throw APIError(403, refusal.code, refusal.description, headers: identityHeaders(of: session))
        }
        var reply =
            context.request.isGateCheck
            ? Reply(Response(status: 204)) : try Reply(answer: ProfileAnswer(forApp: session.account))
        reply.response.headers += identityHeaders(of: session)
        return reply
    }

    /// Tells the sign-in page whether it may send the browser on to an address.
    static func checkReturn(_ context: RequestContext, _: Anyone) throws -> Reply {
        guard let url = context.settings.returnURL(try context.arguments.decode(ReturnAddress.self).url) else {
            throw APIError(400, "foreign_return", "That address is not part of this site.")
        }
        return try Reply(answer: ReturnAddress(url: url))
    }

    /// An app on that host could administer, so a gate there admits nobody.
    private static func refuseAdminHost(_ context: RequestContext) throws {
        guard let host = context.settings.adminOrigin?.host, context.request.isGateCheck,
            SignInRedirect.gatedHost(of: context.request) == host
        else { return }
        // Only the log shows this: nginx answers the visitor with its own refusal.
        throw APIError(
            403, "admin_host", "The gate is closed on \(host), the host of \(Key.adminOrigin.name). Move the app.")
    }

    /// For the gate these come from nginx's configuration alone, and a missing group is an empty one.
    private static func requirements(of context: RequestContext) throws -> Requirements {
        let (request, arguments) = (context.request, context.arguments)
        if request.isGateCheck {
            return Requirements(
                group: request["LATCHKEY_GATE_GROUP"] ?? "", maxAge: try seconds(request["LATCHKEY_GATE_MAX_AGE"]),
                isConfigured: true)
        }
        return Requirements(
            group: try arguments.restriction("group") ?? "*", maxAge: try seconds(arguments.restriction("maxAge")),
            isConfigured: false)
    }

    private static func seconds(_ text: String?) throws(Refusal) -> Int? {
        guard let text, !text.isEmpty else { return nil }
        guard let seconds = UInt32(text) else { throw .invalidArgument("maxAge must be a whole number of seconds.") }
        return Int(seconds)
    }

    /// What an app learns about its visitor. Each of nginx/snippets has lines for each of these.
    private static func identityHeaders(of session: Session) -> [(name: String, value: String)] {
        let account = session.account
        return [
            ("Latchkey-User-Id", account.id.description),
            ("Latchkey-Username", PercentEncoding.encode(account.username ?? "")),
            ("Latchkey-Display-Name", PercentEncoding.encode(account.displayName)),
            ("Latchkey-Email", verifiedEmail(of: account)),
            ("Latchkey-Groups", session.groups.joined(separator: ",")),
        ]
    }

    /// The header cannot say that an address is unverified, and apps would trust it, so such an address is left out.
    /// Only `%` and what is not ASCII are encoded, so that an ordinary address arrives as it is.
    private static func verifiedEmail(of account: Account) -> String {
        guard account.isEmailVerified, let email = account.email else { return "" }
        return email.unicodeScalars.map {
            ("!"..."~").contains($0) && $0 != "%" ? String($0) : PercentEncoding.encode(String($0))
        }.joined()
    }

    private static func askToSignIn(because refusal: Refusal, _ context: RequestContext) -> APIError {
        let redirect = SignInRedirect(
            for: context.request, confirming: refusal == .freshCheckRequired, settings: context.settings)
        let headers = redirect.map { [("Latchkey-Sign-In", $0.location)] } ?? []
        guard let host = redirect?.foreignHost else {
            return APIError(401, refusal.code, refusal.description, headers: headers)
        }
        // Only the log shows this: nginx answers the visitor with the redirect.
        let advice =
            "The sign-in page cannot return to the gated host \"\(host.clipped(to: 260))\". Put that host under "
            + "\(Key.cookieDomain.name), or add it to \(Key.origins.name) if it differs from an origin only by its port."
        return APIError(401, "foreign_host", advice, headers: headers)
    }
}

extension Request {
    /// Whether nginx is asking for a location that admits everyone. No client can set this parameter.
    fileprivate var isOptionalGateCheck: Bool { isGateCheck && self["LATCHKEY_GATE_OPTIONAL"] == "1" }
}

import Accounts
import Endpoints
import HTTP
import LatchkeyWire
import PersonalTokens

/// The last steps of every check, once the request's visitor is known.
struct Admission {
    /// Gives the redirect that takes a browser to sign in, or to confirm with a passkey.
    typealias Redirect = (_ confirming: Bool) throws -> Response

    let context: RequestContext
    let request: GatedRequest
    /// The visitor must meet each of these.
    let requirements: [Requirements]
    var takesTokens: Bool = false

    /// An optional location admits everyone, and names only a visitor whom the gate would have admitted.
    func answer(to visitor: (any Visitor)?, isCrossOrigin: Bool, otherwise redirect: Redirect) throws -> Reply {
        let admission = try context.work.admission
        if request.isOptional {
            guard let visitor, !isCrossOrigin,
                requirements.allSatisfy({ admission.refusal(of: visitor, by: $0) == nil })
            else { return admit(nil) }
            return admit(visitor)
        }
        guard let visitor else { return try askToSignIn(because: .notSignedIn, redirect) }
        guard !isCrossOrigin else { throw GateRefusal.crossOrigin.error }
        do {
            for required in requirements { try admission.admit(visitor, by: required) }
            return admit(visitor)
        } catch Refusal.freshCheckRequired {
            return try askToSignIn(because: .freshCheckRequired, redirect)
        } catch Refusal.notInGroup where context.request.isGateCheck {
            // For nginx's access log. The request goes no further, so no app sees these.
            let refusal = Refusal.notInGroup
            throw APIError(403, refusal.code, refusal.description, headers: Self.headers(naming: visitor))
        }
    }

    /// `Latchkey-Credential` is for logs, and is left out for a visitor who has signed in with a passkey.
    private static func headers(naming visitor: any Visitor) -> [(name: String, value: String)] {
        var headers = visitor.identityHeaders
        if let holder = visitor as? TokenHolder { headers.append(("Latchkey-Credential", "token:" + holder.tokenID)) }
        if visitor is DeviceSession { headers.append(("Latchkey-Credential", "device")) }
        return headers
    }

    private func admit(_ visitor: (any Visitor)?) -> Reply {
        var response = Response(status: 204, headers: visitor.map { Self.headers(naming: $0) } ?? [])
        // Only the pool can tell a session's token, which nginx keeps from the app, from a token of the app's own.
        let showsSession = context.sessionToken.map { $0.sessionID == (visitor as? Session)?.id } ?? false
        if showsSession || request.token != nil { response.add("Latchkey-Own-Token", "1") }
        return Reply(response)
    }

    private func askToSignIn(because refusal: Refusal, _ redirect: Redirect) throws -> Reply {
        var failure = APIError(401, refusal.code, refusal.description)
        if takesTokens, !request.isFromBrowser {
            failure.headers = [("WWW-Authenticate", #"Basic realm="Latchkey token", charset="UTF-8""#)]
        }
        guard request.opensPage else { throw failure }
        var reply = Reply(try redirect(refusal == .freshCheckRequired))
        // `auth_request` takes no redirect, so nginx makes one from a 401. Other proxies hand on the answer as it is.
        if context.request.isGateCheck { reply.response.status = 401 }
        reply.failure = failure
        return reply
    }
}

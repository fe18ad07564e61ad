import Accounts
import Endpoints
import HTTP
import LatchkeyWire

/// The last steps of every check, once the request's session is known.
struct Admission {
    /// Gives the redirect that takes a browser to sign in, or to confirm with a passkey.
    typealias Redirect = (_ confirming: Bool) throws -> Response

    let context: RequestContext
    let request: GatedRequest
    /// The session must meet each of these.
    let requirements: [Requirements]

    /// An optional location admits everyone, and names only a visitor whom the gate would have admitted.
    func answer(to session: Session?, isCrossOrigin: Bool, otherwise redirect: Redirect) throws -> Reply {
        let admission = try context.work.admission
        if request.isOptional {
            guard let session, !isCrossOrigin,
                requirements.allSatisfy({ admission.refusal(of: session, by: $0) == nil })
            else { return admit(nil) }
            return admit(session)
        }
        guard let session else { return try askToSignIn(because: .notSignedIn, redirect) }
        guard !isCrossOrigin else { throw GateRefusal.crossOrigin.error }
        do {
            for required in requirements { try admission.admit(session, by: required) }
            return admit(session)
        } catch Refusal.freshCheckRequired {
            return try askToSignIn(because: .freshCheckRequired, redirect)
        } catch Refusal.notInGroup where context.request.isGateCheck {
            // For nginx's access log. The request goes no further, so no app sees these.
            let refusal = Refusal.notInGroup
            throw APIError(403, refusal.code, refusal.description, headers: session.identityHeaders)
        }
    }

    private func admit(_ visitor: Session?) -> Reply {
        var response = Response(status: 204, headers: visitor?.identityHeaders ?? [])
        // Only the pool can tell a session's token, which nginx keeps from the app, from a token of the app's own.
        if let visitor, context.sessionToken?.sessionID == visitor.id { response.add("Latchkey-Own-Token", "1") }
        return Reply(response)
    }

    private func askToSignIn(because refusal: Refusal, _ redirect: Redirect) throws -> Reply {
        let failure = APIError(401, refusal.code, refusal.description)
        guard request.opensPage else { throw failure }
        var reply = Reply(try redirect(refusal == .freshCheckRequired))
        // `auth_request` takes no redirect, so nginx makes one from a 401. Other proxies hand on the answer as it is.
        if context.request.isGateCheck { reply.response.status = 401 }
        reply.failure = failure
        return reply
    }
}

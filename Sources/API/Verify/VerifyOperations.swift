import Accounts
import Apps
import Endpoints
import HTTP
import LatchkeyProtocol
import LatchkeyWire
import MariaDB
import Settings

enum VerifyOperations {
    struct VerifyRequest: Decodable {
        let group: String?
        let maxAge: UInt32?
    }

    /// Tells a backend who is calling.
    static func verify(_ context: RequestContext, _ session: Session?, _ request: VerifyRequest) throws -> Reply {
        try context.arguments.refuseDoubtful("group", "maxAge")
        let required = Requirements(
            group: request.group ?? "*", maxAge: request.maxAge.map(Int.init), isConfigured: false)
        guard let session else { throw Refusal.notSignedIn }
        do {
            try context.work.admission.admit(session, by: required)
        } catch let refusal as Refusal where refusal == .freshCheckRequired {
            throw APIError(401, refusal.code, refusal.description)
        }
        var reply = try Reply(answer: ProfileAnswer(forApp: session.account))
        reply.response.headers += session.identityHeaders
        return reply
    }

    /// Tells the sign-in page whether it may send the browser on to an address.
    static func checkReturn(_ context: RequestContext, _: Anyone, _ request: ReturnAddress) throws -> Reply {
        let url = try context.settings.returnURL(request.url) { origin in
            try context.work.database.apps.find(gatedHost: origin.host)?.settings.gate?.isSecure == origin.isSecure
        }
        guard let url else { throw APIError(400, "foreign_return", "That address is not part of this site.") }
        return try Reply(answer: ReturnAddress(url: url))
    }
}

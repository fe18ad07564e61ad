import Accounts
import Apps
import Endpoints
import HTTP
import LatchkeyProtocol
import LatchkeyWire
import MariaDB
import Settings

enum VerifyOperations {
    /// Tells a backend who is calling.
    static func verify(_ context: RequestContext, _ session: Session?) throws -> Reply {
        let required = Requirements(
            group: try context.arguments.restriction("group") ?? "*",
            maxAge: try context.arguments.restriction("maxAge").map(seconds), isConfigured: false)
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
    static func checkReturn(_ context: RequestContext, _: Anyone) throws -> Reply {
        let url = try context.settings.returnURL(context.arguments.decode(ReturnAddress.self).url) { origin in
            try context.work.database.apps.find(gatedHost: origin.host)?.settings.gate?.isSecure == origin.isSecure
        }
        guard let url else { throw APIError(400, "foreign_return", "That address is not part of this site.") }
        return try Reply(answer: ReturnAddress(url: url))
    }

    private static func seconds(_ text: String) throws(Refusal) -> Int {
        guard let seconds = UInt32(text) else { throw .invalidArgument("maxAge must be a whole number of seconds.") }
        return Int(seconds)
    }
}

import Accounts
import HTTP
import LatchkeyWire
import MariaDB
import Settings

/// What a request's `Origin` header says about the page that sent it.
package enum RequestOrigin: Equatable {
    case absent
    case ours(String)
    /// Only on a request to an endpoint that is open to sites.
    case site(RegisteredSite, origin: String)
    /// Any other origin, or more than one.
    case foreign

    init(of request: Request, allowed: BrowserOrigins) {
        let headers = request.values(of: "HTTP_ORIGIN")
        guard let origin = headers.first else {
            self = .absent
            return
        }
        self = headers.count == 1 && allowed.allows(origin) ? .ours(origin) : .foreign
    }

    /// Refuses an origin that the endpoint is not open to. Sites are looked up each time, so a removal holds at once.
    func admitted(to endpoint: Endpoint, with request: Request, on database: Database) throws(APIError) -> RequestOrigin
    {
        guard self == .foreign, endpoint.origins == .ownOrigins || endpoint.origins == .ownOriginsAndSites else {
            return self
        }
        let origin = request.values(of: "HTTP_ORIGIN").joined(separator: ", ")
        do {
            if endpoint.origins == .ownOriginsAndSites, let site = try database.sites.site(at: origin) {
                return .site(site, origin: origin)
            }
        } catch {
            throw APIError(error)
        }
        var refusal = APIError.foreignOrigin
        let shown = origin.printable.clipped(to: 300)
        refusal.cause =
            "\(shown) may not call this. For tickets and enrollments, register it with latchkey apps add NAME --site. "
            + "For sessions, add it to \(Key.origins.name) if its code is your own."
        throw refusal
    }

    var site: RegisteredSite? { if case .site(let site, _) = self { site } else { nil } }

    package var isOurs: Bool { ours != nil }

    var ours: String? { if case .ours(let origin) = self { origin } else { nil } }
}

import HTTP
import Settings

/// What a request's `Origin` header says about the page that sent it.
package enum RequestOrigin: Equatable {
    case absent
    case ours(String)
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

    package var isOurs: Bool { ours != nil }

    var ours: String? { if case .ours(let origin) = self { origin } else { nil } }
}

import Endpoints
import HTTP
import LatchkeyWire
import Pages
import Settings

/// The routes that the clients of some tutorial servers call. docs/reference/dialects.md describes them.
package enum Dialects {
    /// Those of the dialects that are on.
    package static func endpoints(for settings: Settings, pages: Pages) -> [Endpoint] {
        Settings.Dialect.allCases.filter(settings.dialects.contains).flatMap { dialect in
            switch dialect {
            case .vapor: VaporDialect.endpoints
            case .hanko: HankoDialect.endpoints(pages: pages)
            case .express: ExpressDialect.endpoints
            case .api: APIDialect.endpoints
            }
        }
    }
}

extension Endpoint {
    static func dialect<Principal>(
        _ methods: String..., at path: String, hasOwnLocation: Bool = false, access: Access<Principal>,
        errors: @escaping @Sendable (APIError) -> Response = { $0.response }, _ handler: @escaping Handler<Principal>
    ) -> Endpoint {
        var endpoint = Endpoint(
            path, at: hasOwnLocation ? .ownLocation(path) : .fromRoot(path), methods: methods, access: access, handler)
        endpoint.errorStyle = errors
        // These clients paste names into their URLs, so a plus is the one in an email address.
        endpoint.input = .arguments(plus: .literal)
        return endpoint
    }
}

import OAuth
import Settings

/// The provider's name, and the addresses that follow from it.
package struct Issuer: Sendable, CustomStringConvertible {
    package enum Path: String, Sendable {
        case discovery = ".well-known/openid-configuration"
        case keys = "latchkey/oidc/keys"
        case authorize = "latchkey/oidc/authorize"
        case approve = "latchkey/oidc/approve"
        case device = "latchkey/oidc/device"
        case token = "latchkey/oidc/token"
        case userinfo = "latchkey/oidc/userinfo"
        case introspect = "latchkey/oidc/introspect"
        case revoke = "latchkey/oidc/revoke"
        case logout = "latchkey/oidc/logout"
        case confirmLogout = "latchkey/oidc/confirm-logout"
    }

    /// The first origin and the base path, with no slash at the end.
    package let description: String

    package init(_ settings: Settings) {
        description = String(settings.baseURL.dropLast())
    }

    package func url(_ path: Path) -> String {
        description + "/" + path.rawValue
    }

    /// Throws if nginx would refuse the address as too long.
    func url(_ path: Path, with parameters: Parameters) throws(OAuthError) -> String {
        let url = self.url(path) + "?" + parameters.encoded
        guard url.utf8.count <= ProviderLimits.urlSize else {
            throw OAuthError(.invalidRequest, "As a URL, the request is over \(ProviderLimits.urlSize) bytes.")
        }
        return url
    }
}

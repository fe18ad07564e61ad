import Apps
import OAuth

/// An app as what OAuth calls a client.
extension App {
    /// Checks the secret. A public app must send none.
    func authenticate(_ credentials: ClientCredentials) throws(OAuthError) {
        switch (credentials.secret, isPublic) {
        case (nil, true):
            return
        case (_?, true):
            throw OAuthError(.invalidClient, "This app is registered as public, so it must send no client secret.")
        case (nil, false):
            throw OAuthError(.invalidClient, "This app must send its client secret.")
        case (let secret?, false):
            guard hasSecret(secret) else {
                throw OAuthError(.invalidClient, "The client secret is wrong.")
            }
        }
    }

    func redirectURI(_ requested: String?) throws(OAuthError) -> RedirectURI {
        try match(requested, "redirect_uri", among: settings.redirectURIs)
    }

    func logoutURI(_ requested: String) throws(OAuthError) -> RedirectURI {
        try match(requested, "post_logout_redirect_uri", among: settings.logoutURIs)
    }

    private func match(
        _ requested: String?, _ parameter: String, among registered: [RedirectURI]
    ) throws(OAuthError) -> RedirectURI {
        guard let requested, let uri = try? RedirectURI(requested),
            registered.contains(where: { $0.matches(uri, anyLoopbackPort: isPublic) })
        else {
            throw OAuthError(
                .invalidRequest, "\(parameter) is not one that is registered for this app.",
                expected: registered.isEmpty
                    ? "none is registered" : registered.map(\.description).joined(separator: " "),
                received: requested ?? "nothing")
        }
        return uri
    }
}

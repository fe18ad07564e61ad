/// How an authorization's answer reaches the app.
package enum ResponseMode: String, Sendable, CaseIterable {
    case query
    /// OAuth 2.0 Form Post Response Mode: a page whose form the browser posts.
    case formPost = "form_post"

    package init(in parameters: Parameters, for redirectURI: RedirectURI) throws(OAuthError) {
        let text = try parameters.optional("response_mode") ?? Self.query.rawValue
        guard let mode = ResponseMode(rawValue: text) else {
            throw OAuthError(
                .invalidRequest, "response_mode must be query or form_post.", expected: "query or form_post",
                received: text)
        }
        guard mode == .query || redirectURI.origin != nil else {
            throw OAuthError(
                .invalidRequest, "A form cannot be posted to a native app's scheme.", expected: "query", received: text)
        }
        self = mode
    }
}

import HTTP
import OAuth
import Pages

/// How the browser takes the answer to an authorization request back to the app.
struct WayBack {
    let redirectURI: RedirectURI
    private let mode: ResponseMode
    private let state: String?
    private let provider: Provider

    init(to redirectURI: RedirectURI, for parameters: Parameters, from provider: Provider) throws(OAuthError) {
        self.redirectURI = redirectURI
        self.provider = provider
        mode = try ResponseMode(in: parameters, for: redirectURI)
        state = try parameters.optional("state", limit: AuthorizationRequest.stateLimit)
    }

    func response(with code: OpaqueToken, to request: Request) -> Response {
        response(Parameters(["code": code.text, "state": state, "iss": issuer]), to: request)
    }

    func response(with error: OAuthError, to request: Request) -> Response {
        response(fields(of: error), to: request)
    }

    /// A button that takes the error to the app. `label` is a key of the catalogue.
    func button(_ label: String, with error: OAuthError) -> Notice.Action {
        switch mode {
        case .query: .link(label, to: redirectURI.adding(fields(of: error)))
        case .formPost: .form(label, action: redirectURI.description, fields: fields(of: error).fields)
        }
    }

    private var issuer: String { provider.issuer.description }

    private func fields(of error: OAuthError) -> Parameters {
        Parameters([
            "error": error.code.rawValue, "error_description": error.description, "state": state, "iss": issuer,
        ])
    }

    private func response(_ answer: Parameters, to request: Request) -> Response {
        guard mode == .formPost else { return .seeOther(redirectURI.adding(answer)) }
        let notice = Notice.posting(answer, to: redirectURI, by: provider.basePath + "latchkey/submit.js")
        var response = provider.pages.response(notice, to: request)
        // Under the pages' usual policy the form would arrive with `Origin: null`, which an app's gate refuses.
        response.headers.removeAll { $0.name == "Referrer-Policy" }
        response.add("Referrer-Policy", "origin")
        return response
    }
}

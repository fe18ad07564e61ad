import Endpoints
import HTTP
import LatchkeyWire
import OAuth

/// Issuer discovery by WebFinger (OpenID Connect Discovery §2, RFC 7033). It looks at no account, so its answer cannot
/// tell whether one exists.
struct WebFinger: Sendable {
    private static let issuerRelation: String = "http://openid.net/specs/connect/1.0/issuer"

    let issuer: Issuer

    var endpoint: Endpoint {
        .forApps("oidc_webfinger", at: .fromRoot("/.well-known/webfinger"), methods: ["GET", "HEAD"], writes: false) {
            try answer($0.request)
        }
    }

    private func answer(_ request: Request) throws -> Response {
        // A plus is part of many email addresses.
        let fields = PercentEncoding.fields(request.query, plus: .literal) ?? []
        let resources = fields.filter { $0.name == "resource" }.map(\.value)
        guard resources.count == 1, let resource = resources.first?.nonEmpty else {
            throw OAuthError(.invalidRequest, "Give one resource, as in resource=acct:ada@example.com.")
        }
        let relations = fields.filter { $0.name == "rel" }.map(\.value)
        let link: JSON = ["rel": Self.issuerRelation, "href": issuer.description]
        let links = relations.isEmpty || relations.contains(Self.issuerRelation) ? [link] : []
        let descriptor: JSON = ["subject": resource, "links": links]
        return Response(status: 200, headers: [("Content-Type", "application/jrd+json")], body: descriptor.bytes)
    }
}

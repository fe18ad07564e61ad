import Accounts
import Endpoints
import HTTP
import LatchkeyWire
import OAuth
import OtherDevice

/// What an app reads to set itself up: OpenID Connect Discovery §3, RFC 8414, and the key set.
struct DiscoveryEndpoints: Sendable {
    let provider: Provider

    var endpoints: [Endpoint] {

        // RFC 8414 §3 puts the issuer's path after the well-known name, where OpenID Connect puts it before.
        let metadata = Endpoint.Address.fromRoot(
            "/.well-known/oauth-authorization-server" + provider.basePath.dropLast())
        return [
            WebFinger(issuer: provider.issuer).endpoint,
            .forApps("oidc_discovery", at: metadata, methods: ["GET", "HEAD"], writes: false, discover),
            .forApps("oidc_discovery", at: .discovery, methods: ["GET", "HEAD"], writes: false, discover),
            .forApps("oidc_keys", at: .keys, methods: ["GET", "HEAD"], writes: false) { context in
                Self.cacheable(["keys": try provider.keys(doing: context.work).published()])
            },
        ]
    }

    /// The device grant is named only while an app allows it. The rest needs no database.
    private func discover(_ context: RequestContext) -> Response {
        var json = configuration
        if (try? context.work.deviceCodes.isAllowedByAnyApp()) == true {
            json["device_authorization_endpoint"] = provider.issuer.url(.device).json
            json["grant_types_supported"] = .array(
                (json["grant_types_supported"]?.array ?? []) + [DeviceGrant.type.json])
        }
        return Self.cacheable(json)
    }

    private var configuration: JSON {
        let issuer = provider.issuer
        let withSecret = ["client_secret_basic", "client_secret_post"]
        let withOrWithoutSecret = withSecret + ["none"]
        let claims = Person.claimNames + IDTokens.claimNames
        return [
            "issuer": issuer.description,
            "authorization_endpoint": issuer.url(.authorize),
            "token_endpoint": issuer.url(.token),
            "userinfo_endpoint": issuer.url(.userinfo),
            "jwks_uri": issuer.url(.keys),
            "introspection_endpoint": issuer.url(.introspect),
            "revocation_endpoint": issuer.url(.revoke),
            "end_session_endpoint": issuer.url(.logout),
            "scopes_supported": Scopes.Scope.allCases.map(\.rawValue),
            "claims_supported": claims,
            "response_types_supported": ["code"],
            "response_modes_supported": ResponseMode.allCases.map(\.rawValue),
            "grant_types_supported": ["authorization_code", "refresh_token"],
            "subject_types_supported": ["public"],
            "id_token_signing_alg_values_supported": ["RS256"],
            "code_challenge_methods_supported": ["S256"],
            "token_endpoint_auth_methods_supported": withOrWithoutSecret,
            "revocation_endpoint_auth_methods_supported": withOrWithoutSecret,
            "introspection_endpoint_auth_methods_supported": withSecret,
            "backchannel_logout_supported": true,
            "backchannel_logout_session_supported": true,
            "authorization_response_iss_parameter_supported": true,
            // Unlike the other switches, this one is taken as true when it is left out.
            "request_uri_parameter_supported": false,
        ]
    }

    private static func cacheable(_ json: JSON) -> Response {
        var response = Response.json(json)
        response.add("Cache-Control", "public, max-age=300")
        return response
    }
}

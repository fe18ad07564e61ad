import Endpoints
import HTTP
import LatchkeyWire
import Settings

/// The OpenAPI 3.1 description of the operations.
///
/// Which operations exist, with their methods and guards, comes from the endpoint table. The rest comes from
/// `Descriptions/`, and a test fails while `gaps` lists anything.
package struct OpenAPIDocument {
    private static let introduction: String = """
        Every operation is at the base path, and is named in the query. So each path below includes its query, and \
        the arguments go in the body.

        A ceremony has two steps under one name. A body that holds a credential finishes it, and any other begins it. \
        Binary values are base64url. A later release may add members to any answer.
        """

    private let operations: [(name: String, alias: String?, endpoint: Endpoint)]
    private let settings: Settings
    private let version: String

    package init(describing endpoints: [Endpoint], settings: Settings, version: String) {
        operations = endpoints.compactMap { endpoint in
            guard case .operation(let name, let alias) = endpoint.address else { return nil }
            return (name, alias, endpoint)
        }
        self.settings = settings
        self.version = version
    }

    package var endpoint: Endpoint {
        let response = Response.json(json)
        return .file(at: .underBase("latchkey/openapi.json")) { _ in response }
    }

    /// Where the table and the descriptions disagree, each as a sentence that says what to change.
    package var gaps: [String] {
        let (served, described) = (Set(operations.map(\.name)), Set(OperationDescription.byTag.flatMap(\.value.keys)))
        let rules = Set(operations.map(\.endpoint.accessRule)).subtracting(AccessRule.schemes.keys)
        let missing = served.subtracting(described).map {
            """
            Describe \($0) in a file of Sources/OpenAPI/Descriptions: \
            "\($0)": .init("What it does.", takes: .object(["id": .text()]), answers: .object(["name": .text()]))
            """
        }
        let stale = described.subtracting(served).map { "Remove \($0) from Sources/OpenAPI/Descriptions." }
        let unguarded = rules.map { "Add \"\($0.name)\" to `schemes` in Sources/OpenAPI/OperationDescription.swift." }
        return (missing + stale + unguarded).sorted()
    }

    private var json: JSON {
        var paths: JSON = [:]
        var schemas = Shape.error.components
        for (tag, descriptions) in OperationDescription.byTag {
            for (name, alias, endpoint) in operations {
                guard let description = descriptions[name] else { continue }
                let path = endpoint.accessRule == .privateListener ? "/\(name)" : "/?operation=\(name)"
                paths[path] = Self.pathItem(for: endpoint, alias: alias, tag: tag, description)
                schemas.merge(description.request.components) { first, _ in first }
                schemas.merge(description.answer?.components ?? [:]) { first, _ in first }
            }
        }
        let components: JSON = [
            "schemas": JSON.object(schemas.sorted { $0.key < $1.key }.map { JSON.Member($0, $1) }),
            "securitySchemes": securitySchemes,
        ]
        return [
            "openapi": "3.1.0",
            "info": ["title": "Latchkey", "version": version, "description": Self.introduction] as JSON,
            "servers": [["url": String(settings.baseURL.dropLast())] as JSON],
            "paths": paths, "components": components,
        ]
    }

    private var securitySchemes: JSON {
        let bearer: (String) -> JSON = { ["type": "http", "scheme": "bearer", "description": $0] }
        let cookie: JSON = [
            "type": "apiKey", "in": "cookie",
            "name": settings.sessionCookieName,
            "description": "A browser's session. The request must carry one of the site's origins in `Origin`.",
        ]
        return [
            "sessionToken": bearer("A session's `bearerToken`. It works alone if the sign-in had `session=token`."),
            "sessionCookie": cookie,
            "key": bearer("From `latchkey keys add`. It is refused on a request that has an `Origin`."),
        ]
    }

    /// An operation that takes POST is described by that method alone, so that generated clients have one call for it.
    private static func pathItem(for endpoint: Endpoint, alias: String?, tag: String, _ about: OperationDescription)
        -> JSON
    {
        let security = (AccessRule.schemes[endpoint.accessRule] ?? []).map { scheme in
            JSON.object(scheme.map { [JSON.Member($0, .array([]))] } ?? [])
        }
        var operation: JSON = [
            "operationId": endpoint.name, "tags": [tag], "summary": about.summary, "security": security,
            "x-methods": endpoint.methods, "responses": responses(of: about),
        ]
        operation["x-alias"] = alias?.json
        if endpoint.accessRule == .privateListener {
            let server: JSON = [
                "url": "http://{address}", "description": "The private listener, `LATCHKEY_METRICS_LISTEN`.",
                "variables": ["address": ["default": "localhost"] as JSON] as JSON,
            ]
            operation["servers"] = .array([server])
        }
        guard endpoint.methods.contains("POST") else { return ["get": operation] }
        operation["requestBody"] = ["required": true, "content": content(about.request)]
        operation["parameters"] = about.needsAccept ? .array([acceptParameter]) : nil
        return ["post": operation]
    }

    /// Most generators derive `Accept` from the answers' types and ignore this. The others send none without it.
    private static var acceptParameter: JSON {
        [
            "name": "Accept", "in": "header", "description": "Without it, a new session's token comes as plain text.",
            "schema": ["type": "string", "default": "application/json"] as JSON,
        ]
    }

    private static func responses(of about: OperationDescription) -> JSON {
        var success = about.answer.map(content) ?? [:]
        success["text/plain"] = about.plainAnswer.map { ["schema": Shape.text($0).schema] }
        return [
            "200": ["description": "Done.", "content": success] as JSON,
            "default": ["description": "Refused (4xx), or failed (5xx).", "content": content(.error)] as JSON,
        ]
    }

    private static func content(_ shape: Shape) -> JSON {
        ["application/json": ["schema": shape.schema] as JSON]
    }
}

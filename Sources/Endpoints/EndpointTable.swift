import HTTP
import LatchkeyWire

/// Finds the endpoint for a request. A request that has none gets one that answers with the reason.
struct EndpointTable: Sendable {
    /// The query, if it had to be parsed to find the endpoint.
    typealias Match = (endpoint: Endpoint, query: JSON?)

    private let basePath: String
    private let scriptPath: String
    private var operations: [String: Endpoint] = [:]
    private var paths: [String: [Endpoint]] = [:]
    private var gatePaths: [String?: Endpoint] = [:]
    private var batchedOperations: [(field: [UInt8], batching: Batching)] = []

    init(_ endpoints: [Endpoint], basePath: String) {
        self.basePath = basePath
        scriptPath = basePath + "index.php"
        for endpoint in endpoints {
            switch endpoint.address {
            case .operation(let name, let alias):
                operations[name] = endpoint
                if let alias { operations[alias] = endpoint }
            case .underBase(let path): paths[basePath + path, default: []].append(endpoint)
            case .fromRoot(let path), .ownLocation(let path): paths[path, default: []].append(endpoint)
            case .gate(let path): gatePaths[path] = endpoint
            }
        }
        batchedOperations = operations.compactMap { name, endpoint in
            endpoint.batching.map { (Array("operation=\(name)".utf8), $0) }
        }
    }

    /// Goes by the path and the start of the query as they are, which saves parsing them twice.
    func lane(for request: Request) -> Lane? {
        if request.isForGate { return gateEndpoint(for: request)?.batching?.lane(request) }
        guard let path = request["DOCUMENT_URI"] else { return nil }
        guard path == basePath || path == scriptPath else {
            return paths[path]?.first { $0.methods.contains(request.method) }?.batching?.lane(request)
        }
        let firstField = request.query.prefix { $0 != UInt8(ascii: "&") }
        return batchedOperations.first { $0.field.count == firstField.count && $0.field[...] == firstField }?
            .batching.lane(request)
    }

    func match(_ request: Request) throws(APIError) -> Match {
        if request.isForGate { return (gateEndpoint(for: request) ?? .refusing(.notFound), nil) }
        let path = request.path
        guard path == basePath || path == scriptPath else { return (try endpoint(at: path, for: request), nil) }
        let query = try Arguments.query(of: request, plus: .space)
        if let name = query["operation"]?.string { return (operation(name, for: request), query) }
        guard request.method == "GET" || request.method == "HEAD" else { return (.refusing(.missingOperation), nil) }
        return (try endpoint(at: basePath, for: request), nil)
    }

    private func gateEndpoint(for request: Request) -> Endpoint? {
        guard !request.isGateCheck, let uri = request.gatedURI, uri.hasPrefix("/.latchkey/") else {
            return gatePaths[nil]
        }
        return gatePaths[String(uri.prefix { $0 != "?" })]
    }

    private func endpoint(at path: String, for request: Request) throws(APIError) -> Endpoint {
        guard let candidates = paths[path] else { throw .notFound }
        if let endpoint = candidates.first(where: { $0.methods.contains(request.method) }) { return endpoint }
        let readsNoCookie = candidates.first?.origins == .everyOrigin
        var standIn = Endpoint.otherMethod(allowing: candidates.flatMap(\.methods), withAnyHeader: readsNoCookie)
        if let first = candidates.first, first.origins == .everyOrigin || first.origins == .navigation {
            standIn.origins = first.origins
            standIn.errorStyle = first.errorStyle
        }
        return standIn
    }

    private func operation(_ name: String, for request: Request) -> Endpoint {
        guard let endpoint = operations[name] else { return .refusing(.unknownOperation) }
        if endpoint.accessRule == .privateListener, !request.isPrivate {
            return .refusing(.unknownOperation, named: endpoint.name)
        }
        let method = request.method
        if endpoint.takesAnyMethod, method != "OPTIONS" { return endpoint }
        if endpoint.methods.contains(method) { return endpoint }
        var standIn = Endpoint.otherMethod(allowing: endpoint.methods, named: endpoint.name)
        if endpoint.origins == .ownOriginsAndSites {
            (standIn.origins, standIn.databaseUse) = (.ownOriginsAndSites, .reading)
        }
        return standIn
    }
}

extension Endpoint {
    static let unknownName: String = "unknown"

    fileprivate static func refusing(_ error: APIError, named name: String = unknownName) -> Endpoint {
        standIn(named: name) { _, _ in throw error }
    }

    /// Answers a CORS preflight, and refuses any other method.
    fileprivate static func otherMethod(
        allowing methods: [String], withAnyHeader: Bool = false, named name: String = unknownName
    ) -> Endpoint {
        let list = methods.joined(separator: ", ")
        return standIn(named: name) { context, _ in
            guard context.request.method == "OPTIONS" else {
                throw APIError(
                    405, "method_not_allowed", "This needs one of the methods \(list).", headers: [("Allow", list)])
            }
            let asked = withAnyHeader ? context.request["HTTP_ACCESS_CONTROL_REQUEST_HEADERS"] : nil
            // The answer's headers must fit into one of nginx's buffers.
            let echoed = asked?.printable.clipped(to: 500)
            let headers = [
                ("Access-Control-Allow-Methods", list),
                ("Access-Control-Allow-Headers", echoed ?? "Accept, Authorization, Content-Type"),
                ("Access-Control-Max-Age", "600"), ("Allow", list),
            ]
            return Reply(Response(status: 204, headers: headers))
        }
    }

    private static func standIn(named name: String, _ handler: @escaping Handler<Anyone>) -> Endpoint {
        var endpoint = Endpoint(name, at: .underBase(""), methods: [], access: .anyone, writes: false, handler)
        endpoint.databaseUse = .none
        endpoint.input = .nothing
        return endpoint
    }
}

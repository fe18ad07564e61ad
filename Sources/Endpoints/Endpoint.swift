import HTTP
import LatchkeyWire

/// One thing that the server answers, with everything that the router and nginx need to know about it.
package struct Endpoint: Sendable {
    package enum Address: Sendable {
        /// `BASE/?operation=NAME`.
        case operation(String, alias: String?)
        /// A path that follows the base path, such as `account` or `latchkey/style.css`.
        case underBase(String)
        /// A path from the site's root, whatever the base path is.
        case fromRoot(String)
        /// A path from the root that has an nginx location of its own, which the operator's files can override.
        case ownLocation(String)
        /// What proxies send on behalf of a gated app: the visitor's path, or nil for every other path.
        case gate(String?)
    }

    package enum OriginPolicy: Sendable {
        /// A request with any other `Origin` is refused.
        case ownOrigins
        /// The same, but a site's pages may call too. They get no cookie, and none of theirs counts.
        case ownOriginsAndSites
        /// For an answer that is public, or that changes nothing and that other origins cannot read.
        case anyOrigin
        /// Pages of every origin may read the answer, without cookies. The handler must not read any.
        case everyOrigin
        /// Other sites send browsers here, and no page may read the answer, not even one of ours.
        case navigation
    }

    package enum Input: Sendable {
        case nothing
        /// The query and the body.
        case arguments(plus: PercentEncoding.Plus)
    }

    package typealias Handler<Principal> = @Sendable (RequestContext, Principal) throws -> Reply
    /// The handler of an operation that takes arguments. It gets them as the type that it names.
    package typealias TypedHandler<Principal, Given> = @Sendable (RequestContext, Principal, Given) throws -> Reply

    /// For logs and metrics.
    package let name: String
    package let address: Address
    package let methods: [String]
    package let accessRule: AccessRule
    /// It is `writing` if any successful answer needs a write.
    var databaseUse: DatabaseUse
    /// Nil if its requests are answered one at a time.
    var batching: Batching?
    package var origins: OriginPolicy = .ownOrigins
    package var input: Input = .arguments(plus: .space)
    /// For `verify`, which a backend may call with the method of its own visitor's request.
    package var takesAnyMethod: Bool = false
    package var errorStyle: @Sendable (APIError) -> Response = { $0.response }
    /// Runs the guard, and then the handler.
    let answer: @Sendable (RequestContext) throws -> Reply

    package init<Principal>(
        _ name: String, at address: Address, methods: [String], access: Access<Principal>, writes: Bool = true,
        _ handler: @escaping Handler<Principal>
    ) {
        self.name = name
        self.address = address
        self.methods = methods
        databaseUse = writes ? .writing : .reading
        accessRule = access.rule
        answer = { request in try handler(request, try access.identify(request)) }
    }

    package var writes: Bool { databaseUse == .writing }

    package static func operation<Principal, Given: Decodable & Sendable>(
        _ name: String, methods: [String] = ["POST"], access: Access<Principal>, writes: Bool = true,
        _ handler: @escaping TypedHandler<Principal, Given>
    ) -> Endpoint {
        lenient(name, methods: methods, access: access, writes: writes) {
            try handler($0, $1, $0.arguments.read(Given.self))
        }
    }

    package static func operation<Principal>(
        _ name: String, methods: [String] = ["POST"], access: Access<Principal>, writes: Bool = true,
        _ handler: @escaping Handler<Principal>
    ) -> Endpoint {
        operation(name, methods: methods, access: access, writes: writes) { (context, principal, _: NoArguments) in
            try handler(context, principal)
        }
    }

    /// A ceremony's two steps share a name. A body with client data is the second.
    package static func ceremony<Principal, Given: Decodable & Sendable>(
        _ name: String, access: Access<Principal>, begin: @escaping TypedHandler<Principal, Given>,
        finish: @escaping Handler<Principal>
    ) -> Endpoint {
        lenient(name, methods: ["POST"], access: access) {
            try $0.arguments.finishesCeremony ? finish($0, $1) : begin($0, $1, $0.arguments.read(Given.self))
        }
    }

    /// An operation whose handler reads the arguments itself, if at all.
    package static func lenient<Principal>(
        _ name: String, alias: String? = nil, methods: [String], access: Access<Principal>, writes: Bool = true,
        _ handler: @escaping Handler<Principal>
    ) -> Endpoint {
        Endpoint(name, at: .operation(name, alias: alias), methods: methods, access: access, writes: writes, handler)
    }

    /// Something that anyone may fetch, and that needs no database.
    package static func file(at address: Address, _ answer: @escaping @Sendable (Request) -> Response) -> Endpoint {
        var endpoint = Endpoint("file", at: address, methods: ["GET", "HEAD"], access: .anyone, writes: false) {
            context, _ in
            Reply(answer(context.request))
        }
        endpoint.databaseUse = .none
        endpoint.origins = .anyOrigin
        endpoint.input = .nothing
        return endpoint
    }
}

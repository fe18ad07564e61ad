import Accounts
import HTTP
import LatchkeyWire
import Settings

/// A visitor's request to an app, as the proxy in front of the app describes it.
///
/// The `LATCHKEY_GATE…` parameters come from nginx/templates, and no client can set one.
struct GatedRequest {
    /// What the proxy's configuration says the request is for.
    enum Place {
        /// A location on one of Latchkey's own origins.
        case location
        case app(AppName)
    }

    let place: Place
    /// Only a gated host takes one.
    private(set) var token: ShownToken?
    private let request: Request

    init(_ request: Request) throws {
        self.request = request
        switch (request["LATCHKEY_GATE"], request["LATCHKEY_GATE_APP"]) {
        case ("location", _): place = .location
        case ("host", _): place = .app(.host(Self.blockName(in: request)))
        case ("forward", let id?) where request.gatedURI?.hasPrefix("/") == true: place = .app(.clientID(id))
        case ("forward", _?): throw GateRefusal.missingForwardedURI.error
        default: throw GateRefusal.outdatedNginx.error
        }
        if case .app = place { token = ShownToken(in: request) }
    }

    /// The host and port that the visitor asked for, which anyone can choose.
    var address: HostAndPort? { request["LATCHKEY_GATE_HOST"].flatMap { HostAndPort($0[...]) } }
    /// The first name of nginx's server block.
    var blockName: String { Self.blockName(in: request) }
    /// The path and the query, as the visitor sent them.
    var uri: String { request.gatedURI ?? "/" }

    /// Whether the location admits everyone, and only wants to know who is signed in.
    var isOptional: Bool { request["LATCHKEY_GATE_OPTIONAL"] == "1" }
    /// False in a nested location that only inherits the gate. It does not inherit the `set` lines.
    var includesSnippet: Bool { request["LATCHKEY_GATE_INCLUDED"] == "1" }

    var opensPage: Bool { token == nil && (method == "GET" || method == "HEAD") && request.accepts("text/html") }

    /// A browser that is asked for a password shows a dialog. Thunderbird's calendar sends a browser's headers, but
    /// with WebDAV's methods.
    var isFromBrowser: Bool {
        let hasBrowserHeaders = request["HTTP_SEC_FETCH_SITE"] != nil || request["HTTP_ORIGIN"] != nil
        return opensPage || (hasBrowserHeaders && method != "PROPFIND" && method != "REPORT")
    }

    /// An app could take any spelling of such a name for one of the gate's headers. PHP reads `.` as `_`, for example.
    var bringsIdentityHeader: Bool {
        let prefix = "HTTP_LATCHKEY".utf8
        return request.parameters.contains { name, _ in
            guard name.utf8.starts(with: prefix), let next = name.utf8.dropFirst(prefix.count).first else {
                return false
            }
            return !(UInt8(ascii: "A")...UInt8(ascii: "Z")).contains(next)
        }
    }

    /// What the location's own `set` lines require. With no `$latchkey_group`, that is `defaultGroup`.
    func requirements(defaultGroup: String) throws -> Requirements {
        let group = request["LATCHKEY_GATE_GROUP"] ?? ""
        return Requirements(group: group.isEmpty ? defaultGroup : group, maxAge: try maxAge(), isConfigured: true)
    }

    func maxAge() throws -> Int? {
        guard let text = request["LATCHKEY_GATE_MAX_AGE"], !text.isEmpty else { return nil }
        guard let seconds = UInt32(text) else { throw GateRefusal.unreadableMaxAge.error }
        return Int(seconds)
    }

    /// Whether a page of another origin has had the browser change something, or open a WebSocket. `SameSite` does
    /// not stop that between the subdomains of one site.
    func actsForAnotherOrigin(isTrusted: (String) -> Bool) -> Bool {
        // Traefik leaves Upgrade out of its check.
        let isWebSocket =
            request["HTTP_SEC_WEBSOCKET_VERSION"] != nil || request["HTTP_UPGRADE"]?.asciiLowercased == "websocket"
        guard isWebSocket || !["GET", "HEAD", "OPTIONS"].contains(method) else { return false }
        let sites = request.values(of: "HTTP_SEC_FETCH_SITE")
        // A page with `Referrer-Policy: no-referrer` posts to its own host with `Origin: null`.
        guard sites != ["same-origin"] else { return false }
        let origins = request.values(of: "HTTP_ORIGIN")
        guard !origins.isEmpty else { return sites.contains { $0 != "none" } }
        return !origins.allSatisfy { isTrusted($0) || (!$0.isEmpty && $0 == request["LATCHKEY_GATE_CORS"]) }
    }

    /// Empty if another proxy does not say, and then it counts as a method that changes something.
    private var method: String { request["LATCHKEY_GATE_METHOD"] ?? "" }

    /// A host that is too long for nginx's table of names is written as the pattern `~^wiki\.example\.com$`.
    private static func blockName(in request: Request) -> String {
        let name = request["LATCHKEY_GATE_BLOCK"] ?? ""
        return name.hasPrefix("~^") && name.hasSuffix("$")
            ? String(name.dropFirst(2).dropLast()).replacing("\\.", with: ".") : name
    }
}

import HTTP
import LatchkeyWire
import Settings

/// Where nginx is to send a browser that asked for a gated page, and must sign in first.
struct SignInRedirect {
    /// A longer address is not carried through the sign-in page.
    private static let returnLimit: Int = 2048

    let location: String
    /// The gated page's host, if the sign-in page may not return to it.
    let foreignHost: String?

    /// Nil unless the gate is asking about a browser that opens a page.
    init?(for request: Request, confirming: Bool, settings: Settings) {
        guard request.isGateCheck, request.method == "GET" || request.method == "HEAD", request.accepts("text/html")
        else { return nil }
        let seen = request["LATCHKEY_GATE_URL"] ?? ""
        let (host, rest) = Self.split(seen)
        let origin = Self.origin(of: host, isSecure: seen.hasPrefix("https:"), settings: settings)
        foreignHost = origin == nil ? host : nil

        // A browser carries the page's own fragment only to a location that has none. So it goes by way of a page that
        // moves the query into the fragment. It takes a foreign address along too, for the sign-in page to explain.
        let isNavigation = request["HTTP_SEC_FETCH_MODE"] == "navigate"
        let url = origin.map { $0 + rest } ?? (isNavigation ? seen : nil)
        let fields = [
            url.flatMap { $0.utf8.count <= Self.returnLimit ? "return=" + PercentEncoding.encode($0) : nil },
            confirming ? "confirm=1" : nil,
        ].compactMap(\.self)
        let lead = isNavigation ? "latchkey/continue?" : "#"
        location = settings.baseURL + (fields.isEmpty ? "" : lead + fields.joined(separator: "&"))
    }

    /// The host of the page that the gate is asking about, in lower case and without its port.
    static func gatedHost(of request: Request) -> String? {
        HostAndPort(split(request["LATCHKEY_GATE_URL"] ?? "").host[...])?.host
    }

    /// The host and port of `scheme://host:port/rest`, and the rest with its slash.
    private static func split(_ url: String) -> (host: String, rest: String) {
        let afterScheme = url.utf8.drop { $0 != UInt8(ascii: ":") }.dropFirst("://".utf8.count)
        let host = afterScheme.prefix { $0 != UInt8(ascii: "/") }
        return (String(decoding: host, as: UTF8.self), String(decoding: afterScheme[host.endIndex...], as: UTF8.self))
    }

    /// The origin that the browser used, if it is one of ours. Where TLS ends in a proxy, nginx sees plain HTTP and
    /// perhaps no port, so the settings supply those.
    private static func origin(of host: String, isSecure: Bool, settings: Settings) -> String? {
        guard let address = HostAndPort(host[...]) else { return nil }
        if !isSecure, address.port == nil {
            let origins = settings.origins.filter { $0.host == address.host }
            if let origin = origins.first(where: { $0.port == 443 }) ?? origins.first { return origin.description }
        }
        let schemes = isSecure || settings.origins[0].isSecure ? ["https", "http"] : ["http", "https"]
        let home = schemes.lazy.compactMap { settings.returnURL("\($0)://\(address.text)/") }.first
        return home.map { String($0.dropLast()) }
    }
}

import Endpoints
import LatchkeyWire
import Settings

/// Why the gate turns a request away, other than for who is asking.
enum GateRefusal {
    case forgedHeader
    case crossOrigin
    case invalidCode
    case cookieRefused
    case tooManyCodes
    case invalidPassRequest

    case unregisteredHost(String)
    case notAnOrigin(String)
    case sharedFirstHost(String)
    case inheritedGate
    case unreadableMaxAge
    case missingForwardedURI
    case outdatedNginx

    var error: APIError {
        switch self {
        case .forgedHeader:
            APIError(403, "forged_header", "The request has a header whose name begins with Latchkey. Leave it out.")
        case .crossOrigin:
            APIError(403, "cross_origin", "A page of another origin may not change anything here, or open a WebSocket.")
        case .invalidCode:
            APIError(400, "invalid_code", "The code is wrong, has expired, has been used or is another browser's.")
        case .cookieRefused:
            APIError(400, "cookie_refused", "The browser did not send the cookie that this host gave it.")
        case .tooManyCodes:
            APIError(429, "rate_limited", "This account has begun too many sign-ins. Try again in a minute.")
        case .invalidPassRequest:
            APIError(400, "invalid_argument", "This address is incomplete. Open the app again.")
        case .unregisteredHost(let name):
            Self.unregistered(name, fix: "Register it with latchkey apps add NAME --gate ORIGIN --group GROUP.")
        case .notAnOrigin(let name):
            Self.unregistered(
                name, fix: "The part server is for hosts in \(Key.origins.name). Other hosts need the part gate-server."
            )
        case .sharedFirstHost(let host):
            APIError(
                403, "gate_closed",
                "The gate is closed on \(host), because an app there could administer or enter other apps. "
                    + "Run latchkey doctor for the steps to move it.")
        case .inheritedGate:
            APIError(
                403, "gate_closed",
                "A nested location inherits the gate, but not its limits. Repeat the set lines and the include there.")
        case .unreadableMaxAge:
            APIError(500, "gate_closed", "$latchkey_max_age must be a whole number of seconds.")
        case .missingForwardedURI:
            APIError(403, "gate_closed", "The proxy must send the visitor's path in X-Forwarded-Uri.")
        case .outdatedNginx:
            APIError(403, "gate_closed", "nginx's files are out of date. Run latchkey nginx --install, and reload it.")
        }
    }

    private static func unregistered(_ name: String, fix: String) -> APIError {
        var error = APIError(403, "unregistered_host", "No gated app has this host. " + fix)
        error.cause = "The proxy's configuration names \"\(name.clipped(to: 260))\"."
        return error
    }
}

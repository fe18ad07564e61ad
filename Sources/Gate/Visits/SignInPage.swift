import HTTP
import LatchkeyWire
import Settings

/// The way to the sign-in page of one origin, for a browser that must sign in first.
struct SignInPage {
    /// A longer address would not fit nginx's request line once it is encoded, and is not carried along.
    private static let returnLimit: Int = 7000

    private let base: String
    private let isNavigation: Bool

    init(on origin: WebOrigin, settings: Settings, for request: Request) {
        base = origin.description + settings.basePath
        isNavigation = request["HTTP_SEC_FETCH_MODE"] == "navigate"
    }

    /// A browser carries a page's own fragment only to a location that has none. So it goes by way of a page that
    /// moves the query into the fragment.
    func redirect(returningTo url: String, confirming: Bool) -> Response {
        let encoded = PercentEncoding.encode(url)
        let fields = [
            encoded.utf8.count <= Self.returnLimit ? "return=" + encoded : nil, confirming ? "confirm=1" : nil,
        ].compactMap(\.self)
        let lead = isNavigation ? "latchkey/continue?" : "#"
        return .found(base + (fields.isEmpty ? "" : lead + fields.joined(separator: "&")))
    }
}

import Endpoints
import LatchkeyWire
import Settings

/// What a gated host asks of Latchkey's host, in a query. Anyone can write one, so nothing in it is trusted: the code
/// goes only to the app's registered host, and the gate applies every limit again.
struct PassRequest {
    static let path: String = "latchkey/gate"
    private static let returnLimit: Int = 4096

    let clientID: String
    /// The hash of the cookie that the gated host gave this browser.
    let browser: [UInt8]
    /// A path and a query on the gated host.
    let returnPath: String
    let port: Int
    let maxAge: Int?

    /// What cannot be a path, or is too long, becomes the front page.
    init(clientID: String, browser: [UInt8], returnPath path: String, port: Int, maxAge: Int?) {
        let isUsable =
            path.utf8.first == UInt8(ascii: "/") && path.utf8.count <= Self.returnLimit
            && path.utf8.allSatisfy { $0 >= 0x20 }
        self.clientID = clientID
        self.browser = browser
        returnPath = isUsable ? path : "/"
        self.port = port
        self.maxAge = maxAge
    }

    init(query: JSON) throws {
        guard let clientID = query["client_id"]?.string,
            let browser = query["browser"]?.string.flatMap(Base64.decode), browser.count == 32,
            let path = query["path"]?.string.flatMap(Base64.decode),
            let port = query["port"]?.string.flatMap({ UInt16($0) }), port > 0
        else { throw GateRefusal.invalidPassRequest.error }
        self.init(
            clientID: clientID, browser: browser, returnPath: String(decoding: path, as: UTF8.self), port: Int(port),
            maxAge: query["max_age"]?.string.flatMap { UInt32($0) }.map(Int.init))
    }

    /// The path is base64url, which does not grow when the sign-in page encodes this address again.
    func url(under settings: Settings) -> String {
        settings.baseURL + Self.path + "?client_id=\(PercentEncoding.encode(clientID))&browser=\(Base64.url(browser))"
            + "&port=\(port)&path=\(Base64.url(Array(returnPath.utf8)))" + (maxAge.map { "&max_age=\($0)" } ?? "")
    }
}

import Endpoints
import HTTP
import LatchkeyCrypto
import LatchkeyWire

/// An answer that is made once, at start-up.
struct StaticFile: Sendable {
    /// The values of `Cache-Control`.
    enum Caching: String {
        case revalidate = "no-cache"
        case forever = "public, max-age=31536000, immutable"
    }

    private let response: Response
    private let tag: String

    init(_ body: [UInt8], type: String, caching: Caching = .revalidate, headers: [(name: String, value: String)] = []) {
        tag = "\"\(Hex.encode(Array(SHA256.hash(body).prefix(12))))\""
        let own = [("Content-Type", type), ("Cache-Control", caching.rawValue), ("ETag", tag)]
        response = Response(headers: own + headers, body: body)
    }

    func endpoint(at address: Endpoint.Address) -> Endpoint {
        .file(at: address, response(to:))
    }

    func response(to request: Request) -> Response {
        // nginx weakens the tag when it compresses.
        guard request["HTTP_IF_NONE_MATCH"]?.hasSuffix(tag) == true else { return response }
        return Response(status: 304, headers: response.headers)
    }
}

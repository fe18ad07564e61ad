/// An answer for the web server to pass on.
package struct Response: Sendable {
    package var status: Int
    package var headers: [(name: String, value: String)]
    package var body: [UInt8]

    package init(status: Int = 200, headers: [(name: String, value: String)] = [], body: [UInt8] = []) {
        self.status = status
        self.headers = headers
        self.body = body
    }

    package mutating func add(_ name: String, _ value: String) {
        headers.append((name, value))
    }

    /// A second policy, so that it holds even where `LATCHKEY_TOP_ORIGINS` lets a site frame the other pages.
    package mutating func forbidFraming() {
        add("Content-Security-Policy", "frame-ancestors 'none'")
        add("X-Frame-Options", "DENY")
    }

    /// The CGI form. Control characters are dropped from headers, so no value can start a new line.
    package var bytes: [UInt8] {
        var output: [UInt8] = []
        output.reserveCapacity(1024 + body.count)
        func append(_ name: String, _ value: String) {
            output.append(contentsOf: name.utf8)
            output.append(contentsOf: ": ".utf8)
            let start = output.count
            output.append(contentsOf: value.utf8)
            if output[start...].contains(where: { $0 < 0x20 }) { output[start...].removeAll { $0 < 0x20 } }
            output.append(contentsOf: "\r\n".utf8)
        }
        append("Status", "\(status) \(reasonPhrase)")
        for (name, value) in headers { append(name, value) }
        if status != 204, status != 304 { append("Content-Length", String(body.count)) }
        output.append(contentsOf: "\r\n".utf8)
        output.append(contentsOf: body)
        return output
    }

    private var reasonPhrase: String {
        switch status {
        case 200: "OK"
        case 204: "No Content"
        case 302: "Found"
        case 304: "Not Modified"
        case 307: "Temporary Redirect"
        case 400: "Bad Request"
        case 401: "Unauthorized"
        case 403: "Forbidden"
        case 404: "Not Found"
        case 405: "Method Not Allowed"
        case 409: "Conflict"
        case 413: "Content Too Large"
        case 503: "Service Unavailable"
        default: "Error"
        }
    }
}

/// One request as the web server passed it on.
package struct Request: Sendable {
    package static let maximumBodySize: Int = 256 * 1024

    /// FastCGI parameters. A request header `X-Y` is the parameter `HTTP_X_Y`, and may be repeated.
    package let parameters: [(name: String, value: String)]
    /// As bytes, so that invalid UTF-8 is seen instead of repaired.
    package let query: [UInt8]
    /// Nil when it is larger than `maximumBodySize`.
    package let body: [UInt8]?
    /// How long the request waited for a worker, as far as that is known.
    package var waited: Duration = .zero
    /// There was no room for it to wait for a worker, so it must be refused with nothing done.
    package var foundQueueFull: Bool = false

    package init(parameters: [(name: String, value: String)], query: [UInt8], body: [UInt8]?) {
        self.parameters = parameters
        self.query = query
        self.body = body
    }

    package subscript(name: String) -> String? {
        parameters.indices.first { isNamed(name, at: $0) }.map { parameters[$0].value }
    }

    package func values(of name: String) -> [String] {
        parameters.indices.compactMap { isNamed(name, at: $0) ? parameters[$0].value : nil }
    }

    /// A request is asked for dozens of names, and their lengths rule out most parameters at no cost.
    private func isNamed(_ name: String, at index: Int) -> Bool {
        parameters[index].name.utf8.count == name.utf8.count && parameters[index].name == name
    }

    package var method: String { self["REQUEST_METHOD"] ?? "GET" }

    /// The decoded path, with repeated slashes collapsed.
    package var path: String {
        var bytes: [UInt8] = []
        let slash = UInt8(ascii: "/")
        for byte in (self["DOCUMENT_URI"] ?? self["SCRIPT_NAME"] ?? "/").utf8 where byte != slash || bytes.last != slash
        {
            bytes.append(byte)
        }
        return String(decoding: bytes, as: UTF8.self)
    }
}

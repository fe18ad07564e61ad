import LatchkeyWire

/// The parameters of a query or a form, read by the rules of RFC 6749 §3.1: an empty one counts as absent, a repeated
/// one is an error, and one that nobody asks for is ignored.
package struct Parameters: Sendable {
    package static let sizeLimit: Int = 32 * 1024

    package private(set) var fields: [(name: String, value: String)]

    package init(_ fields: KeyValuePairs<String, String?>) {
        self.fields = fields.compactMap { name, value in value.map { (name, $0) } }
    }

    package init(parsing bytes: [UInt8]) throws(OAuthError) {
        guard bytes.count <= Self.sizeLimit else {
            throw OAuthError(.invalidRequest, "The parameters are over \(Self.sizeLimit / 1024) KiB.")
        }
        guard let fields = PercentEncoding.fields(bytes, plus: .space) else {
            throw OAuthError(.invalidRequest, "A parameter is not UTF-8, or has too many combining marks in a row.")
        }
        self.fields = fields.filter { !$0.value.isEmpty }
    }

    package func optional(_ name: String, limit: Int = sizeLimit) throws(OAuthError) -> String? {
        let values = fields.filter { $0.name == name }
        guard values.count <= 1 else { throw OAuthError(.invalidRequest, "\(name) is given more than once.") }
        guard let value = values.first?.value else { return nil }
        guard value.utf8.count <= limit else { throw OAuthError(.invalidRequest, "\(name) is over \(limit) bytes.") }
        return value
    }

    package func required(_ name: String) throws(OAuthError) -> String {
        guard let value = try optional(name) else { throw OAuthError(.invalidRequest, "\(name) is missing.") }
        return value
    }

    /// The items of a space-separated list.
    package func words(_ name: String) throws(OAuthError) -> [String] {
        try optional(name)?.unicodeScalars.split(separator: " ").map { String($0) } ?? []
    }

    package func keeping(_ names: [String]) -> Parameters {
        var kept = self
        kept.fields.removeAll { !names.contains($0.name) }
        return kept
    }

    package func setting(_ name: String, to value: String) -> Parameters {
        var changed = self
        changed.fields = fields.filter { $0.name != name } + [(name, value)]
        return changed
    }

    /// As a query, or the body of a form.
    package var encoded: String {
        fields.map { PercentEncoding.encode($0.name) + "=" + PercentEncoding.encode($0.value) }.joined(separator: "&")
    }
}

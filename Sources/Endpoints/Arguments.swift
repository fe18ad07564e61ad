import Accounts
import HTTP
import LatchkeyWire

/// The arguments of an operation that takes none.
package struct NoArguments: Decodable, Sendable {
    private enum CodingKeys: CodingKey {}

    package init(from decoder: any Decoder) throws { _ = try decoder.container(keyedBy: CodingKeys.self) }
}

/// The named values of a request: its query, and its JSON or form body.
package struct Arguments {
    private static let fieldLimit: Int = 100
    private static let jsonValueLimit: Int = 2000

    package private(set) var query: JSON = [:]
    /// Always an object.
    package private(set) var body: JSON = [:]

    init(of request: Request, reading input: Endpoint.Input, query parsed: JSON?) throws(APIError) {
        guard case .arguments(let plus) = input else { return }
        if let parsed { query = parsed } else { query = try Self.query(of: request, plus: plus) }
        try readBody(of: request)
    }

    static func query(of request: Request, plus: PercentEncoding.Plus) throws(APIError) -> JSON {
        try fields(request.query, plus: plus, in: "query")
    }

    /// `Content-Type` is only a hint, since clients leave it out or get it wrong.
    private mutating func readBody(of request: Request) throws(APIError) {
        guard let bytes = request.body else { throw .bodyTooLarge }
        guard let first = bytes.first(where: { $0 > UInt8(ascii: " ") || $0 < UInt8(ascii: "\t") }) else { return }
        let startsAsJSON = "{[\"".utf8.contains(first) || bytes.starts(with: "\u{feff}".utf8)
        guard startsAsJSON || !bytes.contains(UInt8(ascii: "=")) else {
            return body = try Self.fields(bytes, plus: .space, in: "form")
        }
        do {
            body = try JSON(parsing: bytes, valueLimit: Self.jsonValueLimit)
        } catch {
            throw APIError(400, "malformed_json", "The body is not valid JSON: \(error).")
        }
        guard body.members != nil else { throw APIError(400, "malformed_json", "The body must be a JSON object.") }
    }

    /// Reads an operation's arguments, each from the body or else from the query. One that the type lacks is refused,
    /// because ignoring a slip such as `disable` could leave someone their access.
    package func read<Value: Decodable>(_ type: Value.Type) throws -> Value {
        try refuseInQuery("grant", "ticket", "context")
        return try decode(type, strictly: true)
    }

    /// Ignores other members, for a credential and for the operations that the PassKeysDemo app calls.
    package func readLeniently<Value: Decodable>(_ type: Value.Type) throws -> Value {
        try decode(type, strictly: false)
    }

    /// For secrets, which a query would leave in logs and browser histories.
    package func refuseInQuery(_ names: String...) throws(Refusal) {
        for name in names where query[name] != nil {
            throw .invalidArgument("\(name) belongs in the body, not in the URL.")
        }
    }

    /// For arguments whose absence admits more people. A null is probably a variable that the caller failed to fill.
    package func refuseDoubtful(_ names: String...) throws(Refusal) {
        for name in names {
            let values = ((query.members ?? []) + (body.members ?? [])).filter { $0.name == name }.map(\.value)
            if values.contains(.null) { throw .invalidArgument("\(name) is null. Leave it out to require nothing.") }
            guard Set(values.map { $0.string ?? $0.text }).count <= 1 else {
                throw .invalidArgument("The query and the body disagree about \(name).")
            }
        }
    }

    private func decode<Value: Decodable>(_ type: Value.Type, strictly: Bool) throws -> Value {
        try all.decode(type, strictly: strictly)
    }

    /// The body and the query as one object. Of two members with one name, the first counts.
    package var all: JSON {
        let (body, query) = (body.members ?? [], (query.members ?? []).filter { $0.name != "operation" })
        return .object(body.filter { $0.value != .null } + query + body.filter { $0.value == .null })
    }

    package var finishesCeremony: Bool { body["clientDataJSON"] != nil || body["response"]?["clientDataJSON"] != nil }

    /// The body as a credential. Some clients put its id in the query, and may leave a `+` in it unescaped.
    package var credential: JSON {
        guard body["credentialId"] == nil, let id = query["credentialId"]?.string else { return body }
        var credential = body
        credential["credentialId"] = .string(id.utf8.contains(UInt8(ascii: " ")) ? id.replacing(" ", with: "+") : id)
        return credential
    }

    /// One member, for a dialect. It comes from the body, or else from the query.
    package func text(_ name: String) throws(Refusal) -> String? {
        guard let value = body[name] ?? query[name] else { return nil }
        guard let text = value.string else { throw .invalidArgument("\(name) must be a string.") }
        return text
    }

    package func requiredText(_ name: String) throws(Refusal) -> String {
        guard let text = try text(name) else { throw .invalidArgument("\(name) is missing.") }
        return text
    }

    private static func fields(_ bytes: [UInt8], plus: PercentEncoding.Plus, in part: String) throws(APIError) -> JSON {
        let malformed: (String) -> APIError = { APIError(400, "malformed_\(part)", "The \(part) \($0).") }
        guard bytes.count(where: { $0 == UInt8(ascii: "&") }) < fieldLimit else {
            throw malformed("has more than \(fieldLimit) fields")
        }
        guard let fields = PercentEncoding.fields(bytes, plus: plus) else {
            throw malformed("is not valid UTF-8, or piles up combining marks")
        }
        var object: JSON = [:]
        for (name, value) in fields {
            guard object[name] == nil || object[name] == .string(value) else {
                throw malformed("gives one name two different values")
            }
            object[name] = .string(value)
        }
        return object
    }
}

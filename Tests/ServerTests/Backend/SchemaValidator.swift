import Foundation
import LatchkeyWire

/// Checks a value against the part of JSON Schema that the OpenAPI description uses.
///
/// It is stricter than JSON Schema in one way: a member that the schema does not name is a problem. That is how a test
/// notices an answer that has grown.
struct SchemaValidator {
    let document: JSON

    func problems(in value: JSON, against schema: JSON, at place: String = "the answer") -> [String] {
        if let name = schema["$ref"]?.string?.split(separator: "/").last {
            guard let named = document["components"]?["schemas"]?[String(name)] else { return ["\(name) is undefined"] }
            return problems(in: value, against: named, at: place)
        }
        if let choices = schema["anyOf"]?.array {
            return choices.map { problems(in: value, against: $0, at: place) }.min { $0.count < $1.count } ?? []
        }
        let types = schema["type"]?.array ?? [schema["type"] ?? .null]
        guard types.contains(.string(Self.type(of: value))) else {
            return ["\(place) is \(value.text), not \(types.json.text)"]
        }
        if schema["enum"]?.array?.contains(value) == false { return ["\(place) may not be \(value.text)"] }
        if schema["format"]?.string == "date-time", let text = value.string,
            (try? Date(text, strategy: .iso8601)) == nil
        {
            return ["\(place) is not a time"]
        }

        let items = (value.array ?? []).flatMap {
            problems(in: $0, against: schema["items"] ?? .null, at: place + "[]")
        }
        guard let members = value.members else { return items }
        let missing = (schema["required"]?.array ?? []).compactMap(\.string).filter {
            !members.map(\.name).contains($0)
        }
        return missing.map { "\(place) lacks \($0)" }
            + members.flatMap { member in
                guard let expected = schema["properties"]?[member.name] else {
                    return ["\(place) has \(member.name), which is not described"]
                }
                return problems(in: member.value, against: expected, at: "\(place).\(member.name)")
            }
    }

    private static func type(of value: JSON) -> String {
        switch value {
        case .null: "null"
        case .bool: "boolean"
        case .number: value.integer == nil ? "number" : "integer"
        case .string: "string"
        case .array: "array"
        case .object: "object"
        }
    }
}

import LatchkeyWire

/// A JSON Schema, written compactly: `.object(["id": .text("The credential id."), "name": .text().optional])`.
struct Shape: Sendable {
    static let empty: Shape = .object([:])

    private(set) var schema: JSON
    /// The named schemas that this one refers to, directly or through others.
    private(set) var components: [String: JSON] = [:]
    private var isRequired: Bool = true

    private init(_ schema: JSON, about: String? = nil, using parts: [Shape] = []) {
        self.schema = schema
        self.schema["description"] = about?.json
        for part in parts { components.merge(part.components) { first, _ in first } }
    }

    static func text(_ about: String? = nil, length: ClosedRange<Int>? = nil) -> Shape {
        var schema: JSON = ["type": "string"]
        schema["minLength"] = length?.lowerBound.json
        schema["maxLength"] = length?.upperBound.json
        return Shape(schema, about: about)
    }

    static func integer(_ about: String? = nil, in range: ClosedRange<Int>? = nil) -> Shape {
        var schema: JSON = ["type": "integer"]
        schema["minimum"] = range?.lowerBound.json
        schema["maximum"] = range?.upperBound.json
        return Shape(schema, about: about)
    }

    static func boolean(_ about: String? = nil) -> Shape { Shape(["type": "boolean"], about: about) }

    static func time(_ about: String? = nil) -> Shape {
        Shape(["type": "string", "format": "date-time"], about: about)
    }

    static func choice(_ values: String..., about: String? = nil) -> Shape {
        Shape(["type": "string", "enum": values], about: about)
    }

    static func list(of item: Shape, _ about: String? = nil) -> Shape {
        Shape(["type": "array", "items": item.schema], about: about, using: [item])
    }

    static func object(_ members: KeyValuePairs<String, Shape>) -> Shape {
        Shape(["type": "object", "properties": JSON.object([])]).adding(members)
    }

    static func anyOf(_ shapes: Shape...) -> Shape {
        Shape(["anyOf": shapes.map(\.schema)], using: shapes)
    }

    /// As a member that may be left out.
    var optional: Shape {
        var shape = self
        shape.isRequired = false
        return shape
    }

    var orNull: Shape {
        guard let type = schema["type"], schema["enum"] == nil else { return .anyOf(self, Shape(["type": "null"])) }
        var shape = self
        shape.schema["type"] = .array([type, .string("null")])
        return shape
    }

    /// An object that is not yet named, with more members.
    func adding(_ members: KeyValuePairs<String, Shape>) -> Shape {
        var shape = Shape(schema, using: [self] + members.map(\.value))
        for (name, member) in members { shape.schema["properties"]?[name] = member.schema }
        let required = (schema["required"]?.array ?? []) + members.filter(\.value.isRequired).map(\.key.json)
        shape.schema["required"] = required.isEmpty ? nil : .array(required)
        return shape
    }

    /// A reference to this schema, which generated clients turn into a type of that name.
    func named(_ name: String, _ about: String? = nil) -> Shape {
        var reference = Shape(["$ref": "#/components/schemas/\(name)"], using: [self])
        reference.components[name] = Shape(schema, about: about).schema
        return reference
    }
}

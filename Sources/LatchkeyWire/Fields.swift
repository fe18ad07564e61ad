/// The members of one object of a file, read by type. Each error names the member.
package struct Fields {
    private let object: JSON
    private let path: String

    /// Refuses a member that is not `known`, if that is given. Ignoring `"is_disabled": true` would let someone in.
    package init(_ json: JSON, at path: String, known: [String]?) throws(InvalidValue) {
        guard let names = json.members?.map(\.name) else {
            throw InvalidValue("\(path.isEmpty ? "It" : String(path.dropLast())) is not a JSON object.")
        }
        if let known, let name = names.first(where: { !known.contains($0) })?.clipped(to: 64) {
            let advice = name.nearest(in: known).map { "Write \($0) instead" } ?? "Use one that the manual lists"
            throw InvalidValue("\(path)\(name) is not a member. \(advice), or remove it.")
        }
        (object, self.path) = (json, path)
    }

    package func problem(_ name: String, _ complaint: String) -> InvalidValue {
        InvalidValue("\(path)\(name) \(complaint)")
    }

    package func required<Value>(_ name: String, _ value: Value?) throws(InvalidValue) -> Value {
        guard let value else { throw problem(name, "is missing.") }
        return value
    }

    package func required<Value>(_ name: String, _ expected: String, _ convert: (JSON) -> Value?) throws(InvalidValue)
        -> Value
    {
        try required(name, value(name, expected, convert))
    }

    /// Nil for a member that is absent or null. `convert` gives nil for anything but what is `expected`.
    package func value<Value>(_ name: String, _ expected: String, _ convert: (JSON) -> Value?) throws(InvalidValue)
        -> Value?
    {
        guard let member = object[name] else { return nil }
        guard let value = convert(member) else { throw problem(name, "must be \(expected).") }
        return value
    }
}

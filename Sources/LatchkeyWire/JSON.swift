/// A JSON value. Objects keep their members in order, and numbers keep their spelling.
package enum JSON: Sendable, Equatable {
    case null
    case bool(Bool)
    case number(String)
    case string(String)
    case array([JSON])
    case object([Member])

    package struct Member: Sendable, Equatable {
        package let name: String
        package var value: JSON

        package init(_ name: String, _ value: JSON) {
            self.name = name
            self.value = value
        }
    }

    /// The member of an object. A member that is `null` reads as absent; assigning `nil` removes one.
    package subscript(name: String) -> JSON? {
        get {
            guard case .object(let members) = self, let index = members.firstIndex(where: { $0.name == name })
            else { return nil }
            if case .null = members[index].value { return nil }
            return members[index].value
        }
        set {
            guard case .object(var members) = self else { return }
            if let newValue, let index = members.firstIndex(where: { $0.name == name }) {
                members[index].value = newValue
            } else if let newValue {
                members.append(Member(name, newValue))
            } else {
                members.removeAll { $0.name == name }
            }
            self = .object(members)
        }
    }

    /// The members of both objects.
    package static func + (first: JSON, second: JSON) -> JSON {
        .object((first.members ?? []) + (second.members ?? []))
    }

    package var string: String? { if case .string(let text) = self { text } else { nil } }
    package var bool: Bool? { if case .bool(let flag) = self { flag } else { nil } }
    package var integer: Int? { if case .number(let digits) = self { Int(digits) } else { nil } }
    package var array: [JSON]? { if case .array(let items) = self { items } else { nil } }
    package var members: [Member]? { if case .object(let members) = self { members } else { nil } }
}

/// A value that can stand in a JSON literal: `["name": name, "ids": ids]`.
package protocol JSONConvertible {
    var json: JSON { get }
}

extension JSON: JSONConvertible, ExpressibleByDictionaryLiteral {
    package var json: JSON { self }

    package init(dictionaryLiteral members: (String, any JSONConvertible)...) {
        self = .object(members.map { Member($0, $1.json) })
    }
}

extension String: JSONConvertible {
    package var json: JSON { .string(self) }
}

extension Int: JSONConvertible {
    package var json: JSON { .number(String(self)) }
}

extension Bool: JSONConvertible {
    package var json: JSON { .bool(self) }
}

extension Array: JSONConvertible where Element: JSONConvertible {
    // A key path would be built afresh on every call here, since the element type is generic.
    package var json: JSON { .array(map { $0.json }) }
}

extension Optional: JSONConvertible where Wrapped: JSONConvertible {
    package var json: JSON { self?.json ?? .null }
}

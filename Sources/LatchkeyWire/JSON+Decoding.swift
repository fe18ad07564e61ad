#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

extension JSON {
    /// Reads a `Decodable` from a value that the strict parser made. The error names the member that does not fit.
    ///
    /// Numbers and Booleans may be given as text, since queries and forms have nothing else. If `strictly`, the
    /// outermost object may have no member that the type lacks.
    package func decode<Value: Decodable>(_ type: Value.Type = Value.self, strictly: Bool = false) throws(InvalidValue)
        -> Value
    {
        do {
            return try TreeDecoder(json: self, name: "The value", isStrict: strictly).decode(type)
        } catch let error as InvalidValue {
            throw error
        } catch {
            throw InvalidValue("The value is not one that is allowed.")
        }
    }
}

/// Reads one value. The generic methods stand in for the standard library's overload for each primitive type.
private struct TreeDecoder: Decoder, SingleValueDecodingContainer {
    let json: JSON
    /// The member that holds the value, for errors.
    let name: String
    var isStrict: Bool = false

    var codingPath: [any CodingKey] { [] }
    var userInfo: [CodingUserInfoKey: Any] { [:] }

    func container<Key: CodingKey>(keyedBy: Key.Type) throws -> KeyedDecodingContainer<Key> {
        guard let members = json.members else { throw mismatch("an object") }
        if isStrict, let unknown = members.first(where: { Key(stringValue: $0.name) == nil }) {
            throw InvalidValue("\(unknown.name.clipped(to: 64)) is not an argument here. Check its spelling.")
        }
        return KeyedDecodingContainer(ObjectDecoder(object: json))
    }

    func unkeyedContainer() throws -> any UnkeyedDecodingContainer {
        guard let items = json.array else { throw mismatch("an array") }
        return ArrayDecoder(items: items, name: "Each item of \(name)")
    }

    func singleValueContainer() -> any SingleValueDecodingContainer { self }

    func decodeNil() -> Bool { json == .null }

    func decode<Value: Decodable>(_ type: Value.Type) throws -> Value {
        if type == String.self { return try leaf(json.string, "a string") }
        if type == Bool.self { return try leaf(json.bool ?? json.string.flatMap(Bool.init), "true or false") }
        if type == Date.self { return try leaf(json.time, "a time") }
        if let number = type as? any (Numeric & LosslessStringConvertible).Type {
            return try leaf(number.init(json.string ?? json.text), "a whole number")
        }
        do {
            return try Value(from: self)
        } catch is DecodingError {
            throw mismatch("one of the allowed values")
        }
    }

    private func leaf<Value>(_ value: Any?, _ expected: String) throws(InvalidValue) -> Value {
        guard let value = value as? Value else { throw mismatch(expected) }
        return value
    }

    private func mismatch(_ expected: String) -> InvalidValue { InvalidValue("\(name) must be \(expected).") }
}

private struct ObjectDecoder<Key: CodingKey>: KeyedDecodingContainerProtocol {
    let object: JSON

    var codingPath: [any CodingKey] { [] }
    var allKeys: [Key] { (object.members ?? []).compactMap { Key(stringValue: $0.name) } }

    func contains(_ key: Key) -> Bool { object[key.stringValue] != nil }
    func decodeNil(forKey key: Key) -> Bool { !contains(key) }

    func decode<Value: Decodable>(_ type: Value.Type, forKey key: Key) throws -> Value {
        try member(key.stringValue).decode(type)
    }

    func nestedContainer<Nested: CodingKey>(keyedBy type: Nested.Type, forKey key: Key) throws
        -> KeyedDecodingContainer<Nested>
    {
        try member(key.stringValue).container(keyedBy: type)
    }

    func nestedUnkeyedContainer(forKey key: Key) throws -> any UnkeyedDecodingContainer {
        try member(key.stringValue).unkeyedContainer()
    }

    func superDecoder() throws -> any Decoder { try member("super") }
    func superDecoder(forKey key: Key) throws -> any Decoder { try member(key.stringValue) }

    private func member(_ name: String) throws(InvalidValue) -> TreeDecoder {
        guard let value = object[name] else { throw InvalidValue("\(name) is missing.") }
        return TreeDecoder(json: value, name: name)
    }
}

private struct ArrayDecoder: UnkeyedDecodingContainer {
    let items: [JSON]
    let name: String
    var currentIndex: Int = 0

    var codingPath: [any CodingKey] { [] }
    var count: Int? { items.count }
    var isAtEnd: Bool { currentIndex == items.count }

    mutating func decodeNil() -> Bool {
        guard !isAtEnd, items[currentIndex] == .null else { return false }
        currentIndex += 1
        return true
    }

    mutating func decode<Value: Decodable>(_ type: Value.Type) throws -> Value { try next().decode(type) }

    mutating func nestedContainer<Key: CodingKey>(keyedBy type: Key.Type) throws -> KeyedDecodingContainer<Key> {
        try next().container(keyedBy: type)
    }

    mutating func nestedUnkeyedContainer() throws -> any UnkeyedDecodingContainer { try next().unkeyedContainer() }
    mutating func superDecoder() throws -> any Decoder { try next() }

    private mutating func next() throws(InvalidValue) -> TreeDecoder {
        guard !isAtEnd else { throw InvalidValue("\(name) is needed, and one is missing.") }
        defer { currentIndex += 1 }
        return TreeDecoder(json: items[currentIndex], name: name)
    }
}

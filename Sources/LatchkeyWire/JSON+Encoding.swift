#if canImport(FoundationEssentials)
    import FoundationEssentials
#else
    import Foundation
#endif

extension JSON {
    /// The members keep their declared order. A nil is written as null, and a date as ISO 8601.
    package init<Value: Encodable>(encoding value: Value) throws {
        if Value.self == String.self, let text = value as? String {
            self = .string(text)
        } else if Value.self == Date.self, let date = value as? Date {
            self = date.json
        } else {
            let encoder = TreeEncoder()
            try value.encode(to: encoder)
            self = encoder.json
        }
    }
}

/// Collects one value. The generic methods stand in for the standard library's overload for each primitive type.
private final class TreeEncoder: Encoder, SingleValueEncodingContainer, UnkeyedEncodingContainer {
    private enum Shape {
        case single(JSON)
        case array, object
    }

    private var shape: Shape = .object
    fileprivate var members: [JSON.Member] = []
    /// Nested containers, by their position in `members`. They may still be filled after later members.
    private var nested: [(index: Int, encoder: TreeEncoder)] = []

    var codingPath: [any CodingKey] { [] }
    var userInfo: [CodingUserInfoKey: Any] { [:] }
    var count: Int { members.count }

    var json: JSON {
        for (index, encoder) in nested { members[index].value = encoder.json }
        return switch shape {
        case .single(let value): value
        case .array: .array(members.map { $0.value })
        case .object: .object(members)
        }
    }

    func nest(_ name: String = "") -> TreeEncoder {
        let encoder = TreeEncoder()
        nested.append((members.count, encoder))
        members.append(JSON.Member(name, .null))
        return encoder
    }

    func container<Key: CodingKey>(keyedBy: Key.Type) -> KeyedEncodingContainer<Key> {
        members.reserveCapacity(8)
        return KeyedEncodingContainer(ObjectEncoder(encoder: self))
    }

    func unkeyedContainer() -> any UnkeyedEncodingContainer {
        shape = .array
        return self
    }

    func singleValueContainer() -> any SingleValueEncodingContainer { self }

    func encodeNil() { add(.null) }

    func encode<Value: Encodable>(_ value: Value) throws {
        guard Value.self != String.self, case .object = shape else { return add(try JSON(encoding: value)) }
        switch value {
        case let flag as Bool: add(.bool(flag))
        case let number as any Numeric: add(.number("\(number)"))
        default: add(try JSON(encoding: value))
        }
    }

    func nestedContainer<Key: CodingKey>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> {
        nest().container(keyedBy: type)
    }

    func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer { nest().unkeyedContainer() }
    func superEncoder() -> any Encoder { nest() }

    private func add(_ value: JSON) {
        if case .array = shape { members.append(JSON.Member("", value)) } else { shape = .single(value) }
    }
}

private struct ObjectEncoder<Key: CodingKey>: KeyedEncodingContainerProtocol {
    let encoder: TreeEncoder

    var codingPath: [any CodingKey] { [] }

    func encodeNil(forKey key: Key) { add(.null, key) }
    func encode(_ value: String, forKey key: Key) { add(.string(value), key) }
    func encode(_ value: Int, forKey key: Key) { add(value.json, key) }
    func encode(_ value: Bool, forKey key: Key) { add(.bool(value), key) }
    func encode<Value: Encodable>(_ value: Value, forKey key: Key) throws { add(try JSON(encoding: value), key) }

    func encodeIfPresent(_ value: String?, forKey key: Key) { add(value.json, key) }
    func encodeIfPresent(_ value: Int?, forKey key: Key) { add(value.json, key) }
    func encodeIfPresent(_ value: Bool?, forKey key: Key) { add(value.json, key) }

    func encodeIfPresent<Value: Encodable>(_ value: Value?, forKey key: Key) throws {
        add(try value.map { try JSON(encoding: $0) } ?? .null, key)
    }

    func nestedContainer<Nested: CodingKey>(keyedBy type: Nested.Type, forKey key: Key) -> KeyedEncodingContainer<
        Nested
    > {
        encoder.nest(key.stringValue).container(keyedBy: type)
    }

    func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer {
        encoder.nest(key.stringValue).unkeyedContainer()
    }

    func superEncoder() -> any Encoder { encoder.nest("super") }
    func superEncoder(forKey key: Key) -> any Encoder { encoder.nest(key.stringValue) }

    private func add(_ value: JSON, _ key: Key) { encoder.members.append(JSON.Member(key.stringValue, value)) }
}

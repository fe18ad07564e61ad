import FoundationEssentials
import LatchkeyWire

/// What travels to or from the server.
package enum Value: Sendable, Equatable {
    case null
    case integer(Int64)
    case text(String)
    case bytes([UInt8])
    /// A `DATETIME` in UTC, to the millisecond.
    case time(Date)
}

/// A type that can be bound to a parameter and read from a column.
package protocol SQLValue {
    var sqlValue: Value { get }
    init?(sqlValue: Value)
}

extension Value: SQLValue {
    package var sqlValue: Value { self }
    package init?(sqlValue: Value) { self = sqlValue }
}

extension String: SQLValue {
    package var sqlValue: Value { .text(self) }

    package init?(sqlValue: Value) {
        switch sqlValue {
        case .text(let text): self = text
        case .bytes(let bytes): self.init(validatingUTF8Bytes: bytes[...])
        default: return nil
        }
    }
}

extension [UInt8]: SQLValue {
    package var sqlValue: Value { .bytes(self) }

    package init?(sqlValue: Value) {
        guard case .bytes(let bytes) = sqlValue else { return nil }
        self = bytes
    }
}

extension SQLValue where Self: FixedWidthInteger {
    package var sqlValue: Value { .integer(Int64(self)) }

    package init?(sqlValue: Value) {
        guard case .integer(let number) = sqlValue else { return nil }
        self.init(exactly: number)
    }
}

extension Int: SQLValue {}
extension UInt32: SQLValue {}

extension Bool: SQLValue {
    package var sqlValue: Value { .integer(self ? 1 : 0) }

    package init?(sqlValue: Value) {
        guard case .integer(let number) = sqlValue else { return nil }
        self = number != 0
    }
}

extension Date: SQLValue {
    package var sqlValue: Value { .time(self) }

    package init?(sqlValue: Value) {
        guard case .time(let date) = sqlValue else { return nil }
        self = date
    }
}

extension Optional: SQLValue where Wrapped: SQLValue {
    package var sqlValue: Value { self?.sqlValue ?? .null }

    package init?(sqlValue: Value) {
        if case .null = sqlValue {
            self = .none
        } else if let value = Wrapped(sqlValue: sqlValue) {
            self = .some(value)
        } else {
            return nil
        }
    }
}

extension SQLValue where Self: RawRepresentable, RawValue: SQLValue {
    package var sqlValue: Value { rawValue.sqlValue }

    package init?(sqlValue: Value) {
        guard let rawValue = RawValue(sqlValue: sqlValue) else { return nil }
        self.init(rawValue: rawValue)
    }
}

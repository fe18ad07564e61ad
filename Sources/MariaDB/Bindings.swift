import CMariaDB
import FoundationEssentials
import Glibc

/// The memory that Connector/C reads a statement's parameters from, or writes a row into.
struct Bindings: ~Copyable {
    /// Room for one column. A longer value is fetched by a second call.
    private static let columnSize: Int = 256
    private static let binaryCharacterSet: UInt32 = 63
    // Made once, because a key path into a C structure is otherwise looked up by name at every use.
    private static let lengthField: WritableKeyPath<MYSQL_BIND, UInt> & Sendable = \.length_value
    private static let nullField: WritableKeyPath<MYSQL_BIND, my_bool> & Sendable = \.is_null_value

    let slots: UnsafeMutablePointer<MYSQL_BIND>
    private let storage: UnsafeMutableRawPointer
    private let count: Int

    /// Gives each slot a buffer of the given size.
    private init(sizes: [Int]) {
        let aligned: (Int) -> Int = { ($0 + 8) & ~7 }
        count = sizes.count
        slots = .allocate(capacity: max(count, 1))
        slots.initialize(repeating: MYSQL_BIND(), count: count)
        storage = .allocate(byteCount: sizes.reduce(8) { $0 + aligned($1) }, alignment: 8)
        var buffer = storage
        for (index, size) in sizes.enumerated() {
            slots[index].buffer = buffer
            slots[index].buffer_length = UInt(size)
            buffer += aligned(size)
        }
    }

    deinit {
        slots.deallocate()
        storage.deallocate()
    }

    init(parameters: [Value]) {
        self.init(sizes: parameters.map(\.boundSize))
        for (index, value) in parameters.enumerated() {
            let buffer = UnsafeMutableRawBufferPointer(start: slots[index].buffer, count: value.boundSize)
            slots[index].buffer_type = value.write(to: buffer)
        }
    }

    init(columns: UnsafeBufferPointer<MYSQL_FIELD>) {
        self.init(sizes: Array(repeating: Self.columnSize, count: columns.count))
        for (index, column) in columns.enumerated() {
            let slot = slots + index
            slot.pointee.length = slot.pointer(to: Self.lengthField)
            slot.pointee.is_null = slot.pointer(to: Self.nullField)
            slot.pointee.buffer_type =
                switch column.type {
                case MYSQL_TYPE_TINY, MYSQL_TYPE_SHORT, MYSQL_TYPE_INT24, MYSQL_TYPE_LONG, MYSQL_TYPE_LONGLONG:
                    MYSQL_TYPE_LONGLONG
                case MYSQL_TYPE_DATETIME, MYSQL_TYPE_TIMESTAMP: MYSQL_TYPE_DATETIME
                case MYSQL_TYPE_NEWDECIMAL, MYSQL_TYPE_DOUBLE: MYSQL_TYPE_STRING
                default: column.charsetnr == Self.binaryCharacterSet ? MYSQL_TYPE_BLOB : MYSQL_TYPE_STRING
                }
        }
    }

    /// The row that was just fetched, or nil if a long column could not be read.
    func values(of statement: UnsafeMutablePointer<MYSQL_STMT>) -> [Value]? {
        var values: [Value] = []
        values.reserveCapacity(count)
        for index in 0..<count {
            var slot = slots[index]
            if slot.is_null_value != 0 {
                values.append(.null)
            } else if slot.length_value <= Self.columnSize {
                values.append(Value(slot))
            } else {
                let whole = UnsafeMutableRawPointer.allocate(byteCount: Int(slot.length_value), alignment: 8)
                defer { whole.deallocate() }
                (slot.buffer, slot.buffer_length) = (whole, slot.length_value)
                guard mysql_stmt_fetch_column(statement, &slot, UInt32(index), 0) == 0 else { return nil }
                values.append(Value(slot))
            }
        }
        return values
    }
}

extension Value {
    fileprivate var boundSize: Int {
        switch self {
        case .null: 0
        case .integer: MemoryLayout<Int64>.size
        case .text(let text): text.utf8.count
        case .bytes(let bytes): bytes.count
        case .time: MemoryLayout<MYSQL_TIME>.size
        }
    }

    fileprivate func write(to buffer: UnsafeMutableRawBufferPointer) -> enum_field_types {
        switch self {
        case .null:
            return MYSQL_TYPE_NULL
        case .integer(let number):
            buffer.storeBytes(of: number, as: Int64.self)
            return MYSQL_TYPE_LONGLONG
        case .text(var text):
            text.withUTF8 { buffer.copyMemory(from: UnsafeRawBufferPointer($0)) }
            return MYSQL_TYPE_STRING
        case .bytes(let bytes):
            bytes.withUnsafeBytes { buffer.copyMemory(from: $0) }
            return MYSQL_TYPE_BLOB
        case .time(let date):
            buffer.storeBytes(of: MYSQL_TIME(date), as: MYSQL_TIME.self)
            return MYSQL_TYPE_DATETIME
        }
    }

    fileprivate init(_ slot: MYSQL_BIND) {
        let bytes = UnsafeRawBufferPointer(start: slot.buffer, count: Int(slot.length_value))
        switch slot.buffer_type {
        case MYSQL_TYPE_LONGLONG: self = .integer(slot.buffer.load(as: Int64.self))
        case MYSQL_TYPE_DATETIME: self = slot.buffer.load(as: MYSQL_TIME.self).date.sqlValue
        case MYSQL_TYPE_BLOB: self = .bytes(Array(bytes))
        default: self = .text(String(decoding: bytes, as: UTF8.self))
        }
    }
}

extension MYSQL_TIME {
    fileprivate init(_ date: Date) {
        let milliseconds = (date.timeIntervalSince1970 * 1000).rounded()
        var seconds = time_t((milliseconds / 1000).rounded(.down))
        var parts = tm()
        gmtime_r(&seconds, &parts)
        self.init(
            year: UInt32(clamping: parts.tm_year + 1900), month: UInt32(parts.tm_mon + 1), day: UInt32(parts.tm_mday),
            hour: UInt32(parts.tm_hour), minute: UInt32(parts.tm_min), second: UInt32(parts.tm_sec),
            second_part: UInt(Int(milliseconds) - seconds * 1000) * 1000, neg: 0, time_type: MYSQL_TIMESTAMP_DATETIME)
    }

    /// Nil for the zero date that old tables may hold.
    fileprivate var date: Date? {
        guard month > 0 else { return nil }
        var parts = tm()
        (parts.tm_year, parts.tm_mon, parts.tm_mday) = (Int32(year) - 1900, Int32(month) - 1, Int32(day))
        (parts.tm_hour, parts.tm_min, parts.tm_sec) = (Int32(hour), Int32(minute), Int32(second))
        return Date(timeIntervalSince1970: Double(timegm(&parts)) + Double(second_part) / 1_000_000)
    }
}

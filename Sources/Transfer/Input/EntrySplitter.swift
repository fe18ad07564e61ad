import LatchkeyWire

/// The text of one account, or of one row of another server's table.
struct RawEntry {
    static let sizeLimit: Int = 1 << 20

    /// The line that it starts on.
    let line: Int
    /// Its position in the array that holds it, from 1.
    var position: Int?
    /// The member whose array holds it.
    var list: String = ""
    /// Nil if it is over the limit.
    var bytes: [UInt8]? = []

    /// For messages.
    var place: String { "line \(line)" + (position.map { ", entry \($0)" } ?? "") }

    mutating func append(_ piece: some Collection<UInt8>) {
        bytes?.append(contentsOf: piece)
        if bytes?.count ?? 0 > Self.sizeLimit { bytes = nil }
    }

    func json() throws(InvalidValue) -> JSON {
        let subject = position == nil ? "line" : "entry"
        guard let bytes else { throw InvalidValue("The \(subject) is longer than \(Self.sizeLimit) bytes.") }
        guard bytes.first != UInt8(ascii: "[") else {
            throw InvalidValue("It is a JSON array where an account should be. Give one array, or one account a line.")
        }
        do {
            return try JSON(parsing: bytes, valueLimit: 20_000)
        } catch {
            throw InvalidValue("It is not JSON: \(error). Each account must be whole in its \(subject).")
        }
    }
}

/// Cuts a stream into entries, holding only one at a time. The strict parser then reads each.
protocol EntrySplitter {
    mutating func take(_ piece: ArraySlice<UInt8>, _ emit: (RawEntry) throws -> Void) throws
    mutating func finish(_ emit: (RawEntry) throws -> Void) throws
}

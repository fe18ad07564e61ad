import Cryptography
import FoundationEssentials
import MariaDB
import WireFormats

/// Names a session, and opens nothing.
package struct SessionID: Sendable, Equatable, CustomStringConvertible {
    fileprivate static let size: Int = 16

    let bytes: [UInt8]

    package var description: String { Hex.encode(bytes) }

    package init?(_ text: String) {
        guard let bytes = Hex.decode(text), bytes.count == Self.size else { return nil }
        self.bytes = bytes
    }

    init(bytes: [UInt8]) { self.bytes = bytes }

    /// Begins with the time, so that new rows are neighbours however large the table is.
    init(at time: Date) { bytes = time.sortableBytes + SecureRandom.bytes(10) }
}

extension SessionID: SQLValue {
    package var sqlValue: Value { .bytes(bytes) }

    package init?(sqlValue: Value) {
        guard let bytes = [UInt8](sqlValue: sqlValue) else { return nil }
        self.bytes = bytes
    }
}

/// A cookie's value or a bearer token: the session's id, then 32 random bytes. Only its hash is stored.
package struct SessionSecret: Sendable {
    private static let randomSize: Int = 32

    private let bytes: [UInt8]

    init(for id: SessionID) { bytes = id.bytes + SecureRandom.bytes(Self.randomSize) }

    package init?(_ text: String) {
        guard let bytes = Base64.decode(text), bytes.count == SessionID.size + Self.randomSize else { return nil }
        self.bytes = bytes
    }

    package var text: String { Base64.url(bytes) }
    package var sessionID: SessionID { SessionID(bytes: Array(bytes.prefix(SessionID.size))) }

    var hash: [UInt8] { SHA256.hash(bytes) }

    func matches(_ storedHash: [UInt8]?) -> Bool {
        storedHash.map { ConstantTime.equal($0, hash) } ?? false
    }
}

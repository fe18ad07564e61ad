import FoundationEssentials
import LatchkeyCrypto
import LatchkeyWire
import MariaDB

/// A session's public identifier. It is not a secret, and cannot authenticate a request.
package struct SessionID: Sendable, Hashable, CustomStringConvertible {
    fileprivate static let size: Int = 16

    let bytes: [UInt8]

    package var description: String { Hex.encode(bytes) }

    package init?(_ text: String) {
        guard let bytes = Hex.decode(text), bytes.count == Self.size else { return nil }
        self.bytes = bytes
    }

    init(bytes: [UInt8]) { self.bytes = bytes }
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

    /// The secrets of a new session. Its id begins with the time, so that new rows are neighbours however large the
    /// table is. Randomness is drawn once, since a draw costs far more than its bytes.
    static func forNewSession(at time: Date) -> (token: SessionSecret, cookie: SessionSecret) {
        let prefix = time.sortableBytes
        let random = SecureRandom.bytes(2 * randomSize + SessionID.size - prefix.count)
        let secret = { (index: Int) in
            var bytes = prefix
            bytes.reserveCapacity(SessionID.size + randomSize)
            bytes += random[(2 * randomSize)...]
            bytes += random[(index * randomSize)...].prefix(randomSize)
            return SessionSecret(bytes: bytes)
        }
        return (secret(0), secret(1))
    }

    private init(bytes: [UInt8]) { self.bytes = bytes }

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

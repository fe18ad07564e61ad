import LatchkeyCrypto
import LatchkeyWire

/// A backup is what `mariadb-dump` prints, between comments of ours: a heading, the settings, and last a checksum.
enum BackupFormat {
    static let heading: String = "-- Latchkey backup, format 1"
    static let settingPrefix: String = "-- Setting: "
    static let checksumPrefix: String = "-- Latchkey checksum: "

    /// A chain of SHA-256 hashes over the lines of a file. It finds damage, not forgery.
    struct Checksum {
        private var hash: [UInt8] = []

        mutating func add(_ line: [UInt8]) { hash = SHA256.hash(hash + line) }

        /// The last line of a backup that holds the lines so far.
        var line: [UInt8] { Array((checksumPrefix + Hex.encode(hash) + "\n").utf8) }
    }
}

import LatchkeyCrypto
import MariaDB

/// A username that a staff account once had. Both are hashes, so the row names nobody after the events have expired.
package struct ReservedName: Sendable {
    package let nameHash: [UInt8]
    package let ownerHash: [UInt8]

    package init(nameHash: [UInt8], ownerHash: [UInt8]) {
        self.nameHash = nameHash
        self.ownerHash = ownerHash
    }

    package init(_ username: String, for owner: UserID) {
        self.init(nameHash: Self.hash(of: username), ownerHash: owner.retiredHash)
    }

    package static func hash(of username: String) -> [UInt8] { SHA256.hash(Array(Username.key(of: username).utf8)) }
}

/// The `reservedname` table.
package struct ReservedNameStore {
    let database: Database

    /// A name that is already reserved keeps its owner.
    package func add(_ names: [ReservedName]) throws {
        let rows: [SQL] = names.map { "(\($0.nameHash), \($0.ownerHash))" }
        try database.execute("INSERT IGNORE INTO reservedname (name_hash, owner_hash) VALUES \(list: rows)")
    }

    func ownerHash(of username: String) throws -> [UInt8]? {
        try database.value("SELECT owner_hash FROM reservedname WHERE name_hash = \(ReservedName.hash(of: username))")
    }
}

import LatchkeyCrypto
import MariaDB

/// A username that an account once had. Both are hashes, so the row names nobody after the events have expired.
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
    private static let anyApp: SQL = "SELECT 1 FROM app WHERE rp_id IS NULL LIMIT 1"

    let database: Database

    /// A name that is already reserved keeps its owner.
    package func add(_ names: [ReservedName]) throws {
        let rows: [SQL] = names.map { "(\($0.nameHash), \($0.ownerHash))" }
        try database.execute("INSERT IGNORE INTO reservedname (name_hash, owner_hash) VALUES \(list: rows)")
    }

    /// For the account that has just given the name up, whoever had it before.
    func replace(_ name: ReservedName) throws {
        try database.execute(
            "REPLACE INTO reservedname (name_hash, owner_hash) VALUES (\(name.nameHash), \(name.ownerHash))")
    }

    /// False if it was not reserved.
    package func delete(_ username: String) throws -> Bool {
        try database.execute("DELETE FROM reservedname WHERE name_hash = \(ReservedName.hash(of: username))")
            .matchedRows == 1
    }

    /// Reservations count for staff accounts, and while an app other than a site is registered.
    package func areInForce(isStaff: Bool) throws -> Bool { try isStaff || database.exists(Self.anyApp) }

    /// Whether a reservation that is in force keeps any of the names from a new account.
    func holds(anyOf names: [String], isStaff: Bool) throws -> Bool {
        try !names.isEmpty
            && database.exists(
                """
                SELECT 1 FROM reservedname
                WHERE name_hash IN (\(set: names.map(ReservedName.hash))) AND (\(isStaff) OR EXISTS (\(Self.anyApp)))
                """)
    }

    func ownerHash(of username: String) throws -> [UInt8]? {
        try database.value("SELECT owner_hash FROM reservedname WHERE name_hash = \(ReservedName.hash(of: username))")
    }
}

import Accounts
import FoundationEssentials
import MariaDB
import OAuth

/// A row of `signingkey`.
struct StoredKey: Sendable {
    let serial: Int
    let publicKey: JSONWebKey
    let encrypted: [UInt8]
    let createdAt: Date
    /// Nil for the spare, which is published and waits for the next rotation.
    let signsFrom: Date?
}

extension StoredKey {
    /// The table is small, so every request asks for the whole of it.
    enum Choice: Int, SQLValue { case all }

    /// Oldest first.
    static let lookup: SharedLookup<Choice> = SharedLookup { _ in query }

    fileprivate static let query: SQL = """
        SELECT \(Choice.all), serial, modulus, exponent, encrypted_key, created_at, signs_from
        FROM signingkey ORDER BY serial
        """

    init(_ row: consuming Row) throws {
        _ = try row.next(Choice.self)
        self.init(
            serial: try row.next(), publicKey: JSONWebKey(modulus: try row.next(), exponent: try row.next()),
            encrypted: try row.next(), createdAt: try row.next(), signsFrom: try row.next())
    }
}

/// The `signingkey` table.
struct SigningKeyStore {
    let database: Database

    /// Oldest first.
    func all() throws -> [StoredKey] { try database.rows(StoredKey.query).map { try StoredKey($0) } }

    func insert(_ keys: [StoredKey]) throws {
        let rows: [SQL] = keys.map { key in
            """
            (\(key.serial), \(key.publicKey.modulus), \(key.publicKey.exponent), \(key.encrypted), \(key.createdAt), \
            \(key.signsFrom))
            """
        }
        try database.execute(
            """
            INSERT INTO signingkey (serial, modulus, exponent, encrypted_key, created_at, signs_from)
            VALUES \(list: rows)
            """)
    }

    func schedule(_ serial: Int, from time: Date) throws {
        try database.execute("UPDATE signingkey SET signs_from = \(time) WHERE serial = \(serial)")
    }

    func deleteAll(before serial: Int) throws {
        try database.execute("DELETE FROM signingkey WHERE serial < \(serial)")
    }
}

extension Database {
    var signingKeys: SigningKeyStore { SigningKeyStore(database: self) }
}

extension [StoredKey] {
    /// The key that signs at a time. On a host whose clock is behind, none may be due yet, and the oldest signs.
    func signing(at time: Date) -> StoredKey? {
        last { $0.signsFrom.map { $0 <= time } == true } ?? first
    }

    /// The key that signed at `time`, and every later one.
    func since(_ time: Date) -> [StoredKey] {
        let oldest = signing(at: time)?.serial ?? 0
        return filter { $0.serial >= oldest }
    }
}

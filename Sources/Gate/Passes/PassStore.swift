import Accounts
import FoundationEssentials
import LatchkeyCrypto
import MariaDB

/// A row of `gatepass` with its app, before its secret has been checked.
struct StoredPass {
    let id: [UInt8]
    private let secretHash: [UInt8]
    let appID: String
    let scope: GateScope
    let origin: String
    /// The app's, with commas between them.
    let groups: String

    /// The pass, its app, and then its session.
    static let lookup: SharedLookup<[UInt8]> = SharedLookup { ids in
        """
        SELECT p.id, p.secret_hash, a.id, a.gate_host, a.registration, a.gate_origin, a.group_names,
            \(SessionRows.columns)
        FROM gatepass p STRAIGHT_JOIN app a ON a.id = p.app_id AND a.gate_host IS NOT NULL
            STRAIGHT_JOIN usersession s ON s.id = p.session_id AND \(DeviceSession.opensApp) \(SessionRows.joins)
        WHERE p.id IN (\(set: ids))
        """
    }

    init(_ row: inout Row) throws {
        id = try row.next()
        secretHash = try row.next()
        appID = try row.next()
        scope = GateScope(host: try row.next(), registration: try row.next())
        origin = try row.next()
        groups = try row.next()
    }

    /// An HTTPS host takes only the cookie's HTTPS name, because a neighbour could have planted the other.
    func isOpened(by shown: ShownPass) -> Bool {
        let hasRightName = shown.isSecure == origin.hasPrefix("https:")
        return hasRightName && ConstantTime.equal(secretHash, shown.pass.hash(in: scope))
    }
}

/// The `gatepass` table.
struct PassStore {
    let database: Database

    func id(of session: SessionID, for app: GatedApp) throws -> [UInt8]? {
        try database.value("SELECT id FROM gatepass WHERE session_id = \(session) AND app_id = \(app.id)")
    }

    func save(_ pass: GatePass, of session: SessionID, for app: GatedApp, at now: Date) throws {
        try database.execute(
            """
            INSERT INTO gatepass (id, session_id, app_id, secret_hash, created_at)
            VALUES (\(pass.id), \(session), \(app.id), \(pass.hash(in: app.scope)), \(now))
            ON DUPLICATE KEY UPDATE id = VALUES(id), secret_hash = VALUES(secret_hash)
            """)
    }

    /// False if it has gone already.
    func delete(_ id: [UInt8]) throws -> Bool {
        try database.execute("DELETE FROM gatepass WHERE id = \(id)").matchedRows == 1
    }
}

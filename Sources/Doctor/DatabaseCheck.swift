import Accounts
import Addresses
import FoundationEssentials
import LatchkeyWire
import MariaDB
import Schema
import Settings

/// One database host: whether it answers, its schema, its clock, and what it needs to keep a pool's promises.
struct DatabaseCheck {
    private static let harmlessSkew: TimeInterval = 5
    private static let harmfulSkew: TimeInterval = 60

    let address: DatabaseAddress
    let settings: Settings

    func findings() -> [Finding] {
        let database = Database(Cluster(address), timeouts: .request)
        do {
            let version = try database.value("SELECT VERSION()", as: String.self) ?? ""
            let tuning = ServerTuningCheck(database: database, address: address, settings: settings)
            return [.ok("The database \(address) answers (\(version))."), try schema(of: database)]
                + [try clock(of: database)] + (try tuning.findings()) + encryption
        } catch {
            return [.problem("The database \(address) cannot be used. \(error)", fix: fix(for: error))]
        }
    }

    private func fix(for error: any Error) -> String {
        switch (error as? DatabaseError)?.kind {
        case .obstructed(let obstacle):
            obstacle.fix
        case .conflict:
            "A backup or an open transaction holds a lock. Find it with SHOW PROCESSLIST, or wait for it to end."
        case .unreachable:
            "Start MariaDB, or correct the host, port, socket or certificate authority in \(Key.database.name)."
        default:
            "Check the user, password and database in \(Key.database.name), and that the account has SELECT, "
                + "INSERT, UPDATE and DELETE there."
        }
    }

    private func schema(of database: Database) throws -> Finding {
        let (found, wanted) = (try Schema(database).version(), Schema.currentVersion)
        guard found == wanted else {
            return .problem(
                "The schema is at version \(found), and this Latchkey needs \(wanted).",
                fix: found < wanted ? "Run latchkey migrate." : "Upgrade Latchkey on this machine.")
        }
        do {
            try tryWriting(to: database)
        } catch let error as DatabaseError where error.obstacle != nil || error.kind == .conflict {
            let problem = error.obstacle?.problem ?? "The tables are locked."
            return .problem("\(problem) Nobody can sign in. \(error)", fix: fix(for: error))
        }
        return .ok("The schema is at version \(found), which is current.")
    }

    /// Fails as a sign-in would, and leaves nothing behind.
    private func tryWriting(to database: Database) throws {
        struct Undo: Error {}
        try database.checkForObstacles()
        // These touch no row, and fail if the account lacks the right.
        try database.execute("INSERT INTO schemaversion SELECT * FROM schemaversion WHERE FALSE")
        try database.execute("UPDATE schemaversion SET name = name WHERE FALSE")
        try database.execute("DELETE FROM schemaversion WHERE FALSE")
        do {
            // Enough rows to need new pages, which a full disk cannot give. They are rolled back.
            try database.transaction {
                let rows = (1...1000).map { "('user', UNHEX(SHA2(CONCAT(UUID(), \($0)), 256)))" as SQL }
                try database.execute("INSERT INTO retired (kind, id_hash) VALUES \(list: rows)")
                throw Undo()
            }
        } catch is Undo {}
    }

    private func clock(of database: Database) throws -> Finding {
        let theirs = try database.value("SELECT UNIX_TIMESTAMP()", as: Int.self) ?? 0
        let skew = abs(TimeInterval(theirs) - Date().timeIntervalSince1970).rounded()
        guard skew > Self.harmlessSkew else { return .ok("The clocks of this machine and the database agree.") }
        let message = "Clock skew: this machine and the database are \(Int(skew)) seconds apart."
        let fix = "Turn on time synchronisation on both: timedatectl set-ntp true"
        return skew > Self.harmfulSkew ? .problem(message, fix: fix) : .warning(message, fix: fix)
    }

    private var encryption: [Finding] {
        guard address.tls == .off, address.socket == nil, !address.hosts[0].isLoopback else { return [] }
        return [
            .warning(
                "Traffic to \(address.hosts[0]) is not encrypted.",
                fix: "Give MariaDB a certificate, and remove tls=off from \(Key.database.name).")
        ]
    }
}

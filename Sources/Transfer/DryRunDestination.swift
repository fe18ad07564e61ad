import Accounts
import LatchkeyWire
import MariaDB

/// The destination of a dry run. It notes what would have been stored in a temporary table, so that a file's own
/// conflicts are found in flat memory, with no lock on a real row.
struct DryRunDestination: ImportDestination {
    private let real: DatabaseDestination

    init(over real: DatabaseDestination) throws {
        self.real = real
        try real.database.execute(
            script: """
                CREATE OR REPLACE TEMPORARY TABLE dryrun (
                    digest binary(32) NOT NULL PRIMARY KEY COMMENT 'Of a unique key, or the hash of a retired id',
                    owner varchar(36) NULL COMMENT 'Null for a retired id',
                    identity mediumblob NULL COMMENT 'On the row of an account, which its retired hash finds'
                ) ENGINE = InnoDB DEFAULT CHARSET = utf8mb4
                """)
    }

    func existingAccounts(facing candidates: [Candidate]) throws -> ExistingAccounts {
        var existing = try real.existingAccounts(facing: candidates)
        let sought = Dictionary(candidates.flatMap { $0.uniqueKeys + $0.lookalikes }.map { ($0.digest, $0) }) { $1 }
        for note in try notes(Array(sought.keys)) {
            if let key = sought[note.digest] { existing.owners[key] = note.owner }
        }
        for note in try notes(candidates.map { (existing.owners[$0.id] ?? $0.record.account.id).retiredHash }) {
            if let owner = note.owner, let identity = note.identity {
                existing.identities[owner.key] = try JSON(parsing: identity)
            } else {
                existing.retired.insert(note.digest)
            }
        }
        return existing
    }

    func accounts(hashedAs hashes: [[UInt8]]) throws -> [UserID] {
        try real.accounts(hashedAs: hashes) + notes(hashes).compactMap(\.owner)
    }

    func store(_ candidates: [Candidate]) throws {
        try note(
            candidates.flatMap { candidate -> [SQL] in
                let id = candidate.record.account.id
                return candidate.uniqueKeys.map { row($0.digest, owner: id) }
                    + [row(id.retiredHash, owner: id, identity: candidate.record.identity.bytes)]
            })
    }

    /// A correction takes no id, name or passkey, so there is nothing to note.
    func store(_ correction: HandleCorrection) {}

    func store(_ retired: RetiredIDs) throws {
        try note(retired.users.map { row($0, owner: nil) })
    }

    private func row(_ digest: [UInt8], owner: UserID?, identity: [UInt8]? = nil) -> SQL {
        "(\(digest), \(owner), \(identity))"
    }

    private func note(_ rows: [SQL]) throws {
        for chunk in rows.chunks { try real.database.execute("INSERT IGNORE INTO dryrun VALUES \(list: chunk)") }
    }

    private func notes(_ digests: [[UInt8]]) throws -> [(digest: [UInt8], owner: UserID?, identity: [UInt8]?)] {
        try real.database.rows("SELECT digest, owner, identity FROM dryrun WHERE digest IN", among: digests) {
            (try $0.next(), try $0.next(), try $0.next())
        }
    }
}

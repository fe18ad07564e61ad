import MariaDB
import WireFormats

/// What the accounts so far hold, as far as it bears on one batch of candidates.
struct Holdings {
    var owners: [Possession: UserID] = [:]
    /// By the id's key, for the accounts that a candidate claims to be.
    var identities: [String: JSON] = [:]
    var retired: Set<[UInt8]> = []
    private var admitted: [String: AccountRecord] = [:]

    /// Judges a candidate, and if it is new, lets it take what it came with.
    mutating func admit(_ candidate: Candidate) -> ImportVerdict {
        let id = candidate.record.account.id
        if let owner = owners[candidate.id] {
            let (theirs, ours) = (identities[id.key] ?? admitted[id.key]?.identity, candidate.record.identity)
            let differing = (ours.members ?? []).map(\.name).filter { ours[$0] != theirs?[$0] }
            guard !differing.isEmpty else { return .identical }
            return .refused(
                "The account \(owner) already exists and differs in \(differing.joined(separator: ", ")). "
                    + "An import never overwrites one.")
        }
        guard !retired.contains(id.retiredHash) else {
            return .refused("The id \(id) is retired: it was that of a deleted account, and is never used again.")
        }
        if let clash = candidate.clash(with: owners) { return .refused(clash) }
        for possession in candidate.possessions { owners[possession] = id }
        admitted[id.key] = candidate.record
        return .imported
    }
}

extension Accounts {
    func holdings(facing candidates: [Candidate]) throws -> Holdings {
        var holdings = Holdings()
        holdings.owners = try database.owners(of: candidates.flatMap { $0.possessions + $0.lookalikes })
        for ids in candidates.compactMap({ holdings.owners[$0.id] }).chunks {
            for record in try records(where: "u.id IN (\(list: ids))") {
                holdings.identities[record.account.id.key] = record.identity
            }
        }
        // After the accounts, so that one that is deleted meanwhile is seen in one place or the other.
        holdings.retired = try retiredUsers(among: candidates.map(\.record.account.id.retiredHash))
        return holdings
    }

    func retiredUsers(among hashes: [[UInt8]]) throws -> Set<[UInt8]> {
        let query: SQL = "SELECT id_hash FROM retired WHERE kind = 'user' AND id_hash IN"
        return Set(try database.rows(query, among: hashes) { try $0.next([UInt8].self) })
    }
}

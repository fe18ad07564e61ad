import Accounts
import LatchkeyWire

/// The accounts that one batch of candidates could collide with.
struct ExistingAccounts {
    var owners: [UniqueKey: UserID] = [:]
    /// By the id's key: the stored accounts that a candidate claims to be, and the candidates admitted so far.
    var records: [String: AccountRecord] = [:]
    /// The same for the accounts that a dry run has only noted.
    var identities: [String: JSON] = [:]
    var retired: Set<[UInt8]> = []
    /// The hashes of deleted passkeys, among those of the candidates that have no id of their own.
    var retiredPasskeys: Set<[UInt8]> = []
    /// From a name's hash to the hash of the only account that may have it.
    var reservedNames: [[UInt8]: [UInt8]] = [:]

    /// Judges a candidate. If it is new, its unique keys count as taken from then on.
    mutating func admit(_ candidate: Candidate, correctingHandles: Bool) -> ImportVerdict {
        let id = candidate.record.account.id
        if let owner = owners[candidate.id] {
            return compare(candidate, with: owner, correctingHandles: correctingHandles)
        }
        guard !retired.contains(id.retiredHash) else {
            return .refused("The id \(id) is retired: it was that of a deleted account, and is never used again.")
        }
        // Such an account gets a new id at each import, so only its passkeys show that it was deleted.
        guard retiredPasskeys.isDisjoint(with: candidate.record.passkeyHashesIfIDIsRandom) else {
            return .refused("It holds a passkey that was deleted here. An import never brings such an account back.")
        }
        if let name = candidate.record.account.username, candidate.record.account.site == nil,
            let owner = reservedNames[ReservedName.hash(of: name)],
            owner != id.retiredHash
        {
            return .refused("The username \"\(name)\" was another account's. To free it, run users release-name.")
        }
        if let clash = candidate.clash(with: owners) { return .refused(clash) }
        for uniqueKey in candidate.uniqueKeys { owners[uniqueKey] = id }
        records[id.key] = candidate.record
        return .imported
    }

    private mutating func compare(_ candidate: Candidate, with owner: UserID, correctingHandles: Bool) -> ImportVerdict
    {
        let (theirs, ours) = (records[owner.key]?.identity ?? identities[owner.key], candidate.record.identity)
        let differing = (ours.members ?? []).map(\.name).filter { ours[$0] != theirs?[$0] }
        if correctingHandles, let stored = records[owner.key],
            let correction = HandleCorrection(of: stored, by: candidate.record)
        {
            let handles = candidate.uniqueKeys.filter { $0.kind == .handle }
            if let other = (handles + candidate.lookalikes).compactMap({ owners[$0] }).first(where: { $0 != owner }) {
                return .refused("A user handle is not corrected, because it names the account \(other).")
            }
            for handle in handles { owners[handle] = owner }
            return .corrected(correction, leaving: differing.filter { $0 != "userHandle" })
        }
        guard !differing.isEmpty else { return .identical }
        let hint = differing.contains("userHandle") && !correctingHandles ? " --update corrects user handles." : ""
        return .refused(
            "The account \(owner) already exists and differs in \(differing.joined(separator: ", ")). "
                + "An import never overwrites one.\(hint)")
    }
}

import MariaDB

/// The `userauthchallenge` table.
///
/// A challenge for a known account is stored as `issued` when it begins, and is spent by deleting that row. A challenge
/// for anyone is not stored when it begins, and is spent by inserting a `spent` row.
struct SignInChallengeStore {
    /// The account that an unspent challenge was issued to is the second column.
    static let issued: SharedLookup<Ceremony.Key> = SharedLookup(firstColumn: { .text($0.id) }) { keys in
        """
        SELECT id, user_id FROM userauthchallenge FORCE INDEX (PRIMARY)
        WHERE state = 'issued' AND \(anyOf: keys.map { $0.condition })
        """
    }

    let database: Database

    func issue(_ ceremony: Ceremony, to id: UserID) throws {
        try database.execute(
            """
            INSERT INTO userauthchallenge (user_id, challenge, id, expires_at, state)
            SELECT id, \(ceremony.challenge), \(ceremony.id), \(ceremony.expiresAt), 'issued' FROM user WHERE id = \(id)
            """)
    }

    func isSpent(_ ceremony: Ceremony) throws -> Bool {
        guard ceremony.isForAnyone else { return try database.rows(Self.issued.query([ceremony.key])).isEmpty }
        return try database.exists(
            """
            SELECT 1 FROM DUAL WHERE \(ServerKeyStore.hasSpent(ceremony))
                OR EXISTS (SELECT 1 FROM userauthchallenge WHERE state = 'spent' AND \(ceremony.key.condition))
            """)
    }

    /// If a challenge is already spent, this fails with `challengeUsed` or with a duplicate key.
    static func spending(_ answered: [(ceremony: Ceremony, owner: UserID)]) -> [Write] {
        deleting(answered.filter { !$0.ceremony.isForAnyone }) + marking(answered.filter { $0.ceremony.isForAnyone })
    }

    private static func deleting(_ answered: [(ceremony: Ceremony, owner: UserID)]) -> [Write] {
        guard !answered.isEmpty else { return [] }
        let rows = answered.map { ceremony, owner -> SQL in
            // A site's was issued to one of the accounts that share a name, and any of them may have answered.
            ceremony.site != nil ? ceremony.key.condition : "\(ceremony.key.condition) AND user_id = \(owner)"
        }
        let deletion: SQL = "DELETE FROM userauthchallenge WHERE state = 'issued' AND \(anyOf: rows)"
        return [Write(deletion, matching: rows.count, else: Refusal.challengeUsed)]
    }

    /// A restore spends every challenge up to some expiry, so only the one that expires first is checked against that.
    private static func marking(_ answered: [(ceremony: Ceremony, owner: UserID)]) -> [Write] {
        let sorted = answered.sorted { $0.ceremony.expiresAt < $1.ceremony.expiresAt }
        guard let first = sorted.first?.ceremony else { return [] }
        let rows: [SQL] = sorted.map { "\($1), \($0.challenge), \($0.id), \($0.expiresAt), 'spent'" }
        let insert: SQL = "INSERT INTO userauthchallenge (user_id, challenge, id, expires_at, state)"
        let checked = Write(
            "\(insert) SELECT \(rows[0]) FROM DUAL WHERE NOT \(ServerKeyStore.hasSpent(first))", matching: 1,
            else: Refusal.challengeUsed)
        let others: [SQL] = rows.dropFirst().map { "(\($0))" }
        return others.isEmpty ? [checked] : [checked, Write("\(insert) VALUES \(list: others)")]
    }

    func hasMore(than count: Int, of id: UserID) throws -> Bool {
        try database.exists("SELECT 1 FROM userauthchallenge WHERE user_id = \(id) LIMIT 1 OFFSET \(count)")
    }

    /// Removes the account's id from some of its rows. The challenges stay spent. Returns how many.
    func detach(_ count: Int, from id: UserID) throws -> Int {
        try database.execute("UPDATE userauthchallenge SET user_id = NULL WHERE user_id = \(id) LIMIT \(count)")
            .matchedRows
    }
}

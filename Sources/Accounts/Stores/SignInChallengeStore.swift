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
        var markers: [SQL] = []
        var named: [SQL] = []
        for (ceremony, owner) in answered {
            if ceremony.isForAnyone {
                markers.append(
                    """
                    SELECT \(owner), \(ceremony.challenge), \(ceremony.id), \(ceremony.expiresAt), 'spent'
                    FROM DUAL WHERE NOT \(ServerKeyStore.hasSpent(ceremony))
                    """)
            } else if ceremony.site != nil {
                // It was issued to one of the accounts that share a name, and any of them may have answered.
                named.append(ceremony.key.condition)
            } else {
                named.append("\(ceremony.key.condition) AND user_id = \(owner)")
            }
        }
        var writes: [Write] = []
        if !named.isEmpty {
            let deletion: SQL = "DELETE FROM userauthchallenge WHERE state = 'issued' AND \(anyOf: named)"
            writes.append(Write(deletion, matching: named.count, else: Refusal.challengeUsed))
        }
        guard let first = markers.first else { return writes }
        let rows: SQL = markers.dropFirst().reduce(first) { "\($0) UNION ALL \($1)" }
        let insertion: SQL = "INSERT INTO userauthchallenge (user_id, challenge, id, expires_at, state) \(rows)"
        return writes + [Write(insertion, matching: markers.count, else: Refusal.challengeUsed)]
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

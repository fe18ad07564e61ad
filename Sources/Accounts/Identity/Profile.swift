import MariaDB
import PasskeyVerifier

extension Accounts {
    /// An absent value stays as it is.
    package func updateProfile(
        displayName: String?, credo: String?, in session: Session, by client: Client
    ) throws -> Account {
        let displayName = try displayName?.limited(to: Limits.profileTextLength, as: "displayName")
        let credo = try credo?.limited(to: Limits.profileTextLength, as: "credo")
        return try change(.updateProfile, in: session, by: client) { _ in
            try database.execute(
                """
                UPDATE user SET display_name = IFNULL(\(displayName), display_name), credo = IFNULL(\(credo), credo)
                WHERE id = \(session.account.id)
                """)
            return try account(session.account.id) ?? session.account
        }
    }

    package func deleteAccount(of session: Session, by client: Client) throws {
        try attempt(.deleteAccount, by: client) { event in
            event.attribute(to: session)
            // Apps have no way to confirm, and their token is no ambient credential as a browser's cookie is.
            if session.isFromBrowser { try requireFresh(session) }
            try shortenHistory(of: session)
            try database.transaction {
                try lockAccount(of: session)
                try erase(session.account.id)
                try record([Event(.deleteAccount, at: now, by: nil)])
            }
        }
    }

    /// Removes an account that the transaction has locked. Its events stay, with nothing that tells whose they were.
    func erase(_ id: UserID) throws {
        if let username = try account(id)?.username { try forget(username: username) }
        try retire(try passkeys(of: id).map(\.credentialID))
        try database.execute("INSERT IGNORE INTO retired (kind, id_hash) VALUES ('user', \(id.retiredHash))")
        try database.execute("DELETE FROM event WHERE user_id = \(id) AND anonymous")
        try database.execute("UPDATE event SET \(Self.anonymousEvent) WHERE user_id = \(id)")
        try database.execute("DELETE FROM user WHERE id = \(id)")
    }

    private static let anonymousEvent: SQL = """
        user_id = NULL, passkey_id = NULL, detail = NULL, expected = NULL, received = NULL, address = NULL, \
        user_agent = NULL, request_id = NULL
        """

    /// Detaches all but the last of a long history in batches, since one statement for it all would time out.
    private func shortenHistory(of session: Session) throws {
        let (id, batchSize) = (session.account.id, 2000)
        let histories: [(table: SQL, change: SQL, rows: SQL)] = [
            ("event", Self.anonymousEvent, "user_id = \(id) AND anonymous = FALSE"),
            ("userauthchallenge", "user_id = NULL", "user_id = \(id)"),
        ]
        for (table, change, rows) in histories {
            while try database.exists("SELECT 1 FROM \(table) WHERE \(rows) LIMIT 1 OFFSET \(batchSize)") {
                try database.transaction {
                    try lockAccount(of: session)
                    try database.execute("UPDATE \(table) SET \(change) WHERE \(rows) LIMIT \(batchSize)")
                }
            }
        }
    }
}

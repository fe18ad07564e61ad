import FoundationEssentials
import MariaDB

extension Invitee {
    fileprivate static let columns: SQL = """
        g.invited_username, g.invited_display_name, g.invited_email, g.invited_groups, g.invited_given_name,
        g.invited_family_name
        """

    fileprivate init(_ row: inout Row) throws {
        username = try row.next()
        displayName = try row.next()
        email = try row.next()
        groups = GroupName.list(column: try row.next())
        personalName = try PersonalName(&row)
    }
}

extension GrantMaker {
    fileprivate static let columns: SQL = "g.maker_kind, g.maker_id, g.maker_name, g.maker_role"

    fileprivate init?(_ row: inout Row) throws {
        guard let actor = try EventActor(&row) else { return nil }
        self.init(actor, as: try row.next())
    }
}

/// The `usergrant` table: invitations, links and recovery codes, each stored as a hash.
package struct GrantStore {
    let database: Database

    /// Returns the row's id.
    @discardableResult
    package func insert(
        _ kind: OneTimeSecret.Kind, secret: String, for userID: UserID?, from sessionID: SessionID? = nil,
        by maker: GrantMaker? = nil, at now: Date, expiresAt: Date?, inviting invitee: Invitee = Invitee()
    ) throws -> Int {
        try database.execute(
            """
            INSERT INTO usergrant (secret_hash, kind, user_id, session_id, created_at, expires_at, invited_username,
                invited_display_name, invited_email, invited_groups, invited_given_name, invited_family_name,
                maker_kind, maker_id, maker_name, maker_role)
            VALUES (\(GrantSecret.hash(of: secret)), \(kind), \(userID), \(sessionID), \(now), \(expiresAt),
                \(invitee.username), \(invitee.displayName), \(invitee.email), \(GroupName.column(invitee.groups)),
                \(invitee.personalName.given), \(invitee.personalName.family),
                \(maker?.actor.kind), \(maker?.actor.id), \(maker?.actor.name), \(maker?.role))
            """
        ).insertedID
    }

    func live(hashedAs hash: [UInt8], at now: Date, sessions: SessionCutoff) throws -> OneTimeSecret? {
        try live(where: "g.secret_hash = \(hash)", at: now, sessions: sessions)
    }

    func live(_ id: Int, at now: Date, sessions: SessionCutoff) throws -> OneTimeSecret? {
        try live(where: "g.id = \(id)", at: now, sessions: sessions)
    }

    /// A grant is live until it expires, its account is disabled, or the session that made it ends.
    private func live(where condition: SQL, at now: Date, sessions: SessionCutoff) throws -> OneTimeSecret? {
        try database.first(
            """
            SELECT g.id, g.kind, g.user_id, g.session_id, \(Invitee.columns), \(GrantMaker.columns)
            FROM usergrant g LEFT JOIN user u ON u.id = g.user_id LEFT JOIN usersession s ON s.id = g.session_id
            WHERE \(condition) AND (g.expires_at IS NULL OR g.expires_at > \(now))
                AND (g.user_id IS NULL OR NOT u.disabled) AND (g.session_id IS NULL OR \(sessions.condition))
            """
        ) { row in
            OneTimeSecret(
                id: try row.next(), kind: try row.next(), userID: try row.next(), sessionID: try row.next(),
                invitee: try Invitee(&row), maker: try GrantMaker(&row))
        }
    }

    package func count(_ kind: OneTimeSecret.Kind, of id: UserID) throws -> Int {
        try database.value("SELECT COUNT(*) FROM usergrant WHERE user_id = \(id) AND kind = \(kind)") ?? 0
    }

    /// The links that the account's own sessions made, oldest first.
    func ownLinks(of id: UserID) throws -> [Int] {
        try database.column("SELECT id FROM usergrant WHERE user_id = \(id) AND session_id IS NOT NULL ORDER BY id")
    }

    /// The grants that backends made for the account, oldest first.
    func enrollments(of id: UserID) throws -> [Int] {
        try database.column("SELECT id FROM usergrant WHERE user_id = \(id) AND maker_role = 'backend' ORDER BY id")
    }

    package func namedInvitations() throws -> [(id: Int, username: String?, email: String?)] {
        try database.rows(
            """
            SELECT id, invited_username, invited_email FROM usergrant
            WHERE user_id IS NULL AND (invited_username IS NOT NULL OR invited_email IS NOT NULL)
            """
        ) { row in (id: try row.next(), username: try row.next(), email: try row.next()) }
    }

    /// The invitations that have not expired, newest first.
    package func invitations(withIDs ids: ClosedRange<Int>, at now: Date, limit: Int) throws -> [Invitation] {
        try database.rows(
            """
            SELECT g.id, g.created_at, g.expires_at, \(Invitee.columns), \(GrantMaker.columns) FROM usergrant g
            WHERE g.user_id IS NULL AND g.id BETWEEN \(ids.lowerBound) AND \(ids.upperBound)
                AND g.kind = 'invitation' AND g.expires_at > \(now)
            ORDER BY g.id DESC LIMIT \(limit)
            """
        ) { row in
            Invitation(
                id: try row.next(), createdAt: try row.next(), expiresAt: try row.next(), invitee: try Invitee(&row),
                maker: try GrantMaker(&row) ?? GrantMaker(.command, as: .admin))
        }
    }

    /// False if it was already gone.
    @discardableResult
    package func delete(_ id: Int) throws -> Bool {
        try database.execute("DELETE FROM usergrant WHERE id = \(id)").matchedRows == 1
    }

    /// Deletes a grant, and gives its secret to another. False if it was already gone.
    package func moveSecret(from old: Int, to new: Int) throws -> Bool {
        let hash: [UInt8]? = try database.value("SELECT secret_hash FROM usergrant WHERE id = \(old)")
        guard let hash, try delete(old) else { return false }
        try database.execute("UPDATE usergrant SET secret_hash = \(hash) WHERE id = \(new)")
        return true
    }

    package func deleteAll(_ kind: OneTimeSecret.Kind, of id: UserID) throws {
        try database.execute("DELETE FROM usergrant WHERE user_id = \(id) AND kind = \(kind)")
    }

    /// Deletes what a person made for others. The kind counts, because anyone may sign up with a key's id.
    package func deleteAll(madeBy person: UserID) throws {
        try database.execute("DELETE FROM usergrant WHERE maker_id = \(person) AND maker_kind = 'person'")
    }

    package func deleteAll(madeBy key: APIKey) throws {
        try database.execute("DELETE FROM usergrant WHERE maker_id = \(key.id) AND maker_kind = 'key'")
    }

    package func deleteHelpdeskLinks(to id: UserID) throws {
        try database.execute("DELETE FROM usergrant WHERE user_id = \(id) AND maker_role = 'helpdesk'")
    }
}

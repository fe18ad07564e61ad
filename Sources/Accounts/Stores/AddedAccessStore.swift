import FoundationEssentials
import MariaDB

/// Whether an account has gained a way in since its sign-up, which a gated app could have made or taken.
///
/// An added passkey leaves a lasting mark, since its holder could remove the others. Codes and links count while they
/// exist, and leave the mark when they are used.
package struct AddedAccessStore {
    /// For a query that calls the `user` table `u`. The third finds the passkeys from before there was a mark.
    package static let columns: SQL = """
        u.access_added_at,
        (SELECT MAX(o.created_at) FROM usergrant o
            WHERE o.user_id = u.id AND (o.kind = 'recovery' OR o.session_id IS NOT NULL)),
        (SELECT IF(COUNT(*) > 1, MAX(c.created_at), NULL) FROM usercredential c
            WHERE c.user_id = u.id AND c.created_at < (SELECT v.applied_at FROM schemaversion v WHERE v.version = 12))
        """

    let database: Database

    /// Reads `columns`.
    package static func latest(in row: inout Row) throws -> Date? {
        let marked: Date? = try row.next()
        let granted: Date? = try row.next()
        let unmarked: Date? = try row.next()
        return [marked, granted, unmarked].compactMap(\.self).max()
    }

    /// The caller's transaction must have locked the account.
    package func mark(_ id: UserID, at time: Date?) throws {
        try database.execute("UPDATE user SET access_added_at = \(time) WHERE id = \(id)")
    }
}

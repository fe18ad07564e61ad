import FoundationEssentials
import MariaDB

extension Accounts {
    /// Replaces any earlier codes.
    package func createRecoveryCodes(in session: Session, by client: Client) throws -> [String] {
        try change(.createRecoveryCodes, in: session, by: client) { _ in
            try requireFresh(session)
            try deleteRecoveryCodes(of: session.account.id)
            let codes = (0..<Limits.recoveryCodes).map { _ in GrantSecret.recoveryCode() }
            for code in codes { try insertGrant(.recovery, secret: code, for: session.account.id, expiresAt: nil) }
            return codes
        }
    }

    func deleteRecoveryCodes(of id: UserID) throws {
        try database.execute("DELETE FROM usergrant WHERE user_id = \(id) AND kind = 'recovery'")
    }

    package func recoveryCodesLeft(of id: UserID) throws -> Int {
        try database.value("SELECT COUNT(*) FROM usergrant WHERE user_id = \(id) AND kind = 'recovery'") ?? 0
    }

    /// A link for adding another device. It ends with the session, and past the limit it replaces the oldest.
    package func createLink(in session: Session, by client: Client) throws -> (secret: String, expiresAt: Date) {
        try change(.createLink, in: session, by: client) { _ in
            try requireFresh(session)
            let link = (secret: GrantSecret.forLink(), expiresAt: now + Limits.ownLinkLife)
            try insertGrant(
                .link, secret: link.secret, for: session.account.id, from: session.id, expiresAt: link.expiresAt)
            let own: [Int] = try database.column(
                "SELECT id FROM usergrant WHERE user_id = \(session.account.id) AND session_id IS NOT NULL ORDER BY id")
            for id in own.dropLast(Limits.linksPerAccount) {
                try database.execute("DELETE FROM usergrant WHERE id = \(id)")
            }
            return link
        }
    }
}

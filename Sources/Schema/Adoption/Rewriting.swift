import Accounts
import LatchkeyWire
import MariaDB
import PasskeyVerifier
import Transfer

extension Schema {
    /// The migration that adds the unique keys, before which the original rows must be rewritten.
    static let keysVersion: Int = 3

    /// What `migrate` would do to rows from before Latchkey, if there are any. Throws if it would refuse.
    package func adoptionPlan() throws -> AdoptionPlan? {
        try version() < Self.keysVersion ? AdoptionPlan(for: database) : nil
    }

    /// A page is a transaction, and rewriting a row twice changes nothing, so this can stop anywhere and run again.
    func rewriteOriginalRows() throws {
        try OriginalUser.forEachPage(in: database, numbered: true) { page in
            try database.transaction {
                for user in page { try user.isAbandoned ? remove(user.id) : rewrite(user) }
            }
        }
    }

    private func remove(_ id: UserID) throws {
        try database.execute("DELETE FROM userchallenge WHERE user_id = \(id)")
        try database.execute("DELETE FROM userauthchallenge WHERE user_id = \(id)")
        try database.execute("DELETE FROM user WHERE id = \(id) AND id_key IS NULL")
    }

    /// The backup flags stay unknown until each passkey's first use.
    private func rewrite(_ user: OriginalUser) throws {
        let name = user.username.flatMap(Username.init(tidying:))
        try database.execute(
            """
            UPDATE user SET id_key = \(user.id.key), username = \(name?.text), username_key = \(name?.key),
                display_name = IF(display_name = '', \(name?.text ?? "New User"), display_name),
                creation_date = \(user.createdAt)
            WHERE id = \(user.id)
            """)
        for credential in user.credentials {
            guard let id = credential.id.flatMap(CredentialID.init(foreign:)),
                let key = try? CredentialPublicKey(foreign: credential.publicKey)
            else {
                throw SchemaError("The rows changed meanwhile. Stop the old server, and run latchkey migrate again.")
            }
            // The foreign key lets user_id differ from the id in case, which comparisons in Swift would not.
            try database.execute(
                """
                UPDATE usercredential SET user_id = \(user.id), credential_id = \(id),
                    public_key = \(Base64.url(key.cose)), algorithm = \(key.algorithm.name),
                    created_at = IFNULL(\(user.createdAt), created_at)
                WHERE id = \(credential.number)
                """)
        }
    }
}

import MariaDB
import PasskeyVerifier

extension Accounts {
    package func renamePasskey(
        _ id: CredentialID, to name: String, in session: Session, by client: Client
    ) throws -> Passkey {
        let name = try Passkey.checkedName(name)
        return try change(.renamePasskey, in: session, by: client) { event in
            guard var passkey = try passkeys(of: session.account.id).first(where: { $0.credentialID == id }) else {
                throw Refusal.unknownPasskey
            }
            try database.execute("UPDATE usercredential SET name = \(name) WHERE id = \(passkey.id)")
            (passkey.name, event.passkeyID, event.detail) = (name, passkey.id, name)
            return passkey
        }
    }

    /// The other sessions that the passkey started go with it, by their foreign key. So do any that have outlived
    /// their own passkey, or a thief could keep a session by adding a passkey, signing in with it and removing it.
    package func deletePasskey(_ id: CredentialID, in session: Session, by client: Client) throws {
        try change(.deletePasskey, in: session, by: client) { event in
            try requireFresh(session)
            let owned = try passkeys(of: session.account.id)
            guard let passkey = owned.first(where: { $0.credentialID == id }) else { throw Refusal.unknownPasskey }
            event.passkeyID = passkey.id
            guard owned.count > 1 else { throw Refusal.lastPasskey }
            try database.execute(
                "UPDATE usersession SET passkey_id = NULL WHERE id = \(session.id) AND passkey_id = \(passkey.id)")
            try database.execute(
                "DELETE FROM usersession WHERE user_id = \(session.account.id) AND passkey_id IS NULL AND id <> \(session.id)"
            )
            try database.execute("DELETE FROM usercredential WHERE id = \(passkey.id)")
            try retire([id])
            event.detail = passkey.name
        }
    }
}
